"""Model objects as the page draws them: a *layout* is a board, and a *scene* is what lies on it."""

import base64
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from knightstour.check import measures
from knightstour.drawing.figure import Figure
from knightstour.model.tour import Tour
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import NoTour, one_of
from knightstour.outcome.words import counted
from knightstour.web.choices import LAYOUTS
from knightstour.web.fields import Fields, is_showable
from knightstour.write.layouts import cells, layout

_latest: dict[str, Any] = {}
Json = dict[str, Any]
_CONTROLS = {
    "board": "Size",
    "size": "Size",
    "piece": "Piece",
    "topology": "Surface",
    "closed": "Closed",
    "symmetry": "Symmetry",
    "method": "Method",
    "difficulty": "Difficulty",
    "layout": "Written as",
    "hole": "Holes",
    "count_from": "Counted from",
    "labels": "Labels",
}


def view(figure: Figure) -> Json:
    board = figure.board
    corners = [
        ((top, left), (top + rows - 1, left + columns - 1)) for top, left, rows, columns in figure.blocks
    ]
    scene = {
        "path": cells(() if figure.path is None else figure.path, board),
        "steps": None if figure.steps is None else figure.step_numbers().tolist(),
        "closed": bool(figure.closed),
        "marked": cells(figure.marked, board),
        "wrongSteps": [int(step) for step in figure.wrong_steps],
        "blocks": cells(corners, board),
        "sums": measures.line_sums(figure.grid()).as_json() if figure.line_sums else None,
    }
    return {"layout": layout(board, figure.piece), "scene": scene}


def witness(proof: NoTour) -> Json:
    """The squares of the reason, marked on the board if that is small enough to show."""
    request = proof.request
    if not (request and is_showable(request.board.shape)):
        return {}
    return view(Figure(request.board, request.piece, marked=proof.reason.squares))


def tour_view(tour: Tour) -> Json:
    """A tour with a few words, and its measures where they apply."""
    board, path = tour.board, tour.path()
    angles = measures.angles(board, path, tour.closed)
    scores = {
        "turns": angles and sum(angles.values()) - angles["straight"],
        "crossings": measures.crossings(board, path, tour.closed),
    }
    return {
        "status": "found",
        "text": f"All {counted(len(tour), 'square')}, from {board.name(tour[0])} to {board.name(tour[-1])}",
        "measures": {name: score for name, score in scores.items() if score is not None},
    } | view(Figure(board, tour.piece, path, tour.closed))


def file_view(thing: Any, fields: Fields, *formats: str) -> Json:
    """The file that `save` would write, in that one of the formats which the page asks for."""
    from knightstour.api.output import render

    content = render(thing, one_of(fields.text("format"), "format", formats))
    return {"status": "found", "file": base64.b64encode(content).decode()}


def as_control(advice: Advice) -> str | None:
    """The page's control for the option, or None, which leaves the advice out."""
    if (label := _CONTROLS.get(advice.option)) is None:
        return None
    if advice.value is None:
        return f"“{label}”"
    value = ("yes" if advice.value else "no") if isinstance(advice.value, bool) else advice.value
    return f"“{label}: {LAYOUTS[str(value)] if advice.option == 'layout' else value}”"


@contextmanager
def previews() -> Iterator[Callable[[dict[str, Any]], None]]:
    """Gives the block a function that sets what it has found so far, which goes out with its progress."""
    try:
        yield lambda answer: _latest.update(preview=answer)
    finally:
        _latest.clear()


def latest_preview() -> dict[str, Any]:
    return _latest
