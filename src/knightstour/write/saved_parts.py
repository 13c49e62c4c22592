"""The .json file of several tours on one board, which `draw` reads back to give them another look."""

from __future__ import annotations

import json
from typing import IO

from knightstour.model.parts import TourSet

FORMAT = "knightstour-parts"
VERSION = 1


def write_parts(tours: TourSet, stream: IO[bytes]) -> None:
    """The board is not written: it is the squares of the paths, and those that were dropped."""
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "shape": tours.board.shape,
        "topology": tours.board.topology,
        "piece": tours.piece.name,
        "dropped": tours.dropped,
        "tours": [{"closed": tour.closed, "path": tour.path().tolist()} for tour in tours],
    }
    stream.write(json.dumps(fields).encode() + b"\n")
