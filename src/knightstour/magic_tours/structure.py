"""How a numbered grid is built from its quadrants, as Beverley's tour is.

Write each step as 4q + r, with r from 1 to 4. The four steps that share a q are a *quarte* when they lie in
one 4x4 block, on four rows and four columns. A block filled by quartes has a Latin square of q.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knightstour.runtime.arrays import Ints

NAMES = ("top left", "top right", "bottom left", "bottom right")


@dataclass(frozen=True)
class Quadrant:
    name: str
    block: tuple[int, int, int, int]  # Top, left, height, width.
    line_sum: int | None  # The sum of each of its rows and columns, if they agree.
    latin: bool  # Whether every row and column holds the same q, each once.
    remainder_sum: int | None  # The sum of r in each of its rows and columns, if they agree.


@dataclass(frozen=True)
class QuadrantStructure:
    quadrants: tuple[Quadrant, ...]

    @property
    def blocks(self) -> list[tuple[int, int, int, int]]:
        return [quadrant.block for quadrant in self.quadrants]

    def as_json(self) -> list[dict[str, Any]]:
        fields = ("name", "line_sum", "latin", "remainder_sum")
        return [{field: getattr(quadrant, field) for field in fields} for quadrant in self.quadrants]

    def __str__(self) -> str:
        sentences = []
        if magic := [quadrant for quadrant in self.quadrants if quadrant.line_sum is not None]:
            sums = [quadrant.line_sum for quadrant in magic]
            said = f"sum {sums[0]}" if len(set(sums)) == 1 else f"sums {', '.join(map(str, sums))}"
            sentences.append(f"Semi-magic by itself: {_named(magic)}, with {said}.")
        if latin := [quadrant for quadrant in self.quadrants if quadrant.latin]:
            remainders = {quadrant.remainder_sum for quadrant in latin}
            text = f"With each step as 4q + r, r from 1 to 4, the q form a Latin square in {_named(latin)}"
            if len(remainders) == 1 and None not in remainders:
                text += f", and the r sum to {remainders.pop()} along each line"
            sentences.append(f"{text}.")
        return " ".join(sentences)


def quadrant_structure(grid: Ints) -> QuadrantStructure | None:
    """The structure of a full square grid of even side, or None if no quadrant is semi-magic or Latin."""
    grid = np.asarray(grid)
    if grid.ndim != 2 or len(grid) != grid.shape[1] or len(grid) % 2 or len(grid) < 4 or grid.min() < 1:
        return None
    half = len(grid) // 2
    quadrants = []
    for name, (top, left) in zip(NAMES, [(0, 0), (0, half), (half, 0), (half, half)], strict=True):
        steps = grid[top : top + half, left : left + half]
        latin = half == 4 and _is_latin((steps - 1) // 4)
        remainders = _common_sum((steps - 1) % 4 + 1)
        quadrants.append(Quadrant(name, (top, left, half, half), _common_sum(steps), latin, remainders))
    if not any(quadrant.latin or quadrant.line_sum is not None for quadrant in quadrants):
        return None
    return QuadrantStructure(tuple(quadrants))


def _common_sum(square: Ints) -> int | None:
    sums = {*square.sum(axis=0).tolist(), *square.sum(axis=1).tolist()}
    return sums.pop() if len(sums) == 1 else None


def _is_latin(square: Ints) -> bool:
    symbols = np.unique(square)
    return len(symbols) == len(square) and bool((np.sort([*square, *square.T]) == symbols).all())


def _named(quadrants: list[Quadrant]) -> str:
    if len(quadrants) == len(NAMES):
        return "each quadrant"
    return f"the {' and '.join(quadrant.name for quadrant in quadrants)} quadrant{'s' * (len(quadrants) > 1)}"
