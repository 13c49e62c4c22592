"""Move lists in chess notation: `a1 c2`, `Na1-c2`, `A1C2`, Hebrew files, and PGN."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from knightstour.formats.reading.fen import read_fen
from knightstour.formats.reading.hints import Hints, Reading
from knightstour.formats.reading.paths import SIZE, path_reading, spanned_shape, stated_shape, unchained
from knightstour.model.errors import InputError, quoted
from knightstour.model.squares import HEBREW_FILES, file_index

_SQUARE = re.compile(
    rf"(?<![A-Za-z{HEBREW_FILES}])((?!(?i:step|move|tour|case))[A-Za-z]{{1,4}}|[{HEBREW_FILES}])([0-9]{{1,7}})"
)
_SPLIT_SQUARE = re.compile(r"(?<![A-Za-z])([a-zA-Z])['\"]?(?:[,;] ?|[ \t])['\"]?(?=[0-9]{1,7}\b)")
_MIRRORED_HEBREW = re.compile(rf"(?<![0-9{HEBREW_FILES}])([0-9]{{1,7}})([{HEBREW_FILES}])(?!\w)")
_STRAY_FILE = re.compile(r"\b([a-z][0-9]{1,2})[ ,;]{1,3}([a-h])(?=[ ,;]{1,3}[a-z][0-9]{1,2}\b)")
_WORD = re.compile(r"[^\W\d_]{2,}")
_TAG = re.compile(r'\[(\w{1,40}) {1,9}"([^"\n]{0,999})"\]')
_START = re.compile(r"(?i)\W*(start|begin)\w*( (square|position|at|on|from))*\W*")


def algebraic_reading(text: str, hints: Hints) -> Reading | None:
    """None if the text is not such a list."""
    if not re.search(f"[A-Za-z{HEBREW_FILES}]", text[:20_000]):
        return None
    stated, hints, opening, text = _without_pgn(text, hints)
    text = SIZE.sub(" ", text)
    sample = text[:20_000]
    if len(_MIRRORED_HEBREW.findall(sample)) > len(_SQUARE.findall(sample)):
        text = _MIRRORED_HEBREW.sub(r"\2\1", text)
    elif _has_split_squares(sample):
        text = _SPLIT_SQUARE.sub(r"\1", text)
    sample = text[:20_000]
    squares, numbers = len(_SQUARE.findall(sample)), len(re.findall(r"[0-9]+(?:\.0+)?", sample))
    if not squares or (2 * squares + 2 * min(squares - 1, 4) < numbers and hints.layout != "squares"):
        return None
    names = _body(text)
    if 0 < len(strays := _STRAY_FILE.findall(text)) < len(names) // 4:
        raise InputError(
            f"cannot read {quoted(strays[0][1])}, after {strays[0][0]}, as a square: it has no rank"
        )
    columns = _columns([letters for letters, _ in names], bool(opening))
    points = [
        (int(rank) - 1, column) for (_, rank), column in zip(names, columns, strict=True) if column >= 0
    ]
    if not points:
        raise InputError("the game has no knight's moves")
    path, departures = unchained(np.array(points, np.int64))
    if opening and opening[0] != tuple(path[0]):
        path, departures = np.concatenate([opening, path]), {step + 1: at for step, at in departures.items()}
    shape = spanned_shape(path, stated)
    if hints.board is not None:
        if len(hints.board.shape) != 2:
            raise InputError(f"chess notation cannot name the squares of the {hints.board}")
        shape = hints.board.shape
    for square in [path.T, *departures.values()]:
        square[0] = shape[0] - 1 - square[0]
    kind = "PGN, from the knight in its FEN tag" if opening else "squares in chess notation"
    return path_reading(path, shape, kind, "squares", hints, departures)


def _has_split_squares(text: str) -> bool:
    """Whether file and rank stand in two cells, as in `a,1`, and the letters are not labels of rows."""
    files = _SPLIT_SQUARE.findall(text)
    many = len(files) > 3 * len(_SQUARE.findall(text)) and len(files) > len(set(files)) > 2
    return many and 2 * len(files) + 4 >= len(re.findall("[0-9]+", text))


def _without_pgn(text: str, hints: Hints) -> tuple[tuple[int, ...] | None, Hints, list[tuple[int, int]], str]:
    """The stated size, the hints, the start square as (rank, file) if a tag gives it, and the moves."""
    tags = {name.upper(): value for name, value in _TAG.findall(text[:20_000])}
    if not tags:
        return stated_shape(text), hints, [], text
    text = re.sub(r"\{[^{}]*\}|\([^()]*\)|;.*|\$[0-9]+|1/2-1/2|1-0|0-1", " ", _TAG.sub(" ", text))
    if (position := read_fen(tags.get("FEN", ""))) is None:
        return (8, 8), hints, [], text
    if position.start is None:
        raise InputError("the FEN tag must have one knight, on the first square of the tour")
    row, column = position.start
    opening = [(len(position.others) - 1 - row, column)]
    # Kings that are there only to make the game legal do not take a square from the tour.
    board = hints.plain_board(position.others.shape).replace(holes=position.others & ~position.kings)
    return None, replace(hints, board=hints.board or board), opening, text


def _body(text: str) -> list[tuple[str, str]]:
    """The squares, without those that a caption mentions."""
    lines = []
    for line in text.split("\n"):
        title, colon, rest = line.partition(":")
        if colon and _WORD.search(_SQUARE.sub(" ", title)) and len(_SQUARE.findall(rest[:200])) > 2:
            line = rest
        if squares := _SQUARE.findall(line):
            words = _WORD.findall(_SQUARE.sub(" ", line[:200]))
            lines.append((squares, " ".join(sorted(set(words))), line))
    uses = Counter(words for _, words, _ in lines)
    listed = [
        at for at, (squares, words, _) in enumerate(lines) if len(squares) > 3 or not words or uses[words] > 2
    ]
    if not listed:
        listed = [0, len(lines) - 1]
    body = lines[listed[0] : listed[-1] + 1]
    names = _by_move_number(
        [name for squares, _, _ in body for name in squares], [line for _, _, line in body]
    )
    seen = {(letters[-1].lower(), rank) for letters, rank in names}
    # A line such as "Start at a1" or "End: h8" is a step if the list itself lacks that square.
    for at, (squares, _, line) in enumerate(lines):
        new = len(squares) == 1 and (squares[0][0][-1].lower(), squares[0][1]) not in seen
        if new and at < listed[0] and _START.match(line):
            names = squares + names
        elif new and at == listed[-1] + 1 and re.match(r"(?i)\W*(end|finish|last)", line):
            names = names + squares
    return names


def _by_move_number(names: list[tuple[str, str]], lines: list[str]) -> list[tuple[str, str]]:
    """Where each square has a number of its own, that gives the order: the list may be set in columns."""
    numbers = [int(number) for number in re.findall("[0-9]{1,9}", _SQUARE.sub(" ", " ".join(lines)))]
    if len(numbers) != len(names) or sorted(numbers) != list(range(min(numbers), min(numbers) + len(names))):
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
