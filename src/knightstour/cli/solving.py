"""solve, locate and starts."""

from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Exit, Option

from knightstour.api import output, solving
from knightstour.api.outcomes import EXIT_IMPOSSIBLE, EXIT_INTERRUPTED, failure
from knightstour.cli.options import JsonOption, SeedOption, TimeLimitOption
from knightstour.cli.outputs import Outputs, output_flags
from knightstour.cli.pictures import SHEET_LOOKS
from knightstour.cli.requests import ALL_RULES, request_flags
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.drawing.figure import Figure
from knightstour.drawing.pictures import STILL_FORMATS
from knightstour.model.parts import TourSet
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour, Undecided
from knightstour.outcome.words import counted
from knightstour.runtime.clock import Clock

Found = Tour | TourSet
_LARGE_LOSS = 0.2  # Of the squares.
_MEASURES = "turns, crossings, acute-angles, right-angles or obtuse-angles"


@output_flags()
@request_flags(*ALL_RULES)
def solve_command(
    request: Request,
    trim: Annotated[
        bool, Option("--trim", help="If the shape has no tour, drop squares until it has.")
    ] = False,
    parts: Annotated[bool, Option("--parts", help="Tour each separate part of the shape.")] = False,
    fewest: Annotated[str | None, Option(metavar="MEASURE", help=f"Seek the fewest {_MEASURES}.")] = None,
    most: Annotated[str | None, Option(metavar="MEASURE", help="Seek the most.")] = None,
    prove: Annotated[bool, Option("--prove", help="Also try to prove that no tour is better.")] = False,
    certificate: Annotated[
        Path | None, Option(metavar="DIR", help="If there is no tour, save a proof there.")
    ] = None,
    method: Annotated[str, Option(metavar="NAME", help=f"{', '.join(solving.METHODS)}.")] = "auto",
    tie_break: Annotated[
        str | None, Option(metavar="RULE", help="For warnsdorff: random, order, pohl or centre.")
    ] = None,
    attempts: Annotated[int | None, Option(metavar="N", help="Tries for warnsdorff and neural.")] = None,
    merge_loops: Annotated[
        bool, Option("--merge-loops", help="For neural: join the loops it settles on.")
    ] = False,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    as_json: JsonOption = False,
    *,
    outputs: Outputs,
) -> None:
    """Find a tour, or the reason that there is none.

    \b
    Examples:
      knightstour solve 8x8 --closed --start e4 -o tour.svg
      knightstour solve 5x5 --start b1
      knightstour solve heart.png --size 40 --trim -o heart.svg
      knightstour solve 10x10 --piece zebra --topology torus
      knightstour solve 8x8 --method warnsdorff -o watch.gif
    """
    search = solving.Search(
        method, trim=trim, parts=parts, fewest=fewest, most=most, prove=prove,
        certificate=certificate, seed=seed, time_limit=time_limit,
        tie_break=tie_break, attempts=attempts, merge_loops=merge_loops,
    )  # fmt: skip
    search.check(request)
    outputs.check(request.board)
    result = _solve_and_save(request, search, outputs)
    if as_json:
        asked = {"shape": list(request.board.shape), "closed": request.closed, "method": method}
        if isinstance(result, Found) and result.dropped:
            _warn_of_loss(request, result)
        print_json(result.as_json() if isinstance(result, Found) else failure(result).as_json() | asked)
    else:
        saved = outputs if isinstance(result, Found) else outputs.only(*STILL_FORMATS)
        _print_result(request, result, search, with_grid=not saved)
    if certificate:
        note(
            f"Saved the certificate in {certificate}."
            if isinstance(result, NoTour)
            else "There is no certificate to save."
        )
    if not isinstance(result, Found):
        raise Exit(failure(result).exit_code)
    raise Exit(EXIT_INTERRUPTED if _was_interrupted(result) else 0)


def _solve_and_save(request: Request, search: solving.Search, outputs: Outputs) -> Found | NoTour | Undecided:
    result: Found | NoTour | Undecided
    if search.method != "auto" and outputs.only("gif"):
        from knightstour.api.classic import animate

        if search.certificate:
            raise InputError("an animation of a method and a certificate need a run each: leave one out")
        animation = animate(request, search)
        result = animation.outcome
        outputs.only("gif").write(animation.save, cut_short=isinstance(result, Undecided))
        outputs = outputs.but("gif")
    else:
        try:
            result = solving.solve_request(request, search)
        except (NoTour, Undecided) as stop:
            result = stop
    if isinstance(result, Found):
        outputs.save(result, cut_short=_was_interrupted(result))
    elif (shown := _picture_of(result, request)) is None:
        outputs.skip("There is no tour to save")
    else:
        outputs.only(*STILL_FORMATS).save(shown, cut_short=isinstance(result, Undecided))
        outputs.but(*STILL_FORMATS).skip("There is no tour to save")
    return result


