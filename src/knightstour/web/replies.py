"""An answer to a request, and the frames in which requests and answers pass to and from a worker."""

import json
from typing import NamedTuple

PROGRESS = 102  # The code of a worker's frame that is not yet the answer.


class Reply(NamedTuple):
    code: int
    body: bytes


def json_reply(fields: object, code: int = 200) -> Reply:
    return Reply(code, json.dumps(fields, separators=(",", ":")).encode())


def refusal(code: int, kind: str, text: str) -> Reply:
    """An error, in the shape that the command's `--json` gives it."""
    return json_reply({"status": "error", "reason": {"kind": kind, "text": text}}, code)


def undecided(kind: str, text: str) -> Reply:
    return json_reply({"status": "undecided", "reason": {"kind": kind, "text": text}})


def frame(label: object, body: bytes) -> bytes:
    """A line with the label and the body's length, then the body."""
    return f"{label} {len(body)}\n".encode() + body
