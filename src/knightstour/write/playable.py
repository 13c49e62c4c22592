"""Puzzles as one HTML file that plays in a browser with no server.

The file holds the web page's own modules. A page opened from `file:` may not load others, so each module
becomes a `data:` address in an import map, and its relative imports become names in that map.
"""

import base64
import hashlib
import html
import json
import math
import posixpath
import re
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import Any

from knightstour.model.board import Board
from knightstour.outcome.errors import InputError, LimitError
from knightstour.puzzles.values import Deduction, Puzzle
from knightstour.runtime.clock import Clock, report
from knightstour.write.layouts import cells, playable_layout

MAX_PLAYABLE_CELLS = 1_024  # On a larger board the numbers are too small to read.

_FIRST_MODULE = "offline/main.js"
_STYLES = ("page", "controls", "reports", "board")
_IMPORT = re.compile(r'(?<= from ")\.[^"]+(?=";)')


def playable_html(
    puzzles: Sequence[Puzzle],
    title: str | None = None,
    rules: str | None = None,
    sections: Sequence[str] = (),
) -> str:
    """The text of the file. `rules` replaces the puzzles' own, and `sections` has a name for each."""
    if not puzzles:
        raise InputError("there is no puzzle to put in the file")
    described = []
    for done, puzzle in enumerate(puzzles):
        report("working out the hints", done / len(puzzles))
        described.append(_described(puzzle, rules) | {"section": sections[done] if sections else ""})
    if title is None:
        title = f"{puzzles[0].piece.tour_name.capitalize()} {'puzzles' if len(puzzles) > 1 else 'puzzle'}"
    modules = {name: _data_address("text/javascript", text) for name, text in _modules().items()}
    return Template(_static("offline/page.template")).substitute(
        title=html.escape(title),
        icon=_data_address("image/svg+xml", _static("icon.svg")),
        styles="\n".join(_static(f"styles/{name}.css") for name in _STYLES),
        puzzles=_script_json(described),
        modules=_script_json({"imports": modules}),
    )


def check_playable(board: Board) -> None:
    """Fail now, not after a search, if a puzzle on this board cannot be played in a browser."""
    if not board.drawable:
        raise InputError("a graph has no board to play on, so it cannot be saved as .html")
    if math.prod(board.shape) > MAX_PLAYABLE_CELLS:
        raise LimitError(
            f"the {board} is past the limit of {MAX_PLAYABLE_CELLS:,} squares for a playable file"
        )


def deduction_json(deduction: Deduction, board: Board) -> dict[str, Any]:
    findings = [
        {"text": one.text, "supposed": one.supposed}
        | {"cells": cells(one.squares, board), "evidence": cells(one.evidence, board)}
        for one in deduction.findings
    ]
    placing = {"step": deduction.step, "cell": cells([deduction.square], board)[0], "text": deduction.text}
    return placing | {"evidence": cells(deduction.evidence, board), "findings": findings}


def _described(puzzle: Puzzle, rules: str | None) -> dict[str, Any]:
    from knightstour.puzzles.grading import grade

    board = puzzle.board
    check_playable(board)
    question = {"layout": playable_layout(puzzle.request), "closed": puzzle.closed}
    return question | {
        "key": hashlib.sha256(json.dumps(question).encode()).hexdigest(),  # Names the saved progress.
        "difficulty": puzzle.difficulty,
        "rules": puzzle.rules if rules is None else rules,
        "solution": cells(puzzle.solution.path(), board),
        "deductions": [deduction_json(step, board) for step in grade(puzzle.request, Clock()).deductions],
    }


def _modules() -> dict[str, str]:
    """The first module and all that it needs, by their paths."""
    found: dict[str, str] = {}

    def add(name: str) -> str:
        if name not in found:
            found[name] = ""  # Taken, in case the imports go round in a circle.
            folder = posixpath.dirname(name)
            found[name] = _IMPORT.sub(
                lambda path: add(posixpath.normpath(posixpath.join(folder, path[0]))), _static(name)
            )
        return name

    add(_FIRST_MODULE)
    return found


def _static(name: str) -> str:
    return (files("knightstour") / "web" / "static" / name).read_text(encoding="utf-8")


def _data_address(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"


def _script_json(value: object) -> str:
    """JSON in which no text can end the script element around it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
