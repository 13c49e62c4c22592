"""draw, graph and serve."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import knightstour as kt
from knightstour.cli.answers import Answer, Outputs
from knightstour.cli.commands import command
from knightstour.cli.flags import (
    BOOK_FLAGS,
    NO_CLUES,
    OWN_PIECE,
    PICTURE_FLAGS,
    Flag,
    argument,
    output_flags,
    switch,
)
from knightstour.model.request import Request
from knightstour.outcome.advice import as_flag


@command(
    "draw",
    sources=argument(
        "FILE...", "A tour (- for stdin), a gallery name, a board for its moves, or saved puzzles.", list[str]
    ),
    number=Flag(int, "N", "Only this one of the saved puzzles."),
    piece=OWN_PIECE,
    **output_flags(
        "An .svg, .pdf, .png or .gif file; for puzzles also .html, .json or .txt.",
        PICTURE_FLAGS | BOOK_FLAGS,
        required=True,
    ),
)
def draw_command(sources: list[str], outputs: Outputs, **keywords: Any) -> Answer:
    """Draw a tour or a piece's moves on a board, or bind saved puzzles into a book.

    A wrong tour is drawn with its mistakes in red, and the exit code is then 1.

    \b
    Examples:
      knightstour draw tour.txt -o tour.png
      knightstour draw tour.json --plotter --width 120mm -o pen.svg
      knightstour draw tour.json --tone photo.jpg --paper a4 -o portrait.pdf
      knightstour draw beverley -o beverley.gif
      knightstour draw 8x8 --piece zebra -o moves.svg
      knightstour draw easy.json hard.json --paper 6x9in -o book.pdf
    """
    from knightstour.api.drawables import PUZZLE_FORMATS, check_pictures, read_drawable

    outputs.check(sheets=int(bool(outputs.formats & set(PUZZLE_FORMATS))))
    source = sources[0] if len(sources) == 1 else [name if name == "-" else Path(name) for name in sources]
    drawable = read_drawable(source, as_flag, bool(outputs.style.get("answers")), **keywords)
    if drawable.sheets:
        outputs.check(sheets=drawable.sheets)
    else:
        check_pictures(outputs.files)
    files = list(map(str, outputs.files))
    fields: dict[str, Any] = {"file": files[0], "files": files, "shape": drawable.board.shape}
    fields |= {} if drawable.fault is None else {"valid": not drawable.fault}
    notes = [f"Read as {drawable.reading}."] if drawable.reading else []
    notes += [f"The tour is {drawable.fault}."] if drawable.fault else []
    return Answer(drawable.thing, exit_code=1 if drawable.fault else 0, fields=lambda: fields, notes=notes)


@command("graph", clues=NO_CLUES, **output_flags("Save as .hcp, .col or .edges.", looks=()))
def graph_command(request: Request, outputs: Outputs) -> Answer:
    """Export a board's moves as a graph.

    \b
    Examples:
      knightstour graph 8x8 -o knight.hcp
      knightstour graph 5x5 --piece zebra
    """
    outputs.check_for(kt.Neighbours)
    graph, has_rules = kt.graph(request), request.board.clues or request.board.required
    left_out = "A graph holds only the moves, so the board's clues and required moves are left out."
    return Answer(graph, () if outputs else graph.lines(), notes=[left_out] if has_rules else [])


@command(
    "serve",
    port=Flag(int, "N", "The port on 127.0.0.1; 0 picks a free one."),
    no_open=switch("Print the address and open no browser."),
    json=None,
)
def serve_command(no_open: bool = False, **keywords: Any) -> Answer:
    """Open a local web page to play, design, watch, check and explore tours.

    The page is served to this computer only, and loads nothing from elsewhere. Ctrl-C stops it.

    \b
    Examples:
      knightstour serve
      knightstour serve --port 9000 --no-open
    """
    kt.serve(open_browser=not no_open, **keywords)
    return Answer(None)
