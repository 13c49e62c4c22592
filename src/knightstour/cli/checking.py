"""`verify`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from knightstour.api.checking import Examiner, folder_named, holds_certificate, make_examiner, parts_in
from knightstour.api.marking import Mark, Marks, check_marks_file, handed_in, mark_files, mark_folder
from knightstour.api.verdict import Verdict
from knightstour.cli.options import (
    EndOption,
    ForbidOption,
    JsonOption,
    RequireOption,
    StartOption,
    TopologyOption,
)
from knightstour.cli.pictures import StyleKeywords, picture_flags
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
from knightstour.cli.streams import note, print_json, progress_bar, use_colour
from knightstour.model.advice import as_flag
from knightstour.model.board import parse_shape
from knightstour.model.errors import InputError

_SHOWN_FAULTS = 5


@picture_flags
def verify_command(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="A grid or a move list, a gallery name, a folder, or - for stdin."
        ),
    ],
    board: TourBoardOption = None,
    piece: TourPieceOption = None,
    topology: TopologyOption = None,
    closed: Annotated[bool, typer.Option("--closed", help="Demand a closed tour.")] = False,
    start: StartOption = None,
    end: EndOption = None,
    require: RequireOption = None,
    forbid: ForbidOption = None,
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
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Convert or draw one tour, or save the marks of many as .csv.",
        ),
    ] = None,
    json: JsonOption = False,
    *,
    style: StyleKeywords,
) -> None:
    """Check a tour, point to its first mistake, and describe it.

    Reads numbered grids and move lists as people write them, and says how it read them. -o converts a valid
    tour to another format, and draws a wrong one with its mistakes marked. A folder or several files get one
    line each and a total, with copies flagged. A certificate's folder is checked as a proof.

    \b
    Examples:
      knightstour verify tour.txt
      knightstour verify homework --board 8x8 --closed -o marks.csv
      knightstour verify moves.pgn -o tour.csv
      knightstour verify beverley
    """
    options: dict[str, Any] = {"piece": piece, "topology": topology, "time_limit": time_limit}
    options |= {"closed": closed, "start": start, "end": end, "require": require, "forbid": forbid}
    options |= {"layout": layout, "count_from": count_from, "hole": hole, "labels": labels}
    if board is None or parse_shape(board):
        options |= {"board": board, "size": size}
    else:
        options |= {"board": board_argument(board, topology, size, hole), "hole": None}
    examiner = make_examiner(**options)
    folder = folder_named(files[0]) if len(files) == 1 else None
    if folder is not None and holds_certificate(folder):
        raise typer.Exit(_check_certificate(folder, examiner, output, json))
    if folder is not None or len(files) > 1 or parts_in(files[0]):
        if style and output:
            raise InputError("the marks of several tours are a table, so they take no picture flags")
        raise typer.Exit(_mark(files, folder, examiner, output, json))
    if output:
        from knightstour.api.output import check_destination

        check_destination(output, **style)
    verdict = examiner.check(files[0]).worded(as_flag)
    if output:
        _save(verdict, output, style)
    if json:
        print_json(verdict.as_json())
    else:
        print(*_report(verdict), sep="\n")
    raise typer.Exit(0 if verdict.valid else 1)


def _check_certificate(folder: Path, examiner: Examiner, output: Path | None, json: bool) -> int:
    if output:
        raise InputError("a certificate holds no tour, so there is nothing for -o to save")
    with progress_bar():
        verdict = examiner.check_certificate(folder)
    if json:
        print_json(verdict.as_json())
    else:
        print(*verdict.report(), sep="\n")
    return 0 if verdict.valid else 1


def _save(verdict: Verdict, output: Path, style: StyleKeywords) -> None:
    from knightstour.api.output import check_destination, save
    from knightstour.drawing.pictures import PICTURE_FORMATS

    if check_destination(output) in PICTURE_FORMATS:
        save(verdict, output, **style)
    elif verdict.tour is not None:
        save(verdict.tour, output, **style)
    else:
        # A grid has no way to hold a square visited twice, so converting could make the mistake vanish.
        note(f"{output} was not written: only a valid tour is converted. A picture shows the mistakes.")
        return
    note(f"Saved {output}")


def _mark(files: list[str], folder: Path | None, examiner: Examiner, output: Path | None, json: bool) -> int:
    """One line a file. The exit code is the worst of theirs."""
    if output:
        check_marks_file(output)
    with progress_bar():
        marks = mark_folder(folder, examiner.check) if folder else mark_files(_sources(files), examiner.check)
    if output:
        marks.save(output, as_flag)
        note(f"Saved {output}")
    if json:
        print_json(marks.as_json(as_flag))
    else:
        _print_marks(marks, is_folder=folder is not None)
    return 2 if marks.total["unreadable"] else int(not marks.valid)


def _sources(files: list[str]) -> dict[str, Any]:
    sources: dict[str, Any] = {}
    for name in files:
        if (folder := folder_named(name)) and holds_certificate(folder):
            raise InputError(f"{name} holds a certificate, which is checked on its own")
        if folder:
            sources |= {str(file): file for file in handed_in(folder)}
        elif parts := parts_in(name):
            sources |= {f"{name}, {part}": tour for part, tour in parts.items()}
        else:
            sources[name] = name
    return sources


def _print_marks(marks: Marks, is_folder: bool) -> None:
    for mark in marks.files:
        print(f"{mark.file}: {_line(mark, is_folder)}")
    # Listed files get one line each and no more, for scripts that count on it.
    (print if is_folder else note)(f"Total: {marks}.")


def _line(mark: Mark, is_short: bool) -> str:
    if mark.verdict is None:
        return f"unreadable: {mark.error and mark.error.worded(as_flag)}"
    verdict = mark.verdict.worded(as_flag)
    line = str(verdict) if is_short else f"{verdict} [read as {verdict.reading}]"
    return f"{line} [same tour as {mark.copies()}]" if mark.same_as else line


def _report(verdict: Verdict) -> Iterator[str]:
    yield f"{'Valid' if verdict.valid else 'Invalid'}: {verdict.summary}."
    yield f"Read as {verdict.read_as}."
    yield from (f"{sentence}." for sentence in verdict.notes)
    if verdict.valid:
        yield from description(verdict)
        return
    yield from (f"Also: {error}." for error in verdict.errors[1:_SHOWN_FAULTS])
    if (step := verdict.last_viable_step) is not None:
        yield _rescue(verdict, step)
    elif [error.kind for error in verdict.errors] == ["unvisited"]:
        yield "Whether the path could have been finished is undecided, within the limits of time and size."
    from knightstour.api.output import terminal_text

    if verdict.board.drawable and (picture := terminal_text(verdict, use_colour())):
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
    if not verdict.board.drawable:
        return
    crossings = "" if verdict.crossings is None else f"Crossings: {verdict.crossings:,}. "
    yield f"{crossings}Symmetry: {', '.join(verdict.symmetry) or 'none'}. Magic: {verdict.magic}."
    if verdict.angles is not None:
        angles = ", ".join(f"{count:,} {kind}" for kind, count in verdict.angles.items())
        yield f"Turns: {verdict.turns:,}. Angles: {angles}."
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
