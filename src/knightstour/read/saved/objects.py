"""JSON objects. Our own say what each field is. Another program's become text for the general readers."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.model.squares import is_square_name
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.limits import require_cells
from knightstour.read.source import Source, blamed_on
from knightstour.runtime.arrays import Ints
from knightstour.write.saved_parts import FORMAT as PARTS_FORMAT
from knightstour.write.writers import JSON_VERSION, JSON_VERSION_WITH_RULES

_SQUARE_OR_STEP = re.compile(r"[a-z]{0,3}[0-9]{1,7}|[(\[]?[0-9]{1,7}(?:[, ]{1,2}[0-9]{1,7}){1,11}[)\]]?")
_TOUR_KEYS = ("path", "tour", "moves", "solution", "grid", "board")


def json_object(text: str) -> dict[str, Any] | None:
    """The object that the text is, with its keys in lower case, or None if it is something else."""
    text = text.strip()
    if not re.match(r'\{\s*"', text):
        return None
    try:
        fields, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError) as error:
        if re.search('"(format|status|path)"', text[:200]):
            raise InputError(f"the JSON is broken: {error}") from None
        return None
    if text[end:].strip():
        if "path" in fields:
            raise InputError("the JSON has more text after it: give one object, or one a line")
        return None
    match fields:
        case {"status": "found", "tours": [{"status": "found"} as only]}:  # A shape that has one part.
            fields = only
    return {key.lower(): value for key, value in fields.items()}


def board_text(fields: dict[str, Any]) -> str:
    """A line for each field, or for each of its rows, so that the board readers must account for all."""
    _refuse_answers(fields)
    lines = []
    for key, value in fields.items():
        if isinstance(value, dict) and any(isinstance(inner, list) for inner in value.values()):
            lines.append(f"{key}:\n{board_text(value)}")
        elif rows := _rows(value):
            lines.append(rows)
        elif value:
            lines.append(f"{key}: {json.dumps(value, ensure_ascii=False)}")
    return Source("\n".join(lines)).text


def tour_texts(fields: dict[str, Any]) -> Iterator[str]:
    """Each field that may hold a tour: first those with a likely key, and then the longest."""
    _refuse_answers(fields)
    if len(fields) > 3 and all(map(_SQUARE_OR_STEP.fullmatch, fields)):
        yield "\n".join(f"{key}: {value}" for key, value in fields.items())  # From step to square, or back.
        return
    longest_first = sorted(fields, key=lambda key: -len(str(fields[key])))
    for key in filter(fields.get, dict.fromkeys([*_TOUR_KEYS, *longest_first])):
        match fields[key]:
            case dict(inner):
                yield from tour_texts({name.lower(): value for name, value in inner.items()})
            case list(items) if key != "shape":
                yield _rows(items) or json.dumps(items, ensure_ascii=False)
            case str(text) if key in _TOUR_KEYS:
                yield text


def _rows(value: Any) -> str:
    """Text of several lines, or a list of such lines. "" for anything else."""
    match value:
        case [str(first), *_] if not is_square_name(first):
            return "\n".join(map(str, value))
        case str(text) if "\n" in text:
            return text
    return ""


def _refuse_answers(fields: dict[str, Any]) -> None:
    match fields:
        case {"status": "impossible" | "undecided" | "error", "reason": {"text": answer}}:
            raise InputError(f"the JSON holds no tour, but this answer: {quoted(answer)}")
        case {"format": format} if format == PARTS_FORMAT:
            raise InputError("the JSON holds the tours of a shape's parts: check it as a file of its own")
        case {"tours": [_, _, *_] as tours}:
            raise InputError(f"the JSON holds {len(tours)} tours: give one tour a file")


def require_version(given: object, newest: int, file: str) -> None:
    if str(given) not in map(str, range(1, newest + 1)):
        raise InputError(
            f"{file} is in format version {quoted(given)}, which needs a newer knightstour than this"
        )


def saved_board(fields: dict[str, Any], topology: str | None = None) -> Board:
    """The board of a saved tour, a set of puzzles or a shape's parts."""
    if fields.get("format") == "knightstour-tour":
        require_version(version := fields.get("version", JSON_VERSION), JSON_VERSION_WITH_RULES, "the tour")
        if version == JSON_VERSION_WITH_RULES and not {"required", "forbidden"} <= fields.keys():
            raise InputError(f'a tour in format version {version} has the fields "required" and "forbidden"')
    board = Board(fields["shape"], topology=topology or fields.get("topology") or "flat")
    require_cells(board.shape)
    holes = np.zeros(board.shape, bool)
    for key in filter(fields.get, ("holes", "dropped")):
        squares = saved_squares(fields, key, board)
        if ((squares < 0) | (squares >= board.shape)).any():
            raise InputError(f"the JSON has a hole that is off the {board}")
        holes[tuple(squares.T)] = True
    clues = saved_clues(fields.get("clues") or ())
    required, forbidden = (fields.get(key) or () for key in ("required", "forbidden"))
    return board.replace(holes=holes, clues=clues, required=required, forbidden=forbidden)


def saved_clues(clues: Any) -> dict[int, Any]:
    with blamed_on('the list of "clues", each with a step and a square,'):
        return distinct_clues([(clue["step"], clue["square"]) for clue in clues])


def distinct_clues(clues: list[tuple[int, Any]]) -> dict[int, Any]:
    if len(dict(clues)) < len(clues):
        raise InputError("a puzzle has the same clue more than once")
    return dict(clues)


def saved_piece(fields: dict[str, Any]) -> Piece | None:
    return Piece.parse(fields["piece"]) if fields.get("piece") else None


def saved_squares(fields: dict[str, Any], key: str, board: Board) -> Ints:
    try:
        squares = np.array(fields[key])
    except ValueError:
        squares = np.array([])
    axes = len(board.shape)
    if squares.dtype.kind != "i" or squares.shape[1:] != (axes,) or abs(squares).max() > 2**40:
        raise InputError(f'the JSON\'s "{key}" must be a list of squares, each of {axes} whole numbers')
    return squares
