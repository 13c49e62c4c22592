"""How much input is read. Each check is quick, and comes before the work that it guards."""

import math

import numpy as np

from knightstour.model.limits import MAX_GRAPH_SQUARES
from knightstour.model.squares import Shape, shape_name
from knightstour.outcome.errors import LimitError

MAX_FILE_BYTES = 64 * 2**20
MAX_LINES = 1_200_000
MAX_WORDS = 9_000_000  # Two coordinates for each square of the largest board, and some to spare.
MAX_NESTING = 32
MAX_CELLS = MAX_GRAPH_SQUARES
SAMPLE = 20_000  # Characters at the top of a text, which are enough to show how it is written.


def require_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"the input is past the limit of {MAX_FILE_BYTES // 2**20} MiB")


def require_cells(shape: Shape) -> None:
    if math.prod(map(int, shape)) > MAX_CELLS:
        raise LimitError(f"the input spans {shape_name(shape)} cells, and the limit is {MAX_CELLS:,}")


def require_short_text(text: str) -> None:
    """Check, at the speed of NumPy, what would make the readers slow or deep."""
    if text.count("\n") > MAX_LINES:
        raise LimitError(f"the input is past the limit of {MAX_LINES:,} lines")
    codes = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
    kinds = np.full(256, 0, np.int8)
    kinds[list(b"[({")], kinds[list(b"])}")] = 1, -1
    brackets = kinds[codes]
    brackets = brackets[brackets != 0]
    if len(brackets) > 2 * MAX_WORDS or np.cumsum(brackets, dtype=np.int32).max(initial=0) > MAX_NESTING:
        raise LimitError(f"the input's brackets are nested too deeply: the limit is {MAX_NESTING} levels")
    if len(codes) > MAX_WORDS:
        in_word = np.ones(256, bool)
        in_word[list(b" \t\n,;|[](){}-")] = False
        letters = in_word[codes]
        words = int(np.count_nonzero(letters[1:] & ~letters[:-1]))
        if max(words, *map(text.count, ",;|\t")) > MAX_WORDS:
            raise LimitError(f"the input is past the limit of {MAX_WORDS:,} numbers and words")
