"""The stored tiles. scripts/make_tiles.py writes them, one a line: piece, kind, shape, then the paths.

A path is its squares' indices in reading order, two hex digits each. A root ("open" or "closed") is one
path. An "arm" grows to the right, and has one path, or two on four rows, where no one path can return.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import numpy as np

from knightstour.runtime.arrays import Ints

Tile = list[Ints]


class Table:
    def __init__(self, lines: list[str]) -> None:
        self.lines: dict[tuple[str, str, int, int], list[list[str]]] = defaultdict(list)
        for line in lines:
            self.add(line)

    def add(self, line: str) -> None:
        piece, kind, height, width, *paths = line.split()
        self.lines[piece, kind, int(height), int(width)].append(paths)

    def tiles(self, piece: str, kind: str, height: int, width: int) -> list[Tile]:
        return [
            [np.column_stack(np.divmod([*bytes.fromhex(path)], np.int64(width))) for path in paths]
            for paths in self.lines.get((piece, kind, height, width), [])
        ]

    def roots(self, piece: str, kind: str, height: int, width: int) -> Iterator[Ints]:
        """Every root of that shape, in every position and both directions."""
        paths = [path for (path,) in self.tiles(piece, kind, height, width)]
        paths += [path[:, ::-1] for (path,) in self.tiles(piece, kind, width, height)]
        for path in paths:
            for flips in ((0, 0), (0, 1), (1, 0), (1, 1)):
                flipped = np.where(flips, (height - 1, width - 1) - path, path)
                yield from (flipped, flipped[::-1])


def table_line(piece: str, kind: str, shape: tuple[int, ...], tile: Tile) -> str:
    paths = (bytes((path @ (shape[1], 1)).tolist()).hex() for path in tile)
    return f"{piece} {kind} {shape[0]} {shape[1]} {' '.join(paths)}"


@cache
def stored_table() -> Table:
    return Table(files(__package__).joinpath("tiles.txt").read_text().splitlines())
