"""The tours in a file. A saved one says what it is. For free text, the readers offer and one score picks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, LimitError
from knightstour.read.hints import Hints, Reading
from knightstour.read.limits import SAMPLE
from knightstour.read.saved.objects import json_object, saved_board, saved_piece, saved_squares, tour_texts
from knightstour.read.source import Source, simplified
from knightstour.read.tables.markup import plain
from knightstour.read.tours.choosing import Belief, choose, score
from knightstour.read.tours.grids import grid_readings
from knightstour.read.tours.orders import Order
from knightstour.read.tours.paths import path_reading
from knightstour.read.tours.sections import MAX_TOURS, Sections
from knightstour.write.writers import NPY_HOLES_TAG

_ROW_AND_COLUMN = re.compile(r"(?i)(?<![a-z0-9])r([0-9]{1,7})c([0-9]{1,7})(?![a-z0-9])")


def read_tours(source: Source, hints: Hints) -> list[Reading]:
    """A reading of each tour in the file. Most files hold one."""
    if source.array is not None:
        from knightstour.read.tours.arrays import read_saved_array

        return [read_saved_array(source.array, source.data[-len(NPY_HOLES_TAG) :] == NPY_HOLES_TAG, hints)]
    text = simplified(source.text)
    lines = text.strip().split("\n") if text.lstrip().startswith('{"') else []
    is_listed = lines and all(line.startswith('{"') and '"path"' in line for line in lines)  # By `list`.
    texts = lines if is_listed else [text]
    if len(texts) > MAX_TOURS:
        raise LimitError(f"the input is past the limit of {MAX_TOURS:,} tours")
    return [reading.noted(source.notes) for text in texts for reading in _read_text(text, hints)]


def _read_saved(fields: dict[str, Any], hints: Hints) -> Reading:
    """A saved tour, the output of `solve --json`, or a line of `list`."""
    match fields:
        case {"path": [str(), *_]} if fields.keys() & {"status", "format"} and "piece" not in fields:
            raise InputError("this is a tour of a graph", Advice("Give the graph with {}", "board"))
    board, given = saved_board(fields, hints.topology), hints.board
    path = saved_squares(fields, "path", board)
    if given is not None and given.shape == board.shape:
        # The given board decides the holes, and the file's own rules still hold.
        topology = board.topology if given.topology == "flat" else given.topology
        required, forbidden = given.required + board.required, given.forbidden + board.forbidden
        board = given.replace(topology=topology, required=required, forbidden=forbidden)
    open_to_holes = given is None and "holes" not in fields and board == hints.plain_board(board.shape)
    hints = replace(hints, board=None if open_to_holes else board)
    reading = path_reading(Order(path), board.shape, "a saved path", "pairs", hints)
    return replace(reading.as_claimed(fields), piece=saved_piece(fields))


def _read_text(text: str, hints: Hints) -> list[Reading]:
    if (fields := json_object(text)) is None:
        return _read_free_text(text, hints)
    if {"path", "shape"} <= fields.keys() and not hints.layout and hints.count_from is None:
        return [_read_saved(fields, hints)]
    return [reading.as_claimed(fields) for reading in _read_fields(fields, hints)]


def _read_fields(fields: dict[str, Any], hints: Hints) -> list[Reading]:
    """The likeliest field of another program's JSON, and any other that surely holds a whole tour too."""
    if not (texts := list(map(simplified, islice(tour_texts(fields), MAX_TOURS)))):
        raise InputError('the JSON has no "path", and no other list of steps')
    readings = _read_free_text(Source(texts[0]).text, hints)
    for text in texts[1:]:
        with suppress(InputError):
            other = _read_one(Source(text).text, hints)
            is_as_long = len(other.attempt.steps) >= len(readings[0].attempt.steps)
            is_new = not any(np.array_equal(other.attempt.squares, one.attempt.squares) for one in readings)
            if is_as_long and is_new and other.fills_board and score(other, hints).belief == Belief.SURE:
                readings.append(other)
    return readings


def _read_free_text(text: str, hints: Hints) -> list[Reading]:
    text = plain(text)
    if _ROW_AND_COLUMN.search(text[:SAMPLE]):
        text = _ROW_AND_COLUMN.sub(r"(\1,\2)", text)
    if re.search(r"[0-9][.,]? \.\.\.,? +[0-9]", text[:SAMPLE]) and "[" in text[:200]:
        raise InputError("the array was printed with ... in place of some cells: save it whole")
    if not re.search("[0-9]", text):
        raise InputError("the input has no step numbers and no squares, so it is not a tour")
    sections = Sections(text)
    several = sections.readings(partial(_read_one, hints=hints))
    try:
        whole = _read_one(text, hints)
    except InputError:
        if several:
            return several
        raise
    if any(score(one, hints)[:2] >= score(whole, hints)[:2] for one in several):
        return several
    if not several and (tour := _tour_within(whole, sections, hints)):
        sections.refuse_second_tour(len(tour.attempt.steps))
    return [whole]


def _tour_within(whole: Reading, sections: Sections, hints: Hints) -> Reading | None:
    """A full tour in the text. If the whole has faults, one paragraph may be a right tour by itself."""
    is_flat = len(whole.attempt.board.shape) == 2  # The paragraphs of a box are its layers.
    if is_flat and 1 < len(sections.paragraphs) <= MAX_TOURS and score(whole, hints).share < 1:
        for paragraph in sections.paragraphs:
            with suppress(InputError):
                alone = _read_one(paragraph.text, hints)
                if alone.fills_board and score(alone, hints).share == 1:
                    return alone
    return whole if whole.fills_board else None


def _read_one(text: str, hints: Hints) -> Reading:
    # Each reader loads only if it is asked, so that checking a plain grid starts fast.
    def in_chess_notation(hints: Hints) -> Iterator[Reading]:
        from knightstour.read.tours.chess import algebraic_readings

        return algebraic_readings(text, hints)

    def in_numbers(hints: Hints) -> Iterator[Reading]:
        from knightstour.read.tours.lists import list_readings

        return list_readings(text, hints)

    return choose([partial(grid_readings, text), in_chess_notation, in_numbers], hints)
