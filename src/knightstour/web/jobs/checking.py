"""The job of Check: the verdict on pasted text."""

from knightstour.api.checking import verify_text
from knightstour.model.board import Board, parse_shape
from knightstour.model.errors import InputError, quoted
from knightstour.web.fields import Fields, is_showable
from knightstour.web.views import Json, view


def verify_job(fields: Fields) -> Json:
    size = fields.text("board")
    if (shape := parse_shape(size)) is None and size:
        raise InputError(f"cannot read {quoted(size)} as a board size: write it like 8, 5x6 or 4x4x4")
    verdict = verify_text(
        fields.text("text"),
        board=Board(shape) if shape else None,
        piece=fields.text("piece") or None,
        topology=fields.text("topology") or None,
        closed=fields.flag("closed"),
        layout=fields.text("layout") or None,
    )
    answer: Json = {"status": "found", "verdict": verdict.as_json(), "text": str(verdict).split(": ", 1)[1]}
    return answer | view(verdict.figure()) if is_showable(verdict.shape) else answer
