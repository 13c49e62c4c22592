"""An answer to a request, and the frames in which requests and answers pass to and from a worker."""

import json
from typing import NamedTuple

from knightstour.api.outcomes import EXIT_BAD_INPUT, Ending, failure
from knightstour.outcome.errors import Undecided
from knightstour.outcome.reason import Reason

PROGRESS = 102  # The code of a worker's frame that is not yet the answer.


class Reply(NamedTuple):
    code: int
    body: bytes


def json_reply(fields: object, code: int = 200) -> Reply:
    return Reply(code, json.dumps(fields, separators=(",", ":")).encode())


def failure_reply(failed: Ending, code: int = 200) -> Reply:
    """As the command's `--json` gives it, but with no squares: the page gets those in a scene."""
    fields = failed.as_json()
    del fields["reason"]["squares"]
    return json_reply(fields, code)


def refusal(code: int, kind: str, text: str) -> Reply:
    return failure_reply(Ending("error", EXIT_BAD_INPUT, Reason(kind, text)), code)


def undecided(kind: str, text: str) -> Reply:
    return failure_reply(failure(Undecided(text, kind)))


def frame(label: object, body: bytes) -> bytes:
    """A line with the label and the body's length, then the body."""
    return f"{label} {len(body)}\n".encode() + body
