"""The saved tours of a shape's parts. Each is checked again."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from knightstour.check.tours import checked_part
from knightstour.model.board import Board
from knightstour.model.parts import TourSet
from knightstour.model.piece import Piece
from knightstour.outcome.errors import InputError
from knightstour.read.limits import require_cells
from knightstour.read.source import Source
from knightstour.write.saved_parts import FORMAT, VERSION


def read_parts(source: Source) -> TourSet | None:
    """None if the source holds something else."""
    if not (source.mentions(f'"{FORMAT}"') and source.text.lstrip().startswith("{")):
        return None
    try:
        fields = json.loads(source.text)
        if fields["version"] != VERSION:
            raise InputError("these saved tours come from a newer knightstour: upgrade to read them")
        return _tour_set(fields)
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
        raise InputError("the file of saved tours is damaged") from None


def _tour_set(fields: dict[str, Any]) -> TourSet:
    whole, piece = Board(fields["shape"], topology=fields["topology"]), Piece.parse(fields["piece"])
    require_cells(whole.shape)
    taken = np.zeros(whole.shape, bool)

    def take(squares: Any) -> Any:
        indices = np.array(squares, np.int64).reshape(-1, len(whole.shape))
        cells = np.ravel_multi_index(tuple(indices.T), whole.shape)
        if taken.flat[cells].any():
            raise ValueError("two parts share a square")
        taken.flat[cells] = True
        return indices

    take(fields["dropped"])
    tours = []
    for part in fields["tours"]:
        try:
            tours.append(checked_part(whole, piece, bool(part["closed"]), take(part["path"])))
        except AssertionError:
            raise InputError(f"the file is damaged: part {len(tours) + 1} is not a tour") from None
    return TourSet(whole.replace(holes=~taken), piece, tuple(tours))
