"""Move lists in chess notation: `a1 c2`, `Na1-c2`, `A1C2`, Hebrew files, and PGN."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from knightstour.model.squares import HEBREW_FILES, Shape, file_index
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.boards.fen import read_fen
from knightstour.read.hints import Hints, Reading
from knightstour.read.limits import SAMPLE
from knightstour.read.tables.sheets import SIZE, skipped_note, stated_shape
from knightstour.read.tours.captions import split_captions
from knightstour.read.tours.orders import orders, with_named_ends
from knightstour.read.tours.paths import path_reading, spanned_shape
from knightstour.runtime.arrays import Ints

_FILE = re.compile(f"[A-Za-z{HEBREW_FILES}]")
_SQUARE = re.compile(
    rf"(?<![A-Za-z{HEBREW_FILES}])((?!(?i:step|move|tour|case))[A-Za-z]{{1,4}}|[{HEBREW_FILES}])([0-9]{{1,7}})"
)
_SPLIT_SQUARE = re.compile(r"(?<![A-Za-z])([a-zA-Z])['\"]?(?:[,;] ?|[ \t])['\"]?(?=[0-9]{1,7}\b)")
_MIRRORED_HEBREW = re.compile(rf"(?<![0-9{HEBREW_FILES}])([0-9]{{1,7}})([{HEBREW_FILES}])(?!\w)")
_STRAY_FILE = re.compile(r"\b([a-z][0-9]{1,2})[ ,;]{1,3}([a-h])(?=[ ,;]{1,3}[a-z][0-9]{1,2}\b)")
_MAX_NUMBERS_A_SQUARE = 4  # Its rank, and as many as in "Move 3 of 64 (5 ways on)".
_TAG = re.compile(r'\[(\w{1,40}) {1,9}"((?:[^"\\\n]|\\.){0,999})"\]')
_NUMBERED_MOVE = r"[0-9]\.+ ?N[a-h1-8]?x?[a-h][1-8]"
_ANNOTATED_MOVE = re.compile(rf"[({{] ?[0-9]*{_NUMBERED_MOVE}|{_NUMBERED_MOVE}\S* [({{]")
_REMARK = re.compile(r"\{[^{}]*\}|\$[0-9]+|(?<!\S)(?:1/2-1/2|1-0|0-1)(?!\S)")
_TAGGED_REMARK = re.compile(rf"(?m){_REMARK.pattern}|;.*|^%.*")


def algebraic_readings(text: str, hints: Hints) -> Iterator[Reading]:
    """There are none if the text is not such a list."""
    if not (hints.allows("squares", "moves", "successors") and _FILE.search(text[:SAMPLE])):
        return
    tags = [(name.upper(), value) for name, value in _TAG.findall(text[:SAMPLE])]
    is_game = bool(tags or _ANNOTATED_MOVE.search(text))
    # Kings that are there only to make the game legal do not take a square from the tour.
    position = read_fen(dict(tags).get("FEN", ""), ignored="kK")
    stated = (8, 8) if tags else stated_shape(text)
    text = _joined_up(SIZE.sub(" ", _main_line(text, tags) if is_game else text))
    squares, numbers = len(_SQUARE.findall(text[:SAMPLE])), len(re.findall("[0-9]+", text[:SAMPLE]))
    if not squares or (numbers > _MAX_NUMBERS_A_SQUARE * squares and hints.layout != "squares"):
        return
    if hints.board is not None and len(hints.board.shape) != 2:
        raise InputError(f"chess notation cannot name the squares of the {hints.board}")
    listing = split_captions(text, _SQUARE, few=2)
    if not (names := _by_move_number(_SQUARE.findall(listing.body), listing.body)):
        return
    if len(names) == 1 and not (hints.board or is_game) and len(re.findall(r"[^\W\d]+", text)) > 1:
        return  # One square amid words has no move to show that it is a path.
    if 0 < len(strays := _STRAY_FILE.findall(text)) < len(names) // 4:
        square, file = strays[0]
        raise InputError(f"cannot read {quoted(file)}, after {square}, as a square: it has no rank")
    points = _points(names, knights_only=position is not None)
    if not len(points):
        raise InputError("the game has no knight's moves")
    before, after = (_points(_SQUARE.findall(caption)) for caption in (listing.before, listing.after))
    kind, opening = "squares in chess notation", points[:0]
    if position is not None:
        board, kind = position.board, "PGN, from the knight in its FEN tag"
        if not board.clues:
            raise InputError("the FEN tag must have one knight, on the first square of the tour")
        opening = _from_top(np.array([board.clues[1]]), board.shape)
        hints = replace(hints, board=hints.board or hints.plain_board(board.shape).replace(holes=board.holes))
    for order in orders(with_named_ends(points, before, after), hints, rows_go_up=True):
        if len(opening) and (opening[0] != order.path[0]).any():
            departures = {step + 1: origin for step, origin in order.departures.items()}
            order = replace(order, path=np.concatenate([opening, order.path]), departures=departures)
        shape = hints.board.shape if hints.board else spanned_shape(order.path, stated)
        reading = path_reading(order.moved(partial(_from_top, shape=shape)), shape, kind, "squares", hints)
        yield replace(reading, evident=True).noted(skipped_note(listing.skipped))


def _from_top(points: Ints, shape: Shape) -> Ints:
    """Ranks count up the board, and rows down it."""
    return np.column_stack([shape[0] - 1 - points[:, 0], points[:, 1]])


def _points(names: list[tuple[str, str]], knights_only: bool = False) -> Ints:
    """The rank and the file of each square, from 0."""
    columns = _columns([letters for letters, _ in names], knights_only)
    points = [(int(rank) - 1, column) for (_, rank), column in zip(names, columns, strict=True)]
    return np.array([point for point in points if point[1] >= 0], np.int64).reshape(-1, 2)


def _joined_up(text: str) -> str:
    """Each square with its file just before its rank."""
    sample = text[:SAMPLE]
    if len(_MIRRORED_HEBREW.findall(sample)) > len(_SQUARE.findall(sample)):
        return _MIRRORED_HEBREW.sub(r"\2\1", text)
    return _SPLIT_SQUARE.sub(r"\1", text) if _has_split_squares(sample) else text


def _has_split_squares(text: str) -> bool:
    """Whether file and rank stand in two cells, as in `a,1`, and the letters are not labels of rows."""
    files = _SPLIT_SQUARE.findall(text)
    many = len(files) > 3 * len(_SQUARE.findall(text)) and len(files) > len(set(files)) > 2
    return many and 2 * len(files) + 4 >= len(re.findall("[0-9]+", text))


def _by_move_number(names: list[tuple[str, str]], body: str) -> list[tuple[str, str]]:
    """Where each square has a number of its own, that gives the order: the list may be set in columns."""
    numbers = [int(number) for number in re.findall("[0-9]{1,9}", _SQUARE.sub(" ", body))]
    first = min(numbers, default=0)
    if sorted(numbers) != list(range(first, first + len(names))):
        return names
    return [name for _, name in sorted(zip(numbers, names, strict=True))]


def _columns(names: list[str], knights_only: bool) -> list[int]:
    """The column of each file, once any piece letter is off. -1 stands for another piece's move in a game."""
    uses = Counter(names)
    prefixed = sum(count for name, count in uses.items() if len(name) > 1 and name[0] in "nN")
    files = {}
    for name in uses:
        capital_piece = re.match("(Kt|[KQRBNSC])[a-z]", name) and not name.isupper()
        piece = len(name) > 1 and (capital_piece or (name[0] in "nN" and 3 * prefixed > len(names)))
        files[name] = name[2 if name.startswith("Kt") and len(name) > 2 else 1 :] if piece else name
    wide = len({file.lower() for file in files.values() if len(file) == 1}) > 20
    columns = {}
    for name, file in files.items():
        file = file if wide or len(file) == 1 else re.sub("^[xX]", "", file)
        if len(file) > 1 and not wide:
            raise InputError(f"cannot read {quoted(name)} as the file of a square, with or without a piece")
        columns[name] = -1 if knights_only and prefixed and name[0] in "KQRB" else file_index(file)
    return [columns[name] for name in names]


def _main_line(text: str, tags: list[tuple[str, str]]) -> str:
    """The moves of a game. Comments and variations are left out, since nobody played them."""
    if sum(name == "EVENT" for name, _ in tags) > 1:
        raise InputError("the input holds several games: give one tour a file")
    kept, depth = [], 0
    for part in re.split("([()])", (_TAGGED_REMARK if tags else _REMARK).sub(" ", _TAG.sub(" ", text))):
        depth += {"(": 1, ")": -1}.get(part, 0)
        if depth < 0:
            break
        kept.append(part if depth == 0 and part != ")" else " ")
    if depth:
        raise InputError("the brackets round the game's variations do not match")
    return "".join(kept)