def _picture_of(result: Found | NoTour | Undecided, request: Request) -> output.Thing | None:
    if isinstance(result, Found):
        return result
    if not request.board.drawable:
        return None
    if isinstance(result, NoTour):
        return result
    return (
        None
        if result.path is None
        else Figure(request.board, request.piece, result.path, caption=result.reason.text)
    )


def _print_result(
    request: Request, result: Found | NoTour | Undecided, search: solving.Search, with_grid: bool
) -> None:
    if isinstance(result, Found):
        _describe(request, result, search)
    else:
        print(failure(result))
        if isinstance(result, NoTour) and search.parts and not search.trim:
            note("With --trim, each part loses a few squares until it has a tour.")
    if work := getattr(result, "work", None):
        note(
            "Work: " + ", ".join(f"{name.replace('_', ' ')} {value:,}" for name, value in work.items()) + "."
        )
    shown = _picture_of(result, request) if with_grid else None
    if isinstance(shown, NoTour):
        if shown.reason.squares and _print_grid(shown):
            note("The marked squares show it.")
    elif shown is not None:
        _print_grid(shown)


def _describe(request: Request, found: Found, search: solving.Search) -> None:
    article = "an" if isinstance(found, Tour) and not found.closed else "a"
    note(f"Found {article} {found}.")
    if found.dropped:
        note(f"Dropped {counted(len(found.dropped), 'square')}: {found.board.names(found.dropped, 40)}.")
        _warn_of_loss(request, found)
    if search.goal and found.score is not None:
        best, measure = str(search.goal).split(" ", 1)
        note(f"It has {found.score:,} {measure}: {'proved' if found.optimal else 'not proved'} the {best}.")
        if not found.optimal and isinstance(found, Tour) and "bound" in found.work:
            note(f"No tour has {'more' if search.goal.most else 'fewer'} than {found.work['bound']:,}.")


def _warn_of_loss(request: Request, found: Found) -> None:
    from knightstour.solving.parts import part_labels

    if (loss := len(found.dropped) / request.board.size) < _LARGE_LOSS:
        return
    if (
        isinstance(found, Tour)
        and len(np.unique(part_labels(request.board, Clock())[request.board.mask()])) > 1
    ):
        note(f"That is {loss:.0%} of the shape, which has separate parts. To keep them all, add --parts.")
    else:
        note(f"That is {loss:.0%} of the shape. Thin lines suit a leaper badly: try a filled or larger one.")


def _was_interrupted(found: Found) -> bool:
    """A search for the best tour answers Ctrl-C with the best so far."""
    return any("interrupted" in tour.work for tour in ([found] if isinstance(found, Tour) else found))


def _print_grid(thing: output.Thing) -> bool:
    if text := output.terminal_text(thing, use_colour()):
        print(text)
    return bool(text)


@request_flags("closed", "start", "end")
def locate_command(
    request: Request,
    steps: Annotated[
        list[int] | None, Option("--step", metavar="K", help="A step, from 1. Repeatable.")
    ] = None,
    squares: Annotated[
        list[str] | None, Option("--square", metavar="SQ", help="A square. Repeatable.")
    ] = None,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find steps and squares in the tour that solve gives, without building it.

    \b
    Example:
      knightstour locate 1000000000x1000000000 --closed --step 123456789012345678 --square 5,7
    """
    if not steps and not squares:
        raise InputError("say what to locate, with --step K or --square SQ")
    places = solving.locate_in(
        request, steps or (), squares or (), solving.Search(seed=seed, time_limit=time_limit)
    )
    if as_json:
        print_json({"places": [place._asdict() for place in places]})
    else:
        for step, square in places:
            print(f"step {step} is on {request.board.name(request.board.square(square))}")


@output_flags("Save the map as .svg, .png or .pdf.", SHEET_LOOKS)
@request_flags("closed", "end", "require", "forbid")
def starts_command(
    request: Request,
    time_limit: TimeLimitOption = None,
    as_json: JsonOption = False,
    *,
    outputs: Outputs,
) -> None:
    """Map the squares that a tour can start from.

    \b
    Examples:
      knightstour starts 5x5
      knightstour starts 4x9 -o starts.svg
    """
    board = request.board
    outputs.check(board)
    if outputs.but(*STILL_FORMATS):
        raise InputError("the map of starts is saved as .svg, .png or .pdf")
    found = solving.starts_of(request, Clock(time_limit))
    summary = f"A tour can start from {len(found):,} of the {board.size:,} squares."
    figure = Figure(board, request.piece, chosen=found, title=summary)
    outputs.save(figure)
    if as_json:
        print_json({"starts": board.json_squares(found)})
    else:
        print(summary)
        if found and not board.drawable:
            print(" ".join(map(board.name, found)))
        elif found and not _print_grid(figure):
            note("The map is too large to show here: use --json, or -o FILE.")
    raise Exit(0 if found else EXIT_IMPOSSIBLE)
