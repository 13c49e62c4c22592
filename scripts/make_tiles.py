"""Write the tile table, using the general solver: python scripts/make_tiles.py

It tries every start on boards large enough to have arms on all sides, and adds a root wherever the
table so far has none that fits.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from knightstour.model.board import Board
from knightstour.model.graph import move_graph
from knightstour.model.piece import KNIGHT, PIECES, Piece
from knightstour.model.request import Request
from knightstour.outcome.errors import NoTour
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.solving.general import solve_on_graph
from knightstour.solving.tiles.building import (
    TILE_PIECES,
    arm_length,
    find_design,
    root_choices,
    started_design,
)
from knightstour.solving.tiles.growing import Grower, NoFit
from knightstour.solving.tiles.route import Bands
from knightstour.solving.tiles.table import Table, table_line
from knightstour.theory.rectangles import refute_rectangle

DESTINATION = Path(__file__).parent.parent / "src/knightstour/solving/tiles/tiles.txt"
ARM_VARIANTS = 3
TRIES = 200
RNG = np.random.default_rng(1)


def random_paths(board: Board, piece: Piece, closed: bool = False) -> Iterator[Ints]:
    graph = move_graph(board, piece, reach=2)
    try:
        for _ in range(TRIES):
            yield solve_on_graph(Request(board, piece, closed), graph, Clock(), RNG).path()
    except NoTour:
        return


def arm_candidates(piece: Piece, shape: tuple[int, int]) -> Iterator[list[Ints]]:
    """Paths whose ends can replace a move at the top right corner of the tile to the left."""
    if piece == KNIGHT and shape[0] == 4:
        rows, columns = np.indices(shape)
        half = (rows % 3 == 0) == ((rows + columns) % 2 == 1)
        board = Board(shape, holes=~half, clues={1: (2, 0), 12: (3, 0)})
        yield from ([path, (3, 0) + path * (-1, 1)] for path in random_paths(board, piece))
    else:
        first, last = ((2, 0), (1, 0)) if piece == KNIGHT else ((0, 0), (1, 0))
        yield from (
            [path] for path in random_paths(Board(shape, clues={1: first, shape[0] * shape[1]: last}), piece)
        )


def grows(piece: Piece, tile: list[Ints], shape: tuple[int, int], teeth: list[list[Ints]]) -> bool:
    """Whether, as a part of the spine, the tile takes a copy of itself below and teeth on both sides."""
    thickness, unit = shape
    margin = unit if thickness >= 5 else 0
    bands = (Bands(2 * unit, 0, unit, unit), Bands(thickness + 2 * margin, margin, margin + thickness, unit))
    root = np.concatenate(tile)[:, ::-1] + (0, margin)
    try:
        Grower(piece, bands, ([tile], [tile]), teeth or [tile])._add_arms(root, {}, 0, [tile], margin)
    except NoFit:
        return False
    return True


def arm_lines(piece: Piece) -> Iterator[str]:
    teeth: list[list[Ints]] = []
    for thickness in sorted(range(3 if piece == KNIGHT else 2, 17), key=lambda t: t != 6):
        shape = (thickness, arm_length(piece, thickness))
        good = (tile for tile in arm_candidates(piece, shape) if grows(piece, tile, shape, teeth))
        tiles = list(itertools.islice(good, ARM_VARIANTS))
        teeth = teeth or tiles
        yield from dict.fromkeys(table_line(piece.name, "arm", shape, tile) for tile in tiles)


def requests(piece: Piece) -> Iterator[Request]:
    """Boards of each remainder, with the start in the middle first, where the root needs most arms."""
    sides = [*range(2, 11), *range(17, 23)]
    shapes = [*itertools.combinations_with_replacement(sides, 2), *itertools.product((3, 4), range(11, 42))]
    shapes += itertools.product(range(2, 11), range(11, 17))
    for shape in sorted(set(shapes), key=lambda shape: (-min(shape), -max(shape))):
        starts = itertools.product(*(range((side + 1) // 2 - 1, -1, -1) for side in shape))
        for start, closed in itertools.product(starts, (True, False)):
            request = Request(Board(shape, clues={1: start}), piece, closed)
            try:
                refute_rectangle(request)
            except NoTour:
                continue
            yield request


def root_line(request: Request, table: Table) -> str:
    for grower, start in root_choices(request, table, None):
        shape = tuple(bands.last - bands.first for bands in grower.bands)
        for closed in (True,) if request.closed else (True, False):
            for root in random_paths(Board(shape, clues={1: start}), request.piece, closed):
                design = started_design(grower, root, closed, start)
                if design and design.fits():
                    return table_line(request.piece.name, "closed" if closed else "open", shape, [root])
    raise SystemExit(f"no root for a {request}")


def main() -> None:
    lines = [line for piece in (KNIGHT, PIECES["wazir"]) for line in arm_lines(piece)]
    table = Table(lines)
    for name in dict.fromkeys(root for root, _ in TILE_PIECES.values()):
        for request in requests(PIECES[name]):
            if find_design(request, table) is None:
                lines.append(root_line(request, table))
                table.add(lines[-1])
        print(f"{name}: {len(lines)} tiles so far")
    DESTINATION.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
