"""What is asked of a magic tour, and which tours count as the same."""

from collections.abc import Iterator

import numpy as np

from knightstour.check.measures import line_sums, step_grid
from knightstour.model.graph import MoveGraph
from knightstour.model.piece import KNIGHT
from knightstour.model.request import Request
from knightstour.reduce.symmetries import symmetries
from knightstour.runtime.arrays import Ints

MAX_MAGIC_TOURS = 10_000
AXES = {"rows": (0,), "columns": (1,), "both": (0, 1)}


class MagicProblem:
    """A *class* is a tour with its reverse, and their images under the board's turns and reflections."""

    def __init__(self, request: Request, graph: MoveGraph, lines: str, full: bool) -> None:
        self.request, self.graph, self.closed = request, graph, request.closed
        self.which, self.full = lines, full
        is_8x8 = request.board.is_rectangle and request.board.shape == (8, 8)
        self.is_chessboard = is_8x8 and request.piece == KNIGHT and lines == "both"
        self._squares = graph.squares(np.arange(len(graph)))
        self._moves = np.zeros((len(graph), len(graph)), bool)
        self._moves[graph.sources, graph.targets] = True
        images = [symmetry.image for symmetry in symmetries(graph.undirected())]
        self.symmetries = np.array([image for image in images if lines == "both" or self._keeps_lines(image)])
        # Holes can leave lines of unequal lengths, and then the reverse of a magic tour is not magic.
        self.reversible = all(
            np.array_equal(2 * sums, (len(graph) + 1) * np.bincount(line, minlength=len(sums)))
            for line, sums in self.lines()
        )

    def _images(self, path: Ints) -> Ints:
        ways = [path, path[::-1]] if self.reversible else [path]
        return np.concatenate([self.symmetries[:, way] for way in ways])

    def _keeps_lines(self, image: Ints) -> bool:
        line = self._squares[:, AXES[self.which][0]]
        return bool(np.array_equal(line[:, None] == line, line[image, None] == line[image]))

    def __str__(self) -> str:
        kind = "fully magic" if self.full else "semi-magic"
        return f"{kind} {self.request}" if self.which == "both" else f"{self.request} with magic {self.which}"

    def lines(self) -> Iterator[tuple[Ints, Ints]]:
        """For each direction: the line that each square is on, and each line's sum."""
        shape, total = self.graph.number.shape, len(self.graph) * (len(self.graph) + 1) // 2
        for axis in AXES[self.which]:
            yield self._squares[:, axis], np.full(shape[axis], total // shape[axis])
        if self.full:  # All that is off a diagonal counts as one more line.
            row, column = self._squares.T
            for on in (row == column, row + column == shape[0] - 1):
                yield on.astype(int), np.array([total - total // shape[0], total // shape[0]])

    def numberings(self, path: Ints) -> list[tuple[int, ...]]:
        """In order, the paths of a found path's class that answer the request. There may be none."""
        sums = line_sums(step_grid(self.request.board, self._squares[path]))
        if sums.equal not in (self.which, "both"):
            raise AssertionError(f"a search gave a {self.request} that is not magic. Please report this.")
        if (self.full and sums.magic != "full") or (self.closed and len(path) < 3):
            return []
        images = self._images(path)
        legal = self._moves[images, np.roll(images, -1, axis=1)][:, : None if self.closed else -1]
        return sorted(set(map(tuple, images[legal.all(axis=1)].tolist())))

    def is_least(self, path: Ints) -> bool:
        """Whether it comes first of the paths in its class that have the same step on square 0."""
        images = self._images(path)
        return bool(path.tolist() == min(images[images[:, path.argmin()] == 0].tolist()))
