"""The entry point: picks the command, and turns every way of ending into a message and an exit code."""

import os
import sys
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from knightstour import __version__
from knightstour.api.outcomes import EXIT_BAD_INPUT, EXIT_FAULT, EXIT_INTERRUPTED, failure
from knightstour.cli.flags import StrictCommand
from knightstour.cli.process import prepare_process, stop_signals
from knightstour.cli.streams import note, print_json, progress_bar
from knightstour.outcome.advice import as_flag
from knightstour.outcome.errors import InputError

# Each command is the function, or Typer group, `<name>_command` in its module.
_SECTIONS = {
    "Find": {"solve": "solving", "starts": "solving", "locate": "solving"},
    "Check and show": {"verify": "checking", "draw": "drawing", "graph": "graphs", "serve": "serving"},
    "Count": {"count": "counting", "list": "listing"},
    "Make puzzles": {"puzzle": "puzzles", "verse": "verse"},
    "Study": {"compare": "classic", "gallery": "gallery", "uncrossed": "uncrossed", "magic": "magic"},
}
COMMANDS = {name: module for section in _SECTIONS.values() for name, module in section.items()}


class _SectionedGroup(TyperGroup):
    """Lists the commands under headings, each with the whole of its first paragraph."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, names in _SECTIONS.items():
            with formatter.section(heading):
                rows = [(name, (self.commands[name].help or "").split("\n\n")[0]) for name in names]
                formatter.write_dl([(f"{name:<9}", summary) for name, summary in rows])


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

    Exit codes: 0 found or valid, 1 impossible or invalid, 2 bad input, 3 undecided,
    70 a fault of our own, 130 interrupted.
    """


def build_app(names: list[str]) -> typer.Typer:
    app = typer.Typer(
        cls=_SectionedGroup,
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
            for subcommand in command.registered_commands:
                subcommand.cls = StrictCommand
            app.add_typer(command, name=name)
        else:
            app.command(name, cls=StrictCommand)(command)
    return app


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        # Loading only the command that is asked for keeps start-up short.
        app = build_app(arguments[:1] if arguments and arguments[0] in COMMANDS else list(COMMANDS))
        command = typer.main.get_command(app)
        # Typer's own runner would give some failures the exit code 1, which here means "impossible".
        with progress_bar(), command.make_context("knightstour", list(arguments)) as context:
            command.invoke(context)
    except typer.Exit as finished:
        return finished.exit_code
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except SystemExit as finished:
        return int(finished.code or 0)
    except BrokenPipeError:
        return 0  # The reader has all that it wants.
    except typer.TyperException as misuse:
        return _report_misuse(misuse, "--json" in arguments)
    except Exception as error:
        return _report(error, "--json" in arguments)
    return 0


def _report_misuse(misuse: Any, as_json: bool) -> int:
    """An unknown flag, a missing argument or the like."""
    if as_json:
        print_json(failure(InputError(misuse.format_message())).as_json())
    misuse.show()
    return EXIT_BAD_INPUT


def _report(error: Exception, as_json: bool) -> int:
    ending = failure(error, as_flag)
    if as_json:
        print_json(ending.as_json())
    if ending.status == "error":
        note(f"knightstour: error: {ending.reason.text}")
    elif not as_json:
        print(ending)
    if ending.exit_code == EXIT_FAULT:
        if os.environ.get("KNIGHTSTOUR_TRACEBACK"):
            import traceback

            traceback.print_exception(error)
        else:
            note(
                "Please report this. To see where it happened, set KNIGHTSTOUR_TRACEBACK=1 and run it again."
            )
    return ending.exit_code


def main() -> NoReturn:
    prepare_process()
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Else Python tries again on its way out.
        if not isinstance(error, BrokenPipeError):
            note(f"knightstour: error: cannot write the result: {error.strerror}")
            code = EXIT_BAD_INPUT
    sys.exit(128 + stop_signals[0] if stop_signals else code)
