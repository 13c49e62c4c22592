"""The complete search on any board, in pieces: one for each *opening*, the steps on the first two squares.

Of the tours in a class it seeks only those with the least step on square 0.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from knightstour.magic_tours.lanes import word_type
from knightstour.magic_tours.narrowing import solutions
from knightstour.magic_tours.problem import MagicProblem
from knightstour.magic_tours.rules import Setting
from knightstour.outcome.errors import LimitError
from knightstour.runtime.arrays import Ints

MAX_NARROWED_SQUARES = 400


class ByOpenings:
    """One-way moves are tried both ways, so the caller must drop the paths that go against them."""

    def __init__(self, problem: MagicProblem) -> None:
        graph = problem.graph.undirected()
        if (size := len(graph)) > MAX_NARROWED_SQUARES:
            limit = f"the limit for a complete search for magic tours is {MAX_NARROWED_SQUARES}"
            raise LimitError(f"the {problem.request.board} has {size:,} squares, and {limit}")
        row, column = graph.squares(np.arange(size)).T
        group = (row + column) % 2
        alternates = size > 1 and (group[graph.sources] != group[graph.targets]).all()
        stride = 2 if alternates and problem.reversible else 1  # Only reversal lets us choose the colour.
        group = (group ^ (2 * group.sum() > size)) % stride  # The tour starts on the commoner colour.
        even, odd = (np.flatnonzero(group == number).astype(np.uint32) for number in (0, 1))

        self._needs: list[int] = []
        places, possible = [], stride == 1 or len(even) - len(odd) <= 1
        for line, sums in problem.lines():
            places.append(size + len(self._needs) + line)
            # The step on a square, counted from 1, is stride * y + group + 1.
            needs, rest = np.divmod(sums - np.bincount(line, group + 1, len(sums)).astype(int), stride)
            self._needs += needs.tolist()
            possible &= not rest.any()
        moves = graph.offsets.astype(np.uint32), graph.targets.astype(np.uint32)
        lines = np.column_stack(places).astype(np.uint32)
        delays = size * (row if row.max() > column.max() else column)  # Fill the short lines in turn.
        self._setting = Setting(*moves, (even, odd), (even, odd), lines, delays, np.zeros(0, np.int64))
        self._stride, self._steps = stride, [range(first, size, stride) for first in group.tolist()]
        self._second = next((square for square in delays.argsort(kind="stable").tolist() if square), 0)
        self._like_first, self._reversible = set(problem.symmetries[:, 0].tolist()), problem.reversible
        self._openings = list(itertools.product(self._steps[0], self._steps[self._second])) * possible

    def __len__(self) -> int:
        return len(self._openings)

    def paths(self, piece: int) -> Iterator[Ints | None]:
        size, (least, second) = len(self._steps), self._openings[piece]
        if size == 1:  # The one square has no neighbour to narrow it by.
            return iter([np.array([0])])
        words = [2 ** len(steps) - 1 for steps in self._steps]
        for square in self._like_first:
            for y, step in enumerate(self._steps[square]):
                in_images = (step, size - 1 - step) if self._reversible else (step,)
                if any(seen < least and seen in self._steps[0] for seen in in_images):
                    words[square] -= 1 << y
        words[0] &= 1 << least // self._stride
        words[self._second] &= 1 << second // self._stride
        word = word_type(max(map(len, self._steps)))
        node = [number % 256**word.itemsize for number in (*words, *self._needs, size)]
        data = bytearray().join(number.to_bytes(word.itemsize, "little") for number in node)
        return solutions(self._setting, np.frombuffer(data, word).reshape(1, -1), 1)
