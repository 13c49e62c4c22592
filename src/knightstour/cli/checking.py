"""`verify`."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

import typer

from knightstour.api.checking import Verdict, verify
from knightstour.cli.options import EndOption, JsonOption, OutputOption, StartOption, TopologyOption
from knightstour.cli.reading import (
    CountFromOption,
    HoleOption,
    LabelsOption,
    LayoutOption,
    SizeOption,
    TourBoardOption,
    TourPieceOption,
    board_argument,
)
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.model.errors import InputError

_SHOWN_FAULTS = 5


def verify_command(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="A grid or a move list, a gallery name, or - for stdin."),
    ],
    board: TourBoardOption = None,
    piece: TourPieceOption = None,
    topology: TopologyOption = None,
    closed: Annotated[bool, typer.Option("--closed", help="Demand a closed tour.")] = False,
    start: StartOption = None,
    end: EndOption = None,
    layout: LayoutOption = None,
    count_from: CountFromOption = None,
    hole: HoleOption = None,
    labels: LabelsOption = None,
    size: SizeOption = None,
    time_limit: Annotated[
        float | None,
        typer.Option(
            "--time-limit", metavar="SECONDS", help="For finding where a stuck path was lost (default 5)."
        ),
    ] = None,
    output: OutputOption = None,
    json: JsonOption = False,
) -> None:
    """Check a tour, point to its first mistake, and describe it.

    Reads numbered grids and move lists as people write them, and says how it read them. Several files get
    one line each. -o converts a valid tour to another format, and draws a wrong one with its mistakes marked.

    \b
    Examples:
      knightstour verify tour.txt
      knightstour verify homework/*.txt --board 8x8 --closed --start a1
      knightstour verify moves.pgn -o tour.csv
      knightstour verify beverley
    """
    if output and len(files) > 1:
        raise InputError("-o takes one tour, and several files were given")
    given = None if board is None else board_argument(board, topology, size)
    demands: dict[str, Any] = {"closed": closed, "start": start, "end": end, "time_limit": time_limit}
    layouts: dict[str, Any] = {"layout": layout, "count_from": count_from, "hole": hole, "labels": labels}

    def check(file: str) -> Verdict:
        return verify(file, board=given, piece=piece, topology=topology, **demands, **layouts)

    if len(files) > 1:
        raise typer.Exit(_verify_each(files, check, json))
    if output:
        from knightstour.api.output import check_destination

        check_destination(output)
    verdict = check(files[0])
    if output:
        _save(verdict, str(output))
    if json:
        print_json(verdict.as_json())
    else:
        print(*_report(verdict), sep="\n")
    raise typer.Exit(0 if verdict.valid else 1)


def _save(verdict: Verdict, output: str) -> None:
    from knightstour.api.output import check_destination, save
    from knightstour.drawing.pictures import PICTURE_FORMATS

    if check_destination(output) in PICTURE_FORMATS:
        save(verdict, output)
    elif verdict.tour is not None:
        save(verdict.tour, output)
    else:
        # A grid has no way to hold a square visited twice, so converting could make the mistake vanish.
        note(f"{output} was not written: only a valid tour is converted. A picture shows the mistakes.")
        return
    note(f"Saved {output}")


def _verify_each(files: list[str], check: Callable[[str], Verdict], json: bool) -> int:
    """One line a file. A file that cannot be read does not stop the rest."""
    code, results = 0, []
    for file in files:
        try:
            verdict = check(file)
        except InputError as error:
            code, line = 2, f"unreadable: {error}"
            results.append({"file": file, "valid": False, "error": str(error)})
        else:
            code, line = max(code, not verdict.valid), f"{verdict} [read as {verdict.reading}]"
            results += [{"file": file, **verdict.as_json()}] if json else []
        if not json:
            print(f"{file}: {line}")
    if json:
        print_json({"valid": code == 0, "files": results})
    return int(code)


def _report(verdict: Verdict) -> Iterator[str]:
    summary = str(verdict)
    yield f"{summary[0].upper()}{summary[1:]}."
    yield f"Read as {verdict.reading}.".replace(". With --", ".\nWith --")
    if verdict.valid:
        yield from description(verdict)
        return
    yield from (f"Also: {error}." for error in verdict.errors[1:_SHOWN_FAULTS])
    if (step := verdict.last_viable_step) is not None:
        yield _rescue(verdict, step)
    elif [error.kind for error in verdict.errors] == ["unvisited"]:
        yield "Whether the path could have been finished is undecided, within the limits of time and size."
    from knightstour.api.output import terminal_text

    if picture := terminal_text(verdict, use_colour()):
        yield f"\n{picture}"


def _rescue(verdict: Verdict, step: int) -> str:
    names = [verdict.board.name(square) for square in verdict.path[max(0, step - 1) : step + 1]]
    if step == 0:
        return f"No such tour starts on {names[0]}, so it was lost from the start."
    if step == len(verdict.path):
        return "It can still be finished."
    return f"A tour was still possible after step {step}, on {names[0]}. The move to {names[1]} lost it."


def description(verdict: Verdict) -> Iterator[str]:
    """The measures of a valid tour, in words."""
    crossings = "" if verdict.crossings is None else f"Crossings: {verdict.crossings:,}. "
    yield f"{crossings}Symmetry: {', '.join(verdict.symmetry) or 'none'}. Magic: {verdict.magic}."
    if sums := verdict.sums:
        lines = {"row": set(sums.rows), "column": set(sums.columns)}
        equal = [
            f"every {line} sums to {totals.pop():,}" for line, totals in lines.items() if len(totals) == 1
        ]
        if verdict.magic != "none" and sums.diagonals:
            equal.append(f"the diagonals sum to {sums.diagonals[0]:,} and {sums.diagonals[1]:,}")
        if equal:
            yield f"{'; '.join(equal).capitalize()}."
    if verdict.quadrants:
        yield str(verdict.quadrants)
