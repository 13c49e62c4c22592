"""The job of Check: the verdict on pasted text, or on a file that is not text."""

from typing import Any

from knightstour.api.checking import Verdict, make_examiner, verify_text
from knightstour.model.board import Board, parse_shape
from knightstour.outcome.errors import InputError, quoted
from knightstour.web.fields import Fields, is_showable
from knightstour.web.views import Json, view
from knightstour.web.wording import as_control
from knightstour.write.layouts import cells


def verify_job(fields: Fields) -> Json:
    size = fields.text("board")
    if (shape := parse_shape(size)) is None and size:
        raise InputError(f"cannot read {quoted(size)} as a board size: write it like 8, 5x6 or 4x4x4")
    options: dict[str, Any] = {
        name: fields.text(name) or None for name in ("piece", "topology", "layout", "hole")
    }
    options |= {
        "board": Board(shape) if shape else None,
        "closed": fields.flag("closed"),
        "count_from": fields.number("count_from"),
        "labels": fields.flag("labels") if "labels" in fields else None,
    }
    verdict = (
        make_examiner(**options).check(fields.data("file"))
        if "file" in fields
        else verify_text(fields.text("text"), **options)
    )
    verdict = verdict.worded(as_control)
    answer: Json = {
        "status": "found",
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


def _framed(verdict: Verdict) -> int | None:
    """The cell of the first mistake. Stopping short is no square's fault."""
    if verdict.valid or (fault := verdict.errors[0]).kind == "unvisited":
        return None
    square = fault.square
    if square is None or not all(
        0 <= index < side for index, side in zip(square, verdict.shape, strict=True)
    ):
        return None
    return int(cells([square], verdict.board)[0])
