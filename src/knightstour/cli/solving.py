"""solve, locate and starts."""

from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from knightstour.api import output, solving
from knightstour.api.inputs import make_request
from knightstour.cli.options import (
    BoardArgument,
    ClosedOption,
    EndOption,
    JsonOption,
    OutputOption,
    PieceOption,
    SeedOption,
    StartOption,
    TimeLimitOption,
    TopologyOption,
)
from knightstour.cli.pictures import GradientOption, NumbersOption, PixelsOption, PlotterOption, TitleOption
from knightstour.cli.reading import HoleOption, SizeOption, board_argument
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.drawing.figure import Figure
from knightstour.model.board import Board
from knightstour.model.errors import InputError, NoTour, Undecided
from knightstour.model.piece import Piece
from knightstour.model.squares import square_names
from knightstour.model.tour import Tour


def solve_command(
    board: BoardArgument,
    closed: ClosedOption = False,
    start: StartOption = None,
    end: EndOption = None,
    path: Annotated[
        str | None, Option(metavar="SQUARES", help='Complete a game begun so: "a1 c2 e3", or a file.')
    ] = None,
    piece: PieceOption = "knight",
    topology: TopologyOption = None,
    method: Annotated[str, Option(metavar="NAME", help=f"{', '.join(solving.METHODS)}.")] = "auto",
    symmetry: Annotated[str | None, Option(metavar="NAME", help="half-turn, quarter-turn or mirror.")] = None,
    halves: Annotated[bool, Option("--halves", help="Fill one half of the board, then the other.")] = False,
    trim: Annotated[
        bool, Option("--trim", help="If the shape has no tour, drop squares until it has.")
    ] = False,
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
    file: OutputOption = None,
    numbers: NumbersOption = None,
    gradient: GradientOption = True,
    plotter: PlotterOption = False,
    pixels: PixelsOption = None,
    title: TitleOption = None,
    size: SizeOption = None,
    hole: HoleOption = None,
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
    chosen = board_argument(board, topology, size, hole)
    played = solving.played_squares(path or (), chosen)
    request = make_request(chosen, piece=piece, closed=closed, start=start, end=end, played=played)
    style: dict[str, Any] = {
        "numbers": numbers,
        "gradient": gradient,
        "plotter": plotter,
        "pixels": pixels,
        "title": title,
    }
    tuning: dict[str, Any] = {"seed": seed, "time_limit": time_limit, "tie_break": tie_break}
    tuning |= {"attempts": attempts, "merge_loops": merge_loops}
    format = output.check_destination(file, chosen, **style) if file else None
    watched = format == "gif" and method != "auto" and not (symmetry or halves or trim)
    result: Tour | NoTour | Undecided
    try:
        kind: dict[str, Any] = {"method": method, "symmetry": symmetry, "halves": halves, "trim": trim}
        if file and watched:
            from knightstour.api.classic import save_animation

            result = save_animation(request, method, file, **tuning, **style)
        else:
            result = solving.solve(request.board, piece=piece, closed=closed, **kind, **tuning)
    except (NoTour, Undecided) as failure:
        result = failure
    shown = _picture_of(result, request.board, request.piece)
    if file and not watched:
        if shown is not None and (isinstance(result, Tour) or format in ("svg", "png")):
            output.save(shown, file, **style)
        else:
            note(f"There is no tour to save, so {file} is untouched.")
            file = None
    if as_json:
        print_json(
            result.as_json() if isinstance(result, Tour) else _failure_json(result, chosen, closed, method)
        )
    else:
        _print_result(result, None if file else shown, file)
    raise Exit(0 if isinstance(result, Tour) else 1 if isinstance(result, NoTour) else 3)


def _picture_of(result: Tour | NoTour | Undecided, board: Board, piece: Piece) -> output.Thing | None:
    if isinstance(result, Undecided):
        return None if result.path is None else Figure(board, piece, result.path, caption=result.reason.text)
    return result


def _failure_json(failure: NoTour | Undecided, board: Board, closed: bool, method: str) -> dict[str, Any]:
    status = "impossible" if isinstance(failure, NoTour) else "undecided"
    fields = {"status": status, "shape": list(board.shape), "closed": closed, "method": method}
    fields["reason"] = failure.reason.as_json()
    if isinstance(failure, Undecided) and failure.path is not None:
        fields["partial_path"] = failure.path.tolist()
    if work := getattr(failure, "work", None):
        fields["work"] = work
    return fields


def _print_result(result: Tour | NoTour | Undecided, shown: output.Thing | None, file: Path | None) -> None:
    if isinstance(result, Tour):
        note(f"Found {'a' if result.closed else 'an'} {result}.")
        if result.dropped:
            count = len(result.dropped)
            note(
                f"Dropped {count:,} square{'s' * (count > 1)}: "
                f"{square_names(result.dropped, result.shape, 40)}."
            )
            if count > len(result):
                note("That is most of the shape. Thin lines suit a leaper badly: try a filled or larger one.")
    else:
        print(f"{'Impossible' if isinstance(result, NoTour) else 'Undecided'}: {result.reason.text}")
    if work := getattr(result, "work", None):
        note(
            "Work: " + ", ".join(f"{name.replace('_', ' ')} {value:,}" for name, value in work.items()) + "."
        )
    if isinstance(shown, NoTour):
        if shown.reason.squares and _print_grid(shown):
            note("The marked squares show it.")
    elif shown is not None:
        _print_grid(shown)
    if file:
        note(f"Saved {file}.")


def _print_grid(thing: output.Thing) -> bool:
    if text := output.terminal_text(thing, use_colour()):
        print(text)
    return bool(text)


def locate_command(
    board: BoardArgument,
    steps: Annotated[
        list[int] | None, Option("--step", metavar="K", help="A step, from 1. Repeatable.")
    ] = None,
    squares: Annotated[
        list[str] | None, Option("--square", metavar="SQ", help="A square. Repeatable.")
    ] = None,
    closed: ClosedOption = False,
    start: StartOption = None,
    end: EndOption = None,
    piece: PieceOption = "knight",
    topology: TopologyOption = None,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    as_json: JsonOption = False,
    size: SizeOption = None,
    hole: HoleOption = None,
) -> None:
    """Find steps and squares in the tour that solve gives, without building it.

    \b
    Example:
      knightstour locate 1000000000x1000000000 --closed --step 123456789012345678 --square 5,7
    """
    if not steps and not squares:
        raise InputError("say what to locate, with --step K or --square SQ")
    chosen = board_argument(board, topology, size, hole)
    tour: dict[str, Any] = {"piece": piece, "closed": closed, "start": start, "end": end, "seed": seed}
    places = solving.locate(chosen, steps=steps or (), squares=squares or (), time_limit=time_limit, **tour)
    if as_json:
        print_json({"places": [place._asdict() for place in places]})
    else:
        for step, square in places:
            print(f"step {step} is on {chosen.name(square)}")


def starts_command(
    board: BoardArgument,
    closed: ClosedOption = False,
    end: EndOption = None,
    piece: PieceOption = "knight",
    topology: TopologyOption = None,
    time_limit: TimeLimitOption = None,
    as_json: JsonOption = False,
    file: OutputOption = None,
    size: SizeOption = None,
    hole: HoleOption = None,
) -> None:
    """Map the squares that a tour can start from.

    \b
    Examples:
      knightstour starts 5x5
      knightstour starts 4x9 -o starts.svg
    """
    chosen = board_argument(board, topology, size, hole)
    if file and output.check_destination(file, chosen) not in ("svg", "png"):
        raise InputError("the map of starts is saved as .svg or .png")
    found = solving.starts(chosen, piece=piece, closed=closed, end=end, time_limit=time_limit)
    summary = f"A tour can start from {len(found):,} of the {chosen.size:,} squares."
    figure = Figure(chosen, Piece.parse(piece), chosen=found, title=summary)
    if file:
        output.save(figure, file)
    if as_json:
        print_json({"starts": found})
    else:
        print(summary)
        if found and not _print_grid(figure):
            note("The map is too large to show here: use --json, or -o FILE.")
    raise Exit(0 if found else 1)
