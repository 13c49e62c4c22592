"""The entry point: picks the command, and turns every way of ending into a message and an exit code."""

import os
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from knightstour import __version__
from knightstour.cli.process import prepare_process
from knightstour.cli.streams import note, print_json, progress_bar
from knightstour.model.errors import InputError, NoTour, Undecided

# Each command is the function, or Typer group, `<name>_command` in its module.
COMMANDS = {
    "solve": "solving",
    "locate": "solving",
    "starts": "solving",
    "verify": "checking",
    "draw": "drawing",
    "count": "counting",
    "list": "counting",
    "compare": "classic",
    "uncrossed": "uncrossed",
    "magic": "magic",
    "verse": "verse",
    "gallery": "gallery",
    "serve": "serving",
}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"knightstour {__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Knight's tours: a checked tour, a reason that none exists, or an honest "undecided".

    \b
    Examples:
      knightstour solve 8x8 --closed --start e4 -o tour.svg
      knightstour verify homework.txt
      knightstour count 6x6 --closed
      knightstour serve

    Exit codes: 0 found or valid, 1 impossible or invalid, 2 bad input, 3 undecided, 130 interrupted.
    """


def build_app(names: list[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_overview)
    for name in names:
        command = getattr(import_module(f"knightstour.cli.{COMMANDS[name]}"), f"{name}_command")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        # Loading only the command that is asked for keeps start-up short.
        app = build_app(arguments[:1] if arguments and arguments[0] in COMMANDS else list(COMMANDS))
        with progress_bar():
            app(arguments, prog_name="knightstour")
    except SystemExit as finished:
        return int(finished.code or 0)
    except KeyboardInterrupt:
        return 130
    except NoTour as proof:
        return _fail(arguments, 1, "impossible", proof.reason.as_json())
    except Undecided as stop:
        return _fail(arguments, 3, "undecided", stop.reason.as_json())
    except MemoryError:
        return _fail(arguments, 3, "undecided", {"kind": "memory", "text": "memory ran out", "squares": []})
    except (InputError, OSError) as error:
        return _fail(arguments, 2, "error", {"kind": "input", "text": str(error), "squares": []})
    return 0


def _fail(arguments: list[str], code: int, status: str, reason: dict[str, object]) -> int:
    if "--json" in arguments:
        print_json({"status": status, "reason": reason})
    if status == "error":
        note(f"knightstour: error: {reason['text']}")
    elif "--json" not in arguments:
        print(f"{status.capitalize()}: {reason['text']}")
    return code


def main() -> NoReturn:
    prepare_process()
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Else Python tries again on its way out.
        if not isinstance(error, BrokenPipeError):
            note(f"knightstour: error: cannot write the result: {error.strerror}")
            code = 2
    sys.exit(code)
