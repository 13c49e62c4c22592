"""A text that holds several tours, or the stages of one: the empty board first, or every step."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from knightstour.outcome.errors import InputError
from knightstour.outcome.words import counted
from knightstour.read.hints import Reading
from knightstour.read.tables.sheets import LAYER, is_rule
from knightstour.read.tours.grids import is_row

MAX_TOURS = 5_000
_MAX_CHARACTERS = 4_000_000  # A longer text is one tour.
_CAPTION_NUMBERS = 6  # A line with more is a list.
_TOUR_LIKE = 0.75  # Of the steps. A table of degrees has far fewer different entries.
_NUMBER = re.compile("[0-9]+")
_STEP = re.compile(r"(?<![-0-9.])0*[1-9]")
_SQUARE = re.compile(r"[^\W\d][0-9]+|[(\[][0-9]{1,3}, ?[0-9]{1,3}[)\]]")


class Section(NamedTuple):
    """A paragraph or a line."""

    line: int
    kind: str
    text: str

    @property
    def may_be_tour(self) -> bool:
        is_board = self.kind == "row" and sum(not is_rule(line) for line in self.text.split("\n")) > 2
        return is_board or len(_NUMBER.findall(self.text)) > _CAPTION_NUMBERS


class Sections:
    """The paragraphs of a text, and its lines, that have numbers enough for a tour."""

    def __init__(self, text: str) -> None:
        is_one_tour = len(text) > _MAX_CHARACTERS or LAYER.search(text)
        numbered = [] if is_one_tour else enumerate(text.split("\n"), 1)
        lines = [Section(number, _kind(line), line) for number, line in numbered]
        runs = (list(run) for _, run in itertools.groupby(lines, lambda line: line.kind))
        paragraphs = (run[0]._replace(text="\n".join(line.text for line in run)) for run in runs)
        self.paragraphs = [paragraph for paragraph in paragraphs if paragraph.may_be_tour]
        self.lines = [line for line in lines if line.may_be_tour]

    def readings(self, read: Callable[[str], Reading]) -> list[Reading]:
        """A reading of each paragraph, or else of each line. None if the text cannot be taken so."""
        for sections in (self.paragraphs, self.lines):
            tours = [section.text for section in sections]
            with suppress(InputError):
                if 1 < len(tours) <= MAX_TOURS and (readings := _without_stages(tours, read)):
                    return readings
        return []

    def refuse_second_tour(self, steps: int) -> None:
        """Beside a whole tour of so many steps, a garbled one must not pass for a caption or more steps."""
        rivals = self.paragraphs if len(self.paragraphs) > 1 else []
        lines = [rival.line for rival in rivals if _different_items(rival.text) >= _TOUR_LIKE * steps]
        if len(lines) > 1:
            raise InputError(
                f"lines {lines[0]} and {lines[1]} each seem to begin a tour, but one of them was not "
                "understood. Give each in a file of its own"
            )


def _kind(line: str) -> str:
    """A paragraph ends where the kind of line changes."""
    if not line.strip(" \t,;"):
        return "empty"
    if 3 * len(_SQUARE.findall(line)) >= len(_NUMBER.findall(line)) > 0:
        return "list"
    return "row" if is_rule(line) or is_row(re.sub(r"[][(){},;|&]", " ", line).split()) else "caption"


def _different_items(text: str) -> int:
    return max(len(set(pattern.findall(text))) for pattern in (_SQUARE, _NUMBER))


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
