"""Names that have moved to `source.py` and `limits.py`."""

from knightstour.read.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_LINES, MAX_WORDS, require_cells
from knightstour.read.source import Source, read_bytes, simplified

__all__ = ["MAX_CELLS", "MAX_FILE_BYTES", "MAX_LINES", "MAX_WORDS", "read_bytes", "require_cells", "simplified"]


def decode(data: bytes | str) -> str:
    return Source(data).text
