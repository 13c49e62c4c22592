"""Growing arms from a tile: where a detour fits, and the formula of the whole."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knightstour.model.piece import Piece
from knightstour.runtime.arrays import Ints
from knightstour.solving.tiles.route import Bands, Cells, Joined, Repeat, Term
from knightstour.solving.tiles.table import Tile

Detours = dict[int, Term]  # For a place in a path, what follows that square before the path goes on.


class NoFit(Exception):
    """The tile has no move that a detour could replace."""


@dataclass(frozen=True)
class Grower:
    """`arms[axis]` lists the tiles for the root's arms along that axis, and `teeth` the spine's."""

    piece: Piece
    bands: tuple[Bands, Bands]
    arms: tuple[list[Tile], list[Tile]]
    teeth: list[Tile]

    def from_root(self, root: Ints, closed: bool) -> Term:
        """The whole route. A closed root may also detour on the move that closes it."""
        path = np.concatenate([root, root[:1]]) if closed else root
        detours: Detours = {}
        for axis in (0, 1):
            self._add_arms(path, detours, axis, self.arms[axis], self.bands[1 - axis].first)
        return _with_detours(root, detours, 0, len(root))

    def _add_arms(self, path: Ints, detours: Detours, axis: int, tiles: list[Tile], side: int) -> None:
        """Grow both ways along the axis from a tile whose band on the other axis begins at `side`."""
        for direction in (-1, 1):
            if self.bands[axis].count(direction) == 0:
                continue
            for placed in self._placements(tiles, axis, direction, side):
                try:
                    grown = dict(self._arm(path, strand, detours, axis, direction) for strand in placed)
                except NoFit:
                    continue
                if len(grown) == len(placed):
                    detours |= grown
                    break
            else:
                raise NoFit

    def _placements(self, tiles: list[Tile], axis: int, direction: int, side: int) -> Iterator[Tile]:
        """Each tile, and its mirror image, laid beside the root's band."""
        bands = self.bands[axis]
        for tile in tiles:
            thickness = max(strand[:, 0].max() for strand in tile) + 1
            for mirrored in (False, True):
                placed = []
                for across, along in (strand.T for strand in tile):
                    across = side + (thickness - 1 - across if mirrored else across)
                    along = bands.last + along if direction > 0 else bands.first - 1 - along
                    placed.append(np.column_stack([across, along] if axis else [along, across]))
                yield placed

    def _arm(self, path: Ints, strand: Ints, taken: Detours, axis: int, direction: int) -> tuple[int, Term]:
        """Out along the arm by the first part of each copy of the strand, and back by the rest."""
        if not self._ports(path, strand, taken):
            strand = strand[::-1]
        bands = self.bands[axis]
        count, shift = bands.count(direction), direction * bands.unit
        step = np.eye(2, dtype=np.int64)[axis] * shift
        ports, turns = self._ports(path, strand, taken), self._ports(strand, strand + step, {})
        if not ports or not turns:
            raise NoFit
        detours: Detours = {turns[0]: Cells(strand)}  # A stand-in, to keep the teeth off this move.
        if axis == 0:
            self._add_arms(strand, detours, 1, self.teeth, int(strand[:, 0].min()))
        del detours[turns[0]]
        out = _with_detours(strand, detours, 0, turns[0] + 1)
        back = _with_detours(strand, detours, turns[0] + 1, len(strand))
        return ports[0], Joined(
            [Repeat(out, count, axis, shift), Repeat(back, count, axis, shift, backwards=True)]
        )

    def _ports(self, path: Ints, strand: Ints, taken: Detours) -> list[int]:
        """The places in the path after which the strand can be slipped in."""
        fits = self._moves(path[:-1] - strand[0]) & self._moves(path[1:] - strand[-1])
        return [place for place in np.flatnonzero(fits).tolist() if place not in taken]

    def _moves(self, differences: Ints) -> Ints:
        moves: Ints = (differences[:, None] == self.piece.vectors(2)).all(axis=2).any(axis=1)
        return moves


def _with_detours(path: Ints, detours: Detours, start: int, stop: int) -> Term:
    terms: list[Term] = []
    for place in sorted(place for place in detours if start <= place < stop):
        terms += [Cells(path[start : place + 1]), detours[place]]
        start = place + 1
    return Joined([*terms, Cells(path[start:stop])] if start < stop else terms)
