"""The .json file of several tours on one board, which `draw` reads back to give them another look."""

from __future__ import annotations

import json
import math
from typing import IO, Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.errors import InputError, LimitError
from knightstour.model.limits import MAX_GRAPH_SQUARES, require_memory
from knightstour.model.parts import TourSet
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.tour import checked_tour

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


def is_saved_parts(data: bytes) -> bool:
    return data.lstrip().startswith(b"{") and f'"{FORMAT}"'.encode() in data


def read_parts(data: bytes) -> TourSet:
    """Every tour is checked again."""
    try:
        fields = json.loads(data)
        if fields["version"] != VERSION:
            raise InputError("these saved tours come from a newer knightstour: upgrade to read them")
        return _tour_set(fields)
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
        raise InputError("the file of saved tours is damaged") from None


def _tour_set(fields: dict[str, Any]) -> TourSet:
    whole, piece = Board(fields["shape"], topology=fields["topology"]), Piece.parse(fields["piece"])
    cells = math.prod(whole.shape)
    if cells > MAX_GRAPH_SQUARES:
        raise LimitError(f"saved tours of parts have at most {MAX_GRAPH_SQUARES:,} squares")
    require_memory(cells * len(fields["tours"]), "the boards of the parts")
    taken = np.zeros(whole.shape, bool)

    def take(squares: Any) -> Any:
        own = np.zeros(whole.shape, bool)
        indices = np.array(squares, np.int64).reshape(-1, len(whole.shape))
        own.flat[np.ravel_multi_index(tuple(indices.T), whole.shape)] = True
        if (own & taken).any():
            raise ValueError("two parts share a square")
        taken[own] = True
        return own

    take(fields["dropped"])
    tours = []
    for part in fields["tours"]:
        request = Request(whole.replace(holes=~take(part["path"])), piece, bool(part["closed"]))
        try:
            tours.append(checked_tour(request, np.array(part["path"], np.int64), "verified"))
        except AssertionError:
            raise InputError(f"the file is damaged: part {len(tours) + 1} is not a tour") from None
    return TourSet(whole.replace(holes=~taken), piece, tuple(tours))
