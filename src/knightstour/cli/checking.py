"""`verify`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from knightstour.api.checking import Examiner, holds_certificate, make_examiner
from knightstour.api.handed_in import (
    Named,
    folder_files,
    folder_named,
    holds_several,
    is_program,
    is_readme,
    opened,
)
from knightstour.api.inputs import BoardKeywords
from knightstour.api.marking import Mark, Marks, check_marks_file, printable
from knightstour.api.verdict import Verdict
from knightstour.cli.options import (
    EndOption,
    ForbidOption,
    JsonOption,
    RequireOption,
    StartOption,
    TopologyOption,
)
from knightstour.cli.outputs import Outputs, output_flags
from knightstour.cli.reading import (
    CountFromOption,
    LabelsOption,
    LayoutOption,
    TourBoardOption,
    TourPieceOption,
    board_flags,
)
from knightstour.cli.streams import note, print_json, progress_bar, use_colour
from knightstour.outcome.advice import as_flag
from knightstour.outcome.errors import InputError, quoted
from knightstour.outcome.words import listed

_SHOWN_FAULTS = 5


@output_flags("Convert or draw one tour, or save the marks of many as .csv.")
@board_flags
def verify_command(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="A grid or a move list, a gallery name, a folder, a zip, or - for stdin."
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
    labels: LabelsOption = None,
    time_limit: Annotated[
        float | None,
        typer.Option(
            "--time-limit", metavar="SECONDS", help="For finding where a stuck path was lost (default 5)."
        ),
    ] = None,
    json: JsonOption = False,
    *,
    outputs: Outputs,
    on_board: BoardKeywords,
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
    options |= {"layout": layout, "count_from": count_from, "labels": labels}
    examiner = make_examiner(board=board, **options, **on_board)
    if examiner.board_reading:
        note(printable(f"Read the board as: {examiner.board_reading}."))
    folder = folder_named(files[0]) if len(files) == 1 else None
    if len(files) > 1:
        code = _mark(_named(files), examiner, outputs, json)
    elif folder is not None and holds_certificate(folder):
        code = _check_certificate(folder, examiner, outputs, json)
    elif folder is not None:
        code = _mark(folder, examiner, outputs, json)
    else:
        source = opened(files[0], examiner.encoding)
        code = (_mark if holds_several(source) else _check)(source, examiner, outputs, json)
    raise typer.Exit(code)


def _check(source: Any, examiner: Examiner, outputs: Outputs, json: bool) -> int:
    outputs.check()
    verdict = examiner.check(source).worded(as_flag)
    if outputs:
        _save(verdict, outputs)
    if json:
        print_json(verdict.as_json())
    else:
        print(*map(printable, _report(verdict)), sep="\n")
        if not verdict.valid:
            _print_picture(verdict)
    return 0 if verdict.valid else 1


def _check_certificate(folder: Path, examiner: Examiner, outputs: Outputs, json: bool) -> int:
    if outputs:
        raise InputError("a certificate holds no tour, so there is nothing for -o to save")
    with progress_bar():
        verdict = examiner.check_certificate(folder)
    if json:
        print_json(verdict.as_json())
    else:
        print(*map(printable, verdict.report()), sep="\n")
    return 0 if verdict.valid else 1


def _save(verdict: Verdict, outputs: Outputs) -> None:
    from knightstour.drawing.pictures import PICTURE_FORMATS

    conversions = outputs.but(*PICTURE_FORMATS)
    if conversions and verdict.tours:
        raise InputError(f"the file holds {len(verdict.tours):,} tours, and -o converts a file of one")
    outputs.only(*PICTURE_FORMATS).save(verdict)
    if verdict.tour is None:
        # A grid has no way to hold a square visited twice, so converting could make the mistake vanish.
        conversions.skip("A wrong tour is not written in another format")
    else:
        conversions.save(verdict.tour)


def _mark(source: Any, examiner: Examiner, outputs: Outputs, json: bool) -> int:
    """One line a file. The exit code is the worst of theirs."""
    if outputs and outputs.style:
        raise InputError("the marks of several tours are a table, so they take no picture flags")
    for file in outputs.files:
        check_marks_file(file)
    with progress_bar():
        marks = examiner.mark(source)
    outputs.write(lambda file: marks.save(file, as_flag))
    if json:
        print_json(marks.as_json(as_flag))
    else:
        _print_marks(marks, is_listed=isinstance(source, list))
    return 2 if marks.total["unreadable"] else int(not marks.valid)


def _named(files: list[str]) -> Named:
    sources: dict[str, Any] = {}
    for name in files:
        if (is_program(name) or is_readme(name)) and not Path(name).exists():
            raise InputError(f"there is no file {quoted(name)}")  # It would otherwise just be set apart.
        if (folder := folder_named(name)) is None:
            sources[name] = name
        elif holds_certificate(folder):
            raise InputError(f"{name} holds a certificate, which is checked on its own")
        elif inside := folder_files(folder):
            sources |= {str(file): file for _, file in inside}
        else:
            raise InputError(f"{name} is a directory with no files to check")
    return list(sources.items())


def _print_marks(marks: Marks, is_listed: bool) -> None:
    for mark in marks.files:
        print(printable(f"{mark.file}: {_line(mark, is_listed)}"))
    # Listed files get one line each and no more, for scripts that count on it.
    say = note if is_listed else print
    if marks.not_marked:
        say(printable(f"Not marked, as programs or READMEs: {listed(marks.not_marked)}."))
    say(f"Total: {marks}.")


def _line(mark: Mark, with_reading: bool) -> str:
    if mark.verdict is None:
        return f"unreadable: {mark.error and mark.error.worded(as_flag)}"
    verdict = mark.verdict.worded(as_flag)
    line = f"{verdict} [read as {verdict.reading}]" if with_reading else str(verdict)
    return f"{line} [same tour as {mark.copies_text()}]" if mark.copies else line


def _report(verdict: Verdict) -> Iterator[str]:
    yield f"{'Valid' if verdict.valid else 'Invalid'}: {verdict.summary}."
    yield from (f"Tour {number:,} is {one}." for number, one in enumerate(verdict.tours, 1))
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


def _print_picture(verdict: Verdict) -> None:
    from knightstour.api.output import terminal_text

    if verdict.board.drawable and (picture := terminal_text(verdict, use_colour())):
        print(f"\n{picture}")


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
