"""The files that a command writes. Every result is saved through `Outputs`.

A command takes `-o`, and the picture flags that it uses, by naming one parameter `outputs`:

    @output_flags()
    def some_command(request: Request, *, outputs: Outputs) -> None:
        outputs.check(request.board)  # Before the work.
        outputs.save(result)
"""

from __future__ import annotations

import functools
import inspect
import warnings
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

from typer import Option

from knightstour.api.outcomes import Failure, failure
from knightstour.cli.flags import Command, replace_parameter
from knightstour.cli.pictures import PATH_LOOKS, given_looks, look_flags
from knightstour.cli.streams import note
from knightstour.drawing.unused import UnusedStyle
from knightstour.model.board import Board
from knightstour.outcome.advice import as_flag
from knightstour.outcome.errors import Undecided
from knightstour.write.destination import place_for_partial

if TYPE_CHECKING:
    from knightstour.api.output import Thing

_ANY_FORMAT = "Save as .txt, .csv, .json, .npy, .svg, .png, .pdf or .gif."
_PLAIN_FORMATS = ("txt", "csv", "json", "npy")
_Result = TypeVar("_Result")


class Output(NamedTuple):
    file: Path
    style: dict[str, Any]

    @property
    def format(self) -> str:
        return self.file.suffix.lower().removeprefix(".")


@dataclass(frozen=True)
class Outputs:
    """The files that were asked for, and the picture flags that were given. False if there is no file."""

    each: tuple[Output, ...]
    style: dict[str, Any]

    @classmethod
    def named(cls, files: Iterable[Path] | None, style: dict[str, Any]) -> Outputs:
        """The look is for the pictures. If there is none, the plain files get it, and so give a warning."""
        outputs = cls(tuple(Output(file, style) for file in files or ()), style)
        if not outputs.but(*_PLAIN_FORMATS):
            return outputs
        each = (Output(one.file, {}) if one.format in _PLAIN_FORMATS else one for one in outputs.each)
        return cls(tuple(each), style)

    def __bool__(self) -> bool:
        return bool(self.each)

    @property
    def files(self) -> list[Path]:
        return [one.file for one in self.each]

    def only(self, *formats: str) -> Outputs:
        return Outputs(tuple(one for one in self.each if one.format in formats), self.style)

    def but(self, *formats: str) -> Outputs:
        return Outputs(tuple(one for one in self.each if one.format not in formats), self.style)

    def check(self, board: Board | None = None, sheets: int = 0) -> None:
        """Fail now, not after a search, if a result on this board cannot be saved in every file."""
        for file, style in self.each:
            from knightstour.api.output import check_destination

            check_destination(file, board, sheets=sheets, **style)

    def save(self, thing: Thing, cut_short: bool = False) -> None:
        from knightstour.api.output import save

        self.write(functools.partial(save, thing), cut_short)

    def write(self, writer: Callable[..., None], cut_short: bool = False) -> None:
        """Call `writer(file, **style)` for each file. A run that was cut short replaces no file."""
        for file, style in self.each:
            place = place_for_partial(file) if cut_short else file
            writer(place, **style)
            kept = "" if place == file else f" The run did not finish, so {file} is untouched."
            note(f"Saved {place}.{kept}")

    def skip(self, why: str) -> None:
        for file in self.files:
            note(f"{why}, so {file} is untouched.")


def until_stopped(results: Iterable[_Result]) -> tuple[list[_Result], Failure | None]:
    """The results that came, and what cut them short, if anything did. With none, that is raised."""
    finished: list[_Result] = []
    try:
        for result in results:
            finished.append(result)
    except (Undecided, KeyboardInterrupt, MemoryError) as stop:
        if not finished:
            raise
        return finished, failure(stop)
    return finished, None


def output_flags(
    help: str = _ANY_FORMAT, looks: Collection[str] = PATH_LOOKS, required: bool = False
) -> Callable[[Command], Command]:
    """Put `-o`, and the picture flags named in `looks`, in place of the parameter `outputs`."""
    option = Option("-o", "--output", metavar="FILE", help=f"{help} Repeatable.")
    flags = {"output": (Annotated[list[Path] | None, option], inspect.Parameter.empty if required else None)}
    picture_flags = look_flags(looks)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            style = given_looks({name: arguments.pop(name) for name in picture_flags})
            outputs = Outputs.named(arguments.pop("output"), style)
            if style and not outputs and not arguments.get("solution"):
                note("The picture flags have no effect without -o FILE.")
            with warnings.catch_warnings(action="always", category=UnusedStyle):
                warnings.showwarning = _show_warning
                command(**arguments, outputs=outputs)

        return replace_parameter(run, command, "outputs", flags | picture_flags)

    return decorate


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    note(message.advice.worded(as_flag) if isinstance(message, UnusedStyle) else f"Warning: {message}")
