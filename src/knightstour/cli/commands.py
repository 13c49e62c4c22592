"""A command is a public function with flags for its keywords, and a function that words its result.

    @command("uncrossed", **output_flags())
    def uncrossed_command(request: Request, outputs: Outputs, **keywords: Any) -> Answer:
        outputs.check(request.board)  # Before the work.
        found = kt.uncrossed(request, **keywords)
        return Answer(found, [str(found)])

It is given the flags that the user set, by keyword. BOARD and its rules come as one `request`, if it has such
a parameter, and `-o` and the picture flags as `outputs`.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, NoReturn

import typer

import knightstour as kt
from knightstour.api.inputs import board_readings, make_request
from knightstour.api.keywords import RuleKeywords
from knightstour.api.results import printable
from knightstour.cli.answers import Answer, Outputs, emit, warnings_as_notes
from knightstour.cli.flags import BOARD, BOOK_FLAGS, JSON, PICTURE_FLAGS, SHARED_FLAGS, Flag
from knightstour.cli.streams import note
from knightstour.drawing.style import Style
from knightstour.outcome.errors import InputError
from knightstour.read.posed import Posed
from knightstour.write.destination import check_apart

_OF_REQUEST = ("board", "path", *RuleKeywords.__annotations__)


@dataclass(frozen=True)
class Command:
    run: Callable[..., Answer]
    function: str  # By its name, so that the overview need not load it.
    own: Mapping[str, Flag | None]

    def for_typer(self) -> Callable[..., None]:
        """A function whose signature declares the flags."""
        keywords = inspect.signature(getattr(kt, self.function)).parameters
        defaults = {name: keyword.default for name, keyword in keywords.items()} | vars(Style())
        defaults["piece"] = None  # So that a piece that is given can be told from a saved file's own.
        shared = {name: flag for name, flag in SHARED_FLAGS.items() if name in keywords}
        if "request" in self._takes:
            shared["board"] = BOARD
        flags = {name: flag for name, flag in {**shared, "json": JSON, **self.own}.items() if flag}
        parameters = {name: _parameter(name, flag, defaults) for name, flag in flags.items()}

        def run(**values: Any) -> None:
            given = {}
            for name, value in values.items():
                if value not in (None, [], parameters[name].default):
                    join = flags[name].join
                    given[name] = join(value) if join else value
            self._obey(given, flags)

        run.__doc__ = self.run.__doc__
        run.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
        run.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
        return run

    @property
    def _takes(self) -> Collection[str]:
        return inspect.signature(self.run).parameters

    def _obey(self, given: dict[str, Any], flags: Mapping[str, Flag]) -> NoReturn:
        for name in given:
            if flags[name].is_refused:
                raise InputError(f"this command cannot obey {_spellings(name, flags[name])[0]}")
        _check_inputs_are_safe(given, flags)
        as_json = given.pop("json", False)
        outputs = Outputs(given.pop("output", []), take(given, PICTURE_FLAGS | BOOK_FLAGS))
        if outputs.style and not outputs and "solution" not in given:
            note("The picture flags have no effect without -o FILE.")
        given |= take({"outputs": outputs, "as_json": as_json}, self._takes)
        with board_readings(functools.partial(_note_reading, "hole" in given)), warnings_as_notes():
            if "request" in self._takes:
                given["request"] = make_request(**take(given, _OF_REQUEST))
            emit(self.run(**given), outputs, as_json)


def command(function: str, /, **own: Flag | None) -> Callable[[Callable[..., Answer]], Command]:
    """The command gets the shared flags for that function's keywords, and its `own`. None leaves one out."""
    return lambda run: Command(run, function, own)


def take(keywords: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Those of the keywords that have these names, which are taken out."""
    return {name: keywords.pop(name) for name in names if name in keywords}


def _spellings(name: str, flag: Flag) -> tuple[str, ...]:
    return flag.names or (f"--{name.replace('_', '-')}",)


def _parameter(name: str, flag: Flag, defaults: Mapping[str, Any]) -> inspect.Parameter:
    default = defaults.get(name, False if flag.kind is bool else None)
    default = inspect.Parameter.empty if flag.is_required else None if default == () else default
    names = _spellings(name, flag)
    if flag.kind is bool and default is not False:
        names = (f"--{name}/--no-{name}",)
    if flag.is_argument:
        info = typer.Argument(metavar=flag.metavar, help=flag.help)
    else:
        info = typer.Option(*names, metavar=flag.metavar, help=flag.help, hidden=flag.is_hidden)
    kind = flag.kind | None
    annotation = Annotated[kind, info]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _check_inputs_are_safe(given: Mapping[str, Any], flags: Mapping[str, Flag]) -> None:
    written: list[Any] = []
    read: list[Any] = []
    for name, value in given.items():
        values = value if isinstance(value, list) else [value]
        if name in ("output", "solution"):
            written += values
        elif flags[name].is_argument or flags[name].metavar != "TEXT":
            read += values  # Whatever is not a title or the like may name a file.
    check_apart(written, read)


def _note_reading(chose_holes: bool, posed: Posed) -> None:
    hint = "" if chose_holes or posed.board.holes is None else " To change the holes, use --hole."
    note(printable(f"Read the board as: {posed.text}.{hint}"))
