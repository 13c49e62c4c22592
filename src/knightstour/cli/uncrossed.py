"""The `uncrossed` command."""

from typer import Exit

from knightstour.api.outcomes import EXIT_INTERRUPTED
from knightstour.api.output import terminal_text
from knightstour.api.uncrossed import uncrossed_of
from knightstour.cli.flags import cannot_obey
from knightstour.cli.options import JsonOption, SeedOption, TimeLimitOption
from knightstour.cli.outputs import Outputs, output_flags
from knightstour.cli.requests import request_flags
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.model.request import Request
from knightstour.outcome.words import sentence


@output_flags()
@cannot_obey("clue")
@cannot_obey("topology", but="flat")
@request_flags("closed", "forbid")
def uncrossed_command(
    request: Request,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    json: JsonOption = False,
    *,
    outputs: Outputs,
) -> None:
    """Find the longest path that never crosses or touches itself.

    Small boards end in a proof. On others the answer is the best found, marked as not proved: after the time
    limit, or with none after a fixed amount of work.

    \b
    Examples:
      knightstour uncrossed 8x8
      knightstour uncrossed 8x8 --closed -o loop.svg
      knightstour uncrossed 12x12 --time-limit 30
    """
    outputs.check(request.board)
    found = uncrossed_of(request, seed, time_limit)
    outputs.save(found, cut_short=found.interrupted)
    if json:
        print_json(found.as_json())
    else:
        if not outputs:
            print(terminal_text(found, use_colour()).rstrip("\n"))
        print(f"{sentence(str(found))}.")
        if found.note:
            note(f"No proof: {found.note}.")
    raise Exit(EXIT_INTERRUPTED if found.interrupted else 0)
