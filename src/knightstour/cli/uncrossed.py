"""The `uncrossed` command."""

from knightstour.api.output import check_destination, save, terminal_text
from knightstour.api.uncrossed import uncrossed_of
from knightstour.cli.options import JsonOption, OutputOption, SeedOption, TimeLimitOption
from knightstour.cli.pictures import StyleKeywords, picture_flags
from knightstour.cli.requests import request_flags
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.model.request import Request
from knightstour.model.words import sentence


@picture_flags
@request_flags("closed", "forbid")
def uncrossed_command(
    request: Request,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    output: OutputOption = None,
    json: JsonOption = False,
    *,
    style: StyleKeywords,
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
    if output:
        check_destination(output, request.board, **style)
    found = uncrossed_of(request, seed, time_limit)
    if output:
        save(found, output, **style)
    if json:
        print_json(found.as_json())
        return
    if not output:
        print(terminal_text(found, use_colour()).rstrip("\n"))
    print(f"{sentence(str(found))}.")
    if found.note:
        note(f"No proof: {found.note}.")
