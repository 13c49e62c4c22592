"""A text that holds several tours, or the stages of one: the empty board first, or every step."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable
from contextlib import suppress

from knightstour.outcome.errors import InputError
from knightstour.outcome.words import counted
from knightstour.read.hints import Reading
from knightstour.read.tables.sheets import LAYER, is_rule
from knightstour.read.tours.grids import is_row

MAX_TOURS = 5_000
_MAX_CHARACTERS = 4_000_000  # A longer text is one tour.
_CAPTION_NUMBERS = 6  # A line with more is a list.
_NUMBER = re.compile("[0-9]+")
_STEP = re.compile(r"(?<![-0-9.])0*[1-9]")
_SQUARE = re.compile(r"[^\W\d][0-9]|[(\[][0-9]{1,3}, ?[0-9]{1,3}[)\]]")


def read_sections(text: str, read: Callable[[str], Reading]) -> list[Reading]:
    """A reading of each paragraph, or else of each line. There are none if the text cannot be taken so."""
    if len(text) > _MAX_CHARACTERS or LAYER.search(text):
        return []
    lines = text.split("\n")
    paragraphs = [(kind, "\n".join(group)) for kind, group in itertools.groupby(lines, _kind)]
    for sections in (paragraphs, [(_kind(line), line) for line in lines]):
        tours = [section for kind, section in sections if _may_be_tour(kind, section)]
        with suppress(InputError):
            if 1 < len(tours) <= MAX_TOURS and (readings := _without_stages(tours, read)):
                return readings
    return []


def _kind(line: str) -> str:
    """A paragraph ends where the kind of line changes."""
    if not line.strip(" \t,;"):
        return "empty"
    if 3 * len(_SQUARE.findall(line)) >= len(_NUMBER.findall(line)) > 0:
        return "list"
    return "row" if is_rule(line) or is_row(re.sub(r"[][(){},;|&]", " ", line).split()) else "caption"


def _may_be_tour(kind: str, section: str) -> bool:
    is_board = kind == "row" and sum(not is_rule(line) for line in section.split("\n")) > 2
    return is_board or len(_NUMBER.findall(section)) > _CAPTION_NUMBERS


def _without_stages(sections: list[str], read: Callable[[str], Reading]) -> list[Reading]:
    """An empty board is left out, and so is an unfinished tour if a later one starts on the same square."""
    found = []
    for section in filter(_STEP.search, sections):
        found.append(read(section))
        if found[-1].attempt.steps[0] != 1:
            return []  # It is a layer of a box.
    last_from = {reading.attempt.squares[0].tobytes(): reading for reading in found}
    kept = [reading for reading in found if reading.fills_board or reading in last_from.values()]
    stages = len(sections) - len(kept)
    if not (stages or any(reading.fills_board for reading in kept)):
        return []  # These are the paragraphs of one list.
    distinct = {(one.attempt.squares.tobytes(), one.attempt.steps.tobytes()): one for one in kept}
    left_out = {"unfinished board": stages, "repeated tour": len(kept) - len(distinct)}
    said = tuple(f"{counted(number, what)} left out" for what, number in left_out.items() if number)
    return [reading.noted(said) for reading in distinct.values()]
