"""A tour problem with the board taken away: a graph, and what is asked of the ends."""

from __future__ import annotations

from dataclasses import dataclass

from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints

Ends = tuple[Ints, Ints]  # Where a path may start, and where it may stop.


@dataclass(frozen=True)
class Problem:
    """A loop through every vertex if `closed`; else a path, from `first` and to `last` where given."""

    graph: Graph
    closed: bool = False
    first: int | None = None
    last: int | None = None
    inner: int = 0  # So many vertices, the last ones, lie on required moves and cannot be ends.
    allowed_ends: Ends | None = None

    @property
    def fixed_ends(self) -> list[int]:
        return [end for end in (self.first, self.last) if end is not None]

    @property
    def free_ends(self) -> int:
        return 0 if self.closed else 2 - len(self.fixed_ends)


@dataclass(frozen=True)
class Witness:
    """Vertices that show a problem to have no solution. `check.witnesses` says what each kind claims."""

    kind: str
    vertices: tuple[int, ...] = ()
    weights: tuple[int, ...] = ()  # For the kind `weights`, one for each vertex.

    @staticmethod
    def of(kind: str, vertices: Ints) -> Witness:
        return Witness(kind, tuple(vertices.tolist()))


EXHAUSTED = Witness("exhaustive")


class Refuted(Exception):
    """The problem has no solution."""

    def __init__(self, witness: Witness) -> None:
        super().__init__(witness)
        self.witness = witness
