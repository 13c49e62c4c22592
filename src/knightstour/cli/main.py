"""The entry point: picks the command, and turns every way of ending into a message and an exit code."""

import os
import sys
from collections import Counter
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from knightstour import __version__
from knightstour.api.outcomes import EXIT_BAD_INPUT, EXIT_FAULT, EXIT_INTERRUPTED, failure
from knightstour.cli.process import prepare_process, stop_signals
from knightstour.cli.streams import note, print_json, progress_bar, say
from knightstour.outcome.advice import as_flag
from knightstour.outcome.errors import InputError

# Each is `<name>_command` in its module: a Command, or a dict of them that the module's docstring sums up.
_SECTIONS = {
    "Find": {"solve": "solving", "starts": "solving", "locate": "solving"},
    "Check and show": {"verify": "checking", "draw": "drawing", "graph": "drawing", "serve": "drawing"},
    "Count": {"count": "counting", "list": "counting"},
    "Make puzzles": {"puzzle": "puzzles", "verse": "verse"},
    "Study": {"compare": "studying", "gallery": "studying", "uncrossed": "studying", "magic": "magic"},
}
COMMANDS = {name: module for section in _SECTIONS.values() for name, module in section.items()}


class _SectionedGroup(TyperGroup):
    """Lists the commands under headings, each with the whole of its first paragraph."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, names in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:<9}", load_command(name)[1]) for name in names])


class _StrictCommand(TyperCommand):
    """Drops no flag. One that is a list adds up when repeated, and any other may be given once."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        rest = super().parse_args(ctx, args)  # First, so that --help still answers.
        for flag, times in Counter(given).items():
            if times > 1 and isinstance(flag, TyperOption) and not _can_repeat(flag):
                names = " or ".join([*flag.opts, *flag.secondary_opts])
                ctx.fail(f"{names} is given {times} times, and only one can be obeyed.")
        return rest


def _can_repeat(flag: TyperOption) -> bool:
    """A switch with no opposite says the same each time."""
    return flag.multiple or (flag.is_flag and not flag.secondary_opts)


def load_command(name: str) -> tuple[Any, str]:
    """The command, and its summary."""
    module = import_module(f"knightstour.cli.{COMMANDS[name]}")
    command = getattr(module, f"{name}_command")
    help = module.__doc__ if isinstance(command, dict) else command.run.__doc__
    return command, (help or "").split("\n\n")[0]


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
        command, summary = load_command(name)
        group, members = app, {name: command}
        if isinstance(command, dict):
            group, members = typer.Typer(help=summary, no_args_is_help=True, rich_markup_mode=None), command
            app.add_typer(group, name=name)
        for word, member in members.items():
            group.command(word, cls=_StrictCommand)(member.for_typer())
    return app


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        # Loading only the command that is asked for keeps start-up short.
        first = arguments[0] if arguments else "-h"
        names = (
            [first] if first in COMMANDS else [] if first in ("-h", "--help", "--version") else list(COMMANDS)
        )
        command = typer.main.get_command(build_app(names))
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
        say(str(ending))
    if ending.exit_code == EXIT_FAULT:
        if os.environ.get("KNIGHTSTOUR_TRACEBACK"):
            import traceback

            traceback.print_exception(error)
        else:
            note("Please report this. To see where it happened, run it again with KNIGHTSTOUR_TRACEBACK=1.")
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
