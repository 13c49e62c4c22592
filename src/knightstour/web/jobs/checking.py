"""The job of Check: the verdict on pasted text, or on a file that is not text."""

from typing import Any

import knightstour as kt
from knightstour.api.attempts import gallery_tour
from knightstour.model.board import Board, parse_shape
from knightstour.outcome.errors import InputError, quoted
from knightstour.web.fields import Fields, is_showable
from knightstour.web.views import Json, as_control, view
from knightstour.write.layouts import cells

_NAMED_OPTIONS = ("piece", "topology", "layout", "hole")


def verify_job(fields: Fields) -> Json:
    size = fields.text("board")
    if (shape := parse_shape(size)) is None and size:
        raise InputError(f"cannot read {quoted(size)} as a board size: write it like 8, 5x6 or 4x4x4")
    options: dict[str, Any] = {name: fields.text(name) or None for name in _NAMED_OPTIONS}
    options["labels"] = fields.flag("labels") if "labels" in fields else None
    options |= {"closed": fields.flag("closed"), "count_from": fields.number("count_from")}
    text = fields.text("text")  # With its line end, it is never taken for the name of a file.
    source = fields.data("file") if "file" in fields else gallery_tour(text) or f"{text}\n"
    result = kt.verify(source, board=Board(shape) if shape else None, **options)
    if not isinstance(result, kt.Verdict):
        raise InputError("this is a zip, or the tours of a shape's parts: “knightstour verify” marks those")
    tours = result.tours or (result,)
    valid = [tour.valid for tour in tours]
    number = fields.number("tour") or 0
    if not 1 <= number <= len(tours):
        number = 1 if all(valid) else valid.index(False) + 1
    verdict = tours[number - 1].worded(as_control)
    answer: Json = {
        "status": "found",
        "tour": number,
        "valid": valid,
        "verdict": verdict.as_json(),
        "text": verdict.summary,
        "advice": [
            {"text": text, "option": advice.option, "value": advice.value}
            for advice in (*verdict.advice, *(other.advice for other in verdict.alternatives))
            if (text := advice.worded(as_control))
        ],
    }
    if not (verdict.board.drawable and is_showable(verdict.shape)):
        return answer
    shown = view(verdict.figure())
    shown["scene"]["mistake"] = _framed(verdict)
    return answer | shown


def _framed(verdict: kt.Verdict) -> int | None:
    """The cell of the first mistake. Stopping short is no square's fault."""
    if verdict.valid or (fault := verdict.errors[0]).kind == "unvisited":
        return None
    square = fault.square
    is_inside = square and all(0 <= at < side for at, side in zip(square, verdict.shape, strict=True))
    return int(cells([square], verdict.board)[0]) if square and is_inside else None
