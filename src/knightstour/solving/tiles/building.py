"""Choose the bands and the root, build the route, and check it."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from knightstour.check.legality import closes
from knightstour.check.tours import checked_tour
from knightstour.model.board import Board
from knightstour.model.piece import KNIGHT, PIECES, Piece
from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError
from knightstour.runtime.arrays import Ints
from knightstour.solving.tiles.growing import Grower, NoFit
from knightstour.solving.tiles.route import Bands, TiledRoute
from knightstour.solving.tiles.table import Table, Tile, stored_table

_MAX_ROOT_SQUARES = 256
_CHECKED_BANDS = 3  # Beyond this many, an arm only repeats its seams.
_SHUFFLES = 12

# Whose tiles each piece uses, for the root and for the arms. Rook and king both include the wazir.
TILE_PIECES = {
    KNIGHT: ("knight", "knight"),
    PIECES["wazir"]: ("wazir", "wazir"),
    PIECES["rook"]: ("rook", "wazir"),
    PIECES["king"]: ("king", "wazir"),
    PIECES["queen"]: ("king", "wazir"),
}


@dataclass(frozen=True)
class Design:
    """A root, at its place within its own tile, and the means to grow it."""

    grower: Grower
    root: Ints
    closed: bool

    def route(self) -> TiledRoute:
        bands = self.grower.bands
        corner = (bands[0].first, bands[1].first)
        return TiledRoute(self.grower.from_root(self.root + corner, self.closed), bands)

    def fits(self) -> bool:
        try:
            self.route()
        except NoFit:
            return False
        return True


def tiled_tour(request: Request, seed: int | None = None) -> Tour | None:
    """A lazy tour of a rectangle from its start, or None if the tiles do not cover the case."""
    design = find_design(request, stored_table(), seed)
    if design is None:
        return None
    _check_in_small(request, design)
    board, piece, route = request.board, request.piece, design.route()
    first, last = route.squares_at(np.array([0, board.size - 1]))[:, None]
    tour = Tour(board, piece, route, "blocks", bool(closes(board, piece, first, last)[0]))
    if request.start not in (None, tour[0]):
        raise AssertionError(f"the tiles missed the start of a {request}")
    return tour


def _check_in_small(request: Request, design: Design) -> None:
    """Put the same design, with its arms cut short, through the checker: it has every tile and seam."""

    def shortened(bands: Bands) -> Bands:
        before, after = (min(bands.count(way), _CHECKED_BANDS) * bands.unit for way in (-1, 1))
        width = bands.last - bands.first
        return Bands(before + width + after, before, before + width, bands.unit)

    rows, columns = map(shortened, design.grower.bands)
    route = replace(design, grower=replace(design.grower, bands=(rows, columns))).route()
    small = Request(Board((rows.length, columns.length)), request.piece, request.closed)
    checked_tour(small, route.squares_at(np.arange(route.formula.size)), "blocks")


def find_design(request: Request, table: Table, seed: int | None = None) -> Design | None:
    if request.piece not in TILE_PIECES:
        return None
    rng = None if seed is None else random.Random(seed)
    for grower, start in root_choices(request, table, rng):
        shape = [bands.last - bands.first for bands in grower.bands]
        for closed in (True,) if request.closed else (True, False):
            roots = list(table.roots(TILE_PIECES[request.piece][0], "closed" if closed else "open", *shape))
            for root in rng.sample(roots, len(roots)) if rng else roots:
                design = started_design(grower, root, closed, start)
                if design and design.fits():
                    return _shuffled(design, rng) if rng else design
    return None


def started_design(grower: Grower, root: Ints, closed: bool, start: Square) -> Design | None:
    place = int((root == start).all(axis=1).argmax())
    return Design(grower, np.roll(root, -place, axis=0), closed) if closed or place == 0 else None


def root_choices(
    request: Request, table: Table, rng: random.Random | None
) -> Iterator[tuple[Grower, Square]]:
    """The ways to lay a root over the start, smallest first, each with the start's place in the root."""
    shape = request.board.shape
    start = request.start or (shape[0] - 1, 0)
    unit = arm_length(request.piece, min(shape))

    def arm_tiles(thickness: int) -> list[Tile]:
        tiles = table.tiles(TILE_PIECES[request.piece][1], "arm", thickness, unit)
        return rng.sample(tiles, len(tiles)) if rng else tiles

    def area(pair: tuple[Bands, ...]) -> int:
        return (pair[0].last - pair[0].first) * (pair[1].last - pair[1].first)

    cuts = (_cuts(side, index, unit) for side, index in zip(shape, start, strict=True))
    for rows, columns in sorted(itertools.product(*cuts), key=area):
        if area((rows, columns)) <= _MAX_ROOT_SQUARES:
            arms = (arm_tiles(columns.last - columns.first), arm_tiles(rows.last - rows.first))
            grower = Grower(PIECES[TILE_PIECES[request.piece][1]], (rows, columns), arms, arm_tiles(unit))
            yield grower, (start[0] - rows.first, start[1] - columns.first)


def arm_length(piece: Piece, thickness: int) -> int:
    return 8 if piece == KNIGHT and thickness == 3 else 6  # No shorter tile on three rows repeats.


def _cuts(length: int, index: int, unit: int) -> Iterator[Bands]:
    """Root bands that hold the index and leave whole units on both sides."""
    narrowest = length if length < 5 else 5 + (length - 5) % unit
    for width in range(narrowest, min(length, narrowest + 3 * unit) + 1, unit):
        for first in range(index // unit * unit, max(-1, index - width), -unit):
            if first + width <= length:
                yield Bands(length, first, first + width, unit)


def _shuffled(design: Design, rng: random.Random) -> Design:
    """Vary the root by rotations: join its last square to an earlier one, and reverse what lay between."""
    moves = set(design.grower.piece.vectors(2))
    path = [tuple(square) for square in design.root.tolist()]

    def joins(one: Square, other: Square) -> bool:
        return (one[0] - other[0], one[1] - other[1]) in moves

    varied = []
    for _ in range(_SHUFFLES * len(path)):
        pivots = [place for place, square in enumerate(path[:-2]) if joins(square, path[-1])]
        if pivots:
            place = rng.choice(pivots) + 1
            path[place:] = reversed(path[place:])
        if not design.closed or joins(path[0], path[-1]):
            varied.append(path.copy())
    designs = (replace(design, root=np.array(root)) for root in reversed(varied[-_SHUFFLES:]))
    return next((other for other in designs if other.fits()), design)


def no_blocks(request: Request) -> InputError:
    return InputError(
        f"the blocks method cannot build a {request}: it tours plain rectangles with the knight, king, "
        "queen, rook or wazir, from any start but with no other rule. Use the method auto"
    )
