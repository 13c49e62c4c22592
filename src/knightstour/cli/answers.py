"""What a command answers, and `emit`, which alone saves it, prints it and ends the command."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

import typer

import knightstour as kt
from knightstour.api.outcomes import EXIT_INTERRUPTED, EXIT_UNDECIDED, STOPS, Ending, failure
from knightstour.api.results import Document, format_of
from knightstour.cli.streams import note, print_json, say, use_colour
from knightstour.drawing.unused import UnusedStyle
from knightstour.model.board import Board
from knightstour.outcome.advice import as_flag
from knightstour.outcome.errors import InputError, NoTour, Undecided
from knightstour.write.destination import place_for_partial
from knightstour.write.writers import DATA_FORMATS


class Note(str):
    """A line of the text that goes to stderr."""


@dataclass(frozen=True)
class Answer:
    """A result of the library, with its `text` for people. A generator's lines are made only if printed."""

    result: Any
    text: Iterable[str] = ()
    exit_code: int = 0
    fields: Callable[[], Mapping[str, Any]] | None = None  # For --json, if not the result's `as_json`.
    saved: Callable[[str], Any] | None = None  # For a format: what to save if not the result, or why nothing.
    notes: Sequence[str] = ()  # For stderr, with --json too.
    prints_first: bool = False  # It took so long that a failure to save must not lose it.


@dataclass(frozen=True)
class Outputs:
    """The files that were asked for, and the picture flags that were given. False if there is no file."""

    files: Sequence[Path]
    style: dict[str, Any]

    def __bool__(self) -> bool:
        return bool(self.files)

    @property
    def formats(self) -> set[str]:
        return set(map(format_of, self.files))

    def _look(self, file: Path) -> dict[str, Any]:
        """The look is for the pictures. If there is none, the plain files get it, and so give a warning."""
        has_picture = self.formats.difference(DATA_FORMATS)
        return {} if has_picture and format_of(file) in DATA_FORMATS else self.style

    def check(self, board: Board | None = None, sheets: int = 0) -> None:
        """Fail now, not after a search, if a result on this board cannot be saved in every file."""
        for file in self.files:
            from knightstour.api.output import check_destination

            check_destination(file, board, sheets=sheets, **self._look(file))

    def check_for(self, kind: type[Document]) -> None:
        for file in self.files:
            kind.check_file(file)

    def allow(self, formats: Iterable[str], objection: str) -> None:
        if self.formats - set(formats):
            raise InputError(objection)

    def save(self, saved: Callable[[str], Any], cut_short: bool = False) -> None:
        """A run that was cut short replaces no file."""
        for file in self.files:
            if isinstance(thing := saved(format_of(file)), str):
                note(f"{thing}, so {file} is untouched.")
                continue
            place = place_for_partial(file) if cut_short else file
            kt.save(thing, place, **self._look(file))
            kept = "" if place == file else f" The run did not finish, so {file} is untouched."
            note(f"Saved {place}.{kept}")


def emit(answer: Answer, outputs: Outputs, as_json: bool) -> NoReturn:
    if answer.prints_first:
        _print(answer, as_json)
    cut_short = answer.exit_code in (EXIT_UNDECIDED, EXIT_INTERRUPTED)
    outputs.save(answer.saved or (lambda _: answer.result), cut_short)
    if not answer.prints_first:
        _print(answer, as_json)
    raise typer.Exit(answer.exit_code)


def _print(answer: Answer, as_json: bool) -> None:
    if as_json:
        print_json((answer.fields or answer.result.as_json)())
    else:
        for line in answer.text:
            (note if isinstance(line, Note) else say)(line)
    for line in answer.notes:
        note(line)


def no_tour(stop: NoTour | Undecided, **facts: Any) -> Answer:
    """The answer that there is none, or may be none. `facts` are further fields for --json."""
    ending = failure(stop)
    ending = replace(ending, facts=ending.facts | facts)
    return Answer(ending, [str(ending)], ending.exit_code, saved=lambda _: "There is no tour to save")


def drawn_or_stored(picture: Any, tour: Any) -> Callable[[str], Any]:
    """For a result that is drawn as one thing, and stored as its tour."""
    return lambda format: tour if format in DATA_FORMATS else picture


def until_stopped(work: Callable[[], Any], even_if_empty: bool = False) -> tuple[Any, Ending | None]:
    """The result, or as much of it as was finished, and then what stopped the work."""
    try:
        return work(), None
    except STOPS as stop:
        finished = getattr(stop, "finished", [])
        if not (finished or even_if_empty):
            raise
        return finished, failure(stop)


def grid(thing: Any) -> str:
    """The labelled grid, or "" if it is too large for a terminal."""
    from knightstour.api.output import terminal_text

    return terminal_text(thing, use_colour())


@contextmanager
def warnings_as_notes() -> Iterator[None]:
    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        note(message.advice.worded(as_flag) if isinstance(message, UnusedStyle) else f"Warning: {message}")

    with warnings.catch_warnings(action="always", category=UnusedStyle):
        warnings.showwarning = show
        yield
