"""The saved tours of a shape's parts. Each is checked again."""

from __future__ import annotations

import json

import numpy as np

from knightstour.check.tours import checked_part
from knightstour.model.parts import TourSet
from knightstour.model.piece import Piece
from knightstour.read.saved.objects import require_version, saved_board, saved_squares
from knightstour.read.source import Source, blamed_on
from knightstour.write.saved_parts import FORMAT, VERSION


def read_parts(source: Source) -> TourSet | None:
    """None if the source holds something else."""
    if not (source.mentions(f'"{FORMAT}"') and source.text.lstrip().startswith("{")):
        return None
    with blamed_on("the file of saved tours"):
        fields = json.loads(source.text)
        require_version(fields["version"], VERSION, "the file of saved tours")
        board, piece = saved_board(fields), Piece.parse(fields["piece"])
        whole, taken, tours = board.replace(holes=None), ~board.mask(), []  # So far, the dropped squares.
        for part in fields["tours"]:
            path = saved_squares(part, "path", whole)
            cells = np.ravel_multi_index(tuple(path.T), whole.shape)
            if taken.flat[cells].any():
                raise ValueError("two parts share a square")
            taken.flat[cells] = True
            try:
                tours.append(checked_part(whole, piece, bool(part["closed"]), path))
            except AssertionError:
                raise ValueError(f"part {len(tours) + 1} is not a tour") from None
    return TourSet(whole.replace(holes=~taken), piece, tuple(tours))
