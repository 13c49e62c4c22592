"""Files that programs write: JSON objects, and NumPy arrays."""

from __future__ import annotations

import io
import json
import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.read.hints import Hints, Reading
from knightstour.read.limits import MAX_CELLS, require_cells
from knightstour.read.tours.orders import Order
from knightstour.read.tours.paths import path_reading
from knightstour.runtime.arrays import Ints
from knightstour.write.writers import JSON_VERSION, JSON_VERSION_WITH_RULES

NPY_SIGNATURE = b"\x93NUMPY"
_SQUARE_OR_STEP = re.compile(r"[a-z]{0,3}[0-9]{1,7}|[(\[]?[0-9]{1,7}(?:[, ]{1,2}[0-9]{1,7}){1,11}[)\]]?")
_BODY_KEYS = ("path", "tour", "moves", "solution", "grid", "board")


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


def body_text(fields: dict[str, Any]) -> str:
    """The list that another program's JSON holds its tour or board in, as text for the general readers."""
    reason = fields.get("reason")
    if fields.get("status") in ("impossible", "undecided", "error") and isinstance(reason, dict):
        raise InputError(f"the JSON holds no tour, but this answer: {quoted(reason.get('text'))}")
    tours = fields.get("tours")
    if fields.get("format") == "knightstour-parts":
        raise InputError("the JSON holds the tours of a shape's parts: check it as a file of its own")
    if isinstance(tours, list) and len(tours) > 1:
        raise InputError(f"the JSON holds {len(tours)} tours: give one tour a file")
    if len(fields) > 3 and all(_SQUARE_OR_STEP.fullmatch(key) for key in fields):
        return "\n".join(f"{key}: {value}" for key, value in fields.items())  # From step to square, or back.
    for value in [*map(fields.get, _BODY_KEYS), *sorted(fields.values(), key=lambda value: -len(str(value)))]:
        if value is fields.get("shape") or not value:
            continue
        if isinstance(value, dict):
            return body_text({key.lower(): inner for key, inner in value.items()})
        if isinstance(value, list) and all(isinstance(row, str) for row in value):
            return "\n".join(value)
        if isinstance(value, list):
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, str) and value in map(fields.get, _BODY_KEYS):
            return value
    raise InputError('the JSON has no "path", and no other list of steps')


def saved_board(fields: dict[str, Any], topology: str | None) -> Board:
    """The board of one of our own JSON objects."""
    if fields.get("format") == "knightstour-tour":
        _check_version(fields)
    board = Board(fields["shape"], topology=topology or fields.get("topology") or "flat")
    require_cells(board.shape)
    gaps = [_squares(fields[key], len(board.shape), key) for key in ("holes", "dropped") if fields.get(key)]
    holes = np.zeros(board.shape, bool)
    for squares in gaps:
        if ((squares < 0) | (squares >= board.shape)).any():
            raise InputError(f"the JSON has a hole that is off the {board}")
        holes[tuple(squares.T)] = True
    try:
        clues = {clue["step"]: clue["square"] for clue in fields.get("clues") or ()}
    except (TypeError, KeyError):
        raise InputError(
            'the JSON\'s "clues" must be a list of objects, each with a step and a square'
        ) from None
    required, forbidden = (fields.get(key) or () for key in ("required", "forbidden"))
    return board.replace(holes=holes, clues=clues, required=required, forbidden=forbidden)


def _check_version(fields: dict[str, Any]) -> None:
    version = fields.get("version", JSON_VERSION)
    if version not in (JSON_VERSION, JSON_VERSION_WITH_RULES):
        raise InputError(f"the tour is in format version {quoted(version)}, which needs a newer knightstour")
    if version == JSON_VERSION_WITH_RULES and not {"required", "forbidden"} <= fields.keys():
        raise InputError(f'a tour in format version {version} has the fields "required" and "forbidden"')


def saved_piece(fields: dict[str, Any]) -> Piece | None:
    return Piece.parse(fields["piece"]) if fields.get("piece") else None


def saved_reading(fields: dict[str, Any], hints: Hints) -> Reading | None:
    """A saved tour, the output of `solve --json`, or a line of `list`. None for other programs' JSON."""
    if not {"path", "shape"} <= fields.keys() or hints.layout or hints.count_from is not None:
        return None
    steps = fields["path"] if isinstance(fields["path"], list) else []
    if fields.keys() & {"status", "format"} and "piece" not in fields and steps and isinstance(steps[0], str):
        raise InputError("this is a tour of a graph", Advice("Give the graph with {}", "board"))
    board = saved_board(fields, hints.topology)
    path = _squares(fields["path"], len(board.shape), "path")
    given = hints.board
    if given is not None and given.shape == board.shape:
        # The given board decides the holes, and the file's own rules still hold.
        topology = board.topology if given.topology == "flat" else given.topology
        required, forbidden = given.required + board.required, given.forbidden + board.forbidden
        board = given.replace(topology=topology, required=required, forbidden=forbidden)
    open_to_holes = given is None and "holes" not in fields and board == hints.plain_board(board.shape)
    hints = replace(hints, board=None if open_to_holes else board)
    reading = path_reading(Order(path), board.shape, "a saved path", "pairs", hints)
    claimed = fields.get("closed") is True and len(path) > 2
    if claimed:
        reading = replace(reading, attempt=replace(reading.attempt, returns=len(path) >= board.size))
    return replace(reading, piece=saved_piece(fields))


def _squares(value: Any, axes: int, key: str) -> Ints:
    try:
        squares = np.array(value)
    except ValueError:
        squares = np.array([])
    if squares.dtype.kind != "i" or squares.shape[1:] != (axes,) or abs(squares).max() > 2**40:
        raise InputError(f'the JSON\'s "{key}" must be a list of squares, each of {axes} whole numbers')
    return squares


def read_npy(data: bytes) -> np.ndarray[Any, Any]:
    """The header is checked first, since it can ask for any amount of memory."""
    stream = io.BytesIO(data)
    try:
        version = np.lib.format.read_magic(stream)
        read = (
            np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
        )
        shape, _, dtype = read(stream)
        if math.prod(shape) > 3 * MAX_CELLS:
            raise LimitError(f"the array is past the limit of {MAX_CELLS:,} cells")
        if dtype.kind not in "biuf":
            raise InputError("the .npy file holds objects or text, not numbers")
        return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except InputError:
        raise
    except Exception as error:  # NumPy parses the header as Python source, with all the errors of that.
        raise InputError(f"the .npy file is damaged: {quoted(str(error))}") from None
