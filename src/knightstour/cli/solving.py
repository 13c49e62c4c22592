"""solve, locate and starts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import typer

import knightstour as kt
from knightstour.api.inputs import make_request
from knightstour.api.keywords import RuleKeywords
from knightstour.api.outcomes import EXIT_IMPOSSIBLE, EXIT_INTERRUPTED
from knightstour.cli.answers import Answer, Note, Outputs, grid, no_tour
from knightstour.cli.commands import command, take
from knightstour.cli.flags import BOARD, MEASURES, SHEET_LOOKS, Flag, output_flags, switch
from knightstour.drawing.pictures import PICTURE_FORMATS, STILL_FORMATS, has_places
from knightstour.model.parts import TourSet
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour, Undecided
from knightstour.outcome.words import counted
from knightstour.runtime.clock import Clock
from knightstour.solving.hatching import can_hatch

_LARGE_LOSS = 0.2  # Of the squares.
_LOST_STROKE = 5  # Squares.
_NEEDS_ITS_OWN_RUN = ("trim", "parts", "hatch", "fewest", "most", "prove", "certificate")


@command(
    "solve",
    board=replace(BOARD, metavar="[BOARD]", is_required=False),
    text=Flag(str, "TEXT", "Words as the shape, in place of a board. Implies --parts and --trim."),
    thicken=Flag(int, "N", "Widen a picture's thin strokes to N squares."),
    hatch=switch("Run in parallel lines. With --tone, the default."),
    trim=switch("If the shape has no tour, drop squares until it has."),
    parts=switch("Tour each separate part of the shape."),
    fewest=Flag(str, "MEASURE", f"Seek the fewest {MEASURES}."),
    most=Flag(str, "MEASURE", "Seek the most."),
    prove=switch("Also try to prove that no tour is better."),
    certificate=Flag(Path, "DIR", "If there is no tour, save a proof there."),
    method=Flag(str, "NAME", "auto, blocks, backtracking, warnsdorff, neural."),
    tie_break=Flag(str, "RULE", "For warnsdorff: random, order, pohl or centre."),
    attempts=Flag(int, "N", "Tries for warnsdorff and neural."),
    **output_flags(),
)
def solve_command(outputs: Outputs, **search: Any) -> Answer:
    """Find a tour, or the reason that there is none.

    \b
    Examples:
      knightstour solve 8x8 --closed --start e4 -o tour.svg
      knightstour solve 5x5 --start b1
      knightstour solve heart.png --size 40 --trim -o heart.svg
      knightstour solve --text Hello --style line -o hello.svg
      knightstour solve 10x10 --piece zebra --topology torus
      knightstour solve 8x8 --method warnsdorff -o watch.gif
    """
    if search.keys().isdisjoint({"board", "text"}):
        raise typer.BadParameter("give a BOARD, such as 8x8, or --text")
    if "text" in search:
        search |= {"parts": True, "trim": True}
    request = make_request(
        **take(search, ["board", "text", "thicken", "path", *RuleKeywords.__annotations__])
    )
    outputs.check(request.board)
    has_tone = "tone" in outputs.style and not outputs.formats.isdisjoint(PICTURE_FORMATS)
    if has_tone and can_hatch(request) and not search.keys() & {"method", "fewest", "most"}:
        search["hatch"] = True
    run = None
    if "method" in search and "gif" in outputs.formats:
        if other := next((name for name in _NEEDS_ITS_OWN_RUN if name in search), None):
            raise InputError(f"an animation of a method and --{other} need a run each: choose one")
        run = kt.watch(request, **search)
    try:
        result = run.outcome if run else kt.solve(request, **search)
    except (NoTour, Undecided) as stop:
        result = stop
    if isinstance(result, NoTour | Undecided):
        answer = _none_found(request, result, search, outputs)
    else:
        answer = _found(request, result, search, outputs)
    if folder := search.get("certificate"):
        saving = f"Saved the certificate in {folder}."
        remark = saving if isinstance(result, NoTour) else "There is no certificate to save."
        answer = replace(answer, notes=[*answer.notes, remark])
    otherwise = answer.saved or (lambda _: result)
    return replace(answer, saved=lambda format: run if run and format == "gif" else otherwise(format))


def _found(request: Request, found: Tour | TourSet, search: dict[str, Any], outputs: Outputs) -> Answer:
    def text() -> Iterator[str]:
        yield Note(f"Found {'an' if isinstance(found, Tour) and not found.closed else 'a'} {found}.")
        if found.dropped:
            names = found.board.names(found.dropped, 40)
            yield Note(f"Dropped {counted(len(found.dropped), 'square')}: {names}.")
        if found.score is not None:
            best, better = ("most", "more") if "most" in search else ("fewest", "fewer")
            proof = "proved" if found.optimal else "not proved"
            yield Note(f"It has {found.score:,} {search[best].replace('-', ' ')}: {proof} the {best}.")
            if not found.optimal and isinstance(found, Tour) and "bound" in found.work:
                yield Note(f"No tour has {better} than {found.work['bound']:,}.")
        yield from _work(found)
        if not outputs and (shown := grid(found)):
            yield shown

    # A search for the best tour answers Ctrl-C with the best so far.
    interrupted = any("interrupted" in tour.work for tour in ([found] if isinstance(found, Tour) else found))
    return Answer(found, text(), EXIT_INTERRUPTED if interrupted else 0, notes=_loss(request, found))


def _none_found(
    request: Request, stop: NoTour | Undecided, search: dict[str, Any], outputs: Outputs
) -> Answer:
    method = search.get("method", "auto")
    answer = no_tour(stop, shape=list(request.board.shape), closed=request.closed, method=method)
    is_drawable = has_places(request.board) and (isinstance(stop, NoTour) or stop.path is not None)

    def text() -> Iterator[str]:
        yield from answer.text
        if isinstance(stop, NoTour) and "parts" in search and "trim" not in search:
            yield Note("With --trim, each part loses a few squares until it has a tour.")
        yield from _work(stop)
        has_marks = isinstance(stop, Undecided) or stop.reason.squares
        if is_drawable and has_marks and outputs.formats.isdisjoint(STILL_FORMATS) and (shown := grid(stop)):
            yield shown
            if isinstance(stop, NoTour):
                yield Note("The marked squares show it.")

    def saved(format: str) -> Any:
        return stop if is_drawable and format in STILL_FORMATS else "There is no tour to save"

    return replace(answer, text=text(), saved=saved)


def _work(result: object) -> Iterator[str]:
    if work := getattr(result, "work", None):
        counters = ", ".join(f"{name.replace('_', ' ')} {value:,}" for name, value in work.items())
        yield Note(f"Work: {counters}.")


def _loss(request: Request, found: Tour | TourSet) -> list[str]:
    """Why trimming took more than a few stray squares."""
    board = request.board
    if len(found.dropped) < _LOST_STROKE or len(board.shape) != 2:
        return []
    from knightstour.read.pictures.silhouettes import thin_squares
    from knightstour.solving.parts import part_labels

    loss = len(found.dropped) / board.size
    is_large = loss >= _LARGE_LOSS and isinstance(found, Tour)
    if is_large and len(np.unique(part_labels(board, Clock())[board.mask()])) > 1:
        return [f"That is {loss:.0%} of the shape, which has separate parts. To keep them all, add --parts."]
    is_thin = thin_squares(board.mask(), 3)
    if len(lost := [square for square in found.dropped if is_thin[square]]) < _LOST_STROKE:
        return []
    places = board.names(lost[:: 1 + len(lost) // 8])
    return [f"Thin strokes lost squares, as at {places}. For a picture, add --thicken 3, or raise --size."]


@command(
    "locate",
    steps=Flag(list[int], "K", "A step, from 1. Repeatable.", ("--step",)),
    squares=Flag(list[str], "SQ", "A square. Repeatable.", ("--square",)),
)
def locate_command(request: Request, **keywords: Any) -> Answer:
    """Find steps and squares in the tour that solve gives, without building it.

    \b
    Example:
      knightstour locate 1000000000x1000000000 --closed --step 123456789012345678 --square 5,7
    """
    if not keywords.keys() & {"steps", "squares"}:
        raise InputError("say what to locate, with --step K or --square SQ")
    places, board = kt.locate(request, **keywords), request.board
    text = (f"step {step} is on {board.name(board.square(square))}" for step, square in places)
    return Answer(places, text, fields=lambda: {"places": [place._asdict() for place in places]})


@command("starts", **output_flags("Save the map as .svg, .png or .pdf.", SHEET_LOOKS))
def starts_command(request: Request, outputs: Outputs, **keywords: Any) -> Answer:
    """Map the squares that a tour can start from.

    \b
    Examples:
      knightstour starts 5x5
      knightstour starts 4x9 -o starts.svg
    """
    outputs.check(board := request.board)
    outputs.allow(STILL_FORMATS, "the map of starts is saved as .svg, .png or .pdf")
    found = kt.starts(request, **keywords)

    def text() -> Iterator[str]:
        yield found.figure().title
        if found and not board.drawable:
            yield " ".join(board.name(board.square(node)) for node in found)
        elif found:
            yield grid(found) or Note("The map is too large to show here: use --json, or -o FILE.")

    return Answer(found, text(), 0 if found else EXIT_IMPOSSIBLE)
