"""A graph as far as it has been read, whatever its format."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knightstour.model.network import Network, require_network_size, tuple_name
from knightstour.outcome.errors import InputError, quoted
from knightstour.outcome.words import counted, listed
from knightstour.read.posed import Posed
from knightstour.runtime.arrays import Floats


@dataclass
class Draft:
    """Vertices count from 0. `format` and `notes` are phrases for the reading."""

    format: str
    names: dict[Hashable, int] = field(default_factory=dict)
    edges: list[tuple[int, int, bool]] = field(default_factory=list)  # From, to, and whether it is one-way.
    required: list[tuple[int, int]] = field(default_factory=list)
    positions: Floats | None = None
    notes: list[str] = field(default_factory=list)

    def vertex(self, name: Hashable) -> int:
        return self.names.setdefault(name, len(self.names))

    def join(self, one: Hashable, other: Hashable, one_way: bool) -> None:
        self.edges.append((self.vertex(one), self.vertex(other), one_way))

    def declare(self, vertices: int, edges: int = 0) -> None:
        """Name the vertices from 1."""
        require_network_size(vertices, edges)
        self.names = {str(number + 1): number for number in range(vertices)}

    def numbered(self, word: str, line: int) -> int:
        """A vertex that was declared."""
        if (vertex := self.names.get(word.lstrip("0"))) is None:
            raise InputError(f"line {line}: {quoted(word)} is not a vertex from 1 to {len(self.names)}")
        return vertex

    def network(self) -> Network:
        edges = np.array(self.edges, np.int64).reshape(-1, 3)
        arcs = np.concatenate([edges[:, :2], edges[edges[:, 2] == 0, 1::-1]])
        required = [((0, one), (0, other)) for one, other in self.required]
        return Network(list(self.names), arcs, self.positions, required=required)

    def posed(self) -> Posed:
        require_network_size(len(self.names), len(self.edges))
        moves = [
            (a, b, True) if one_way else (min(a, b), max(a, b), False)
            for a, b, one_way in self.edges
            if a != b
        ]
        distinct = set(moves)
        one_way = sum(move[2] for move in distinct)
        kind = "a directed graph" if one_way else "an undirected graph"
        vertices = counted(len(self.names), "vertex", "vertices")
        said = [self.format, f"{kind} with {vertices} and {counted(len(distinct), 'edge')}"]
        if 0 < one_way < len(distinct):
            said.append(f"{one_way:,} of them one-way")
        spare = {"self-loop": len(self.edges) - len(moves), "repeated edge": len(moves) - len(distinct)}
        if left_out := [counted(number, noun) for noun, number in spare.items() if number]:
            said.append(f"leaving out {listed(left_out)}")
        return Posed(self.network(), ", ".join(said + self.notes))


def vertex_name(written: str) -> str:
    """A tuple has one name, however it is spaced."""
    return tuple_name(written) if written.startswith("(") and written.endswith(")") else written


def graph_from_neighbours(graph: Any) -> Network:
    """A NetworkX graph, or a mapping from each node to the nodes that are one move from it."""
    neighbours: Mapping[Hashable, Iterable[Hashable]] = getattr(graph, "adj", graph)
    require_network_size(len(neighbours))
    draft = Draft("", {node: number for number, node in enumerate(neighbours)})
    for node, others in neighbours.items():
        if isinstance(others, str) or not isinstance(others, Iterable):
            raise InputError(f"the neighbours of {quoted(node)} must be a list, not {quoted(others)}")
        try:
            draft.edges += [(draft.names[node], draft.vertex(other), True) for other in others]
        except TypeError:
            raise InputError(f"a neighbour of {quoted(node)} is not hashable, as a node must be") from None
        require_network_size(len(draft.names), len(draft.edges) // 2)
    if neighbours is not graph:
        draft.positions = positions_of(graph.nodes.values())
    return draft.network()


def positions_of(nodes: Iterable[Mapping[str, Any]]) -> Floats | None:
    """From each node's `pos`, or its `x` and `y`. None unless all have one, and not all the same."""
    try:
        places = [node["pos"] if "pos" in node else (node["x"], node["y"]) for node in nodes]
        pairs = [place.strip('"!()').split(",") if isinstance(place, str) else place for place in places]
        positions = np.array(pairs, float).reshape(len(places), 2)
    except (KeyError, TypeError, ValueError):
        return None
    return positions if np.isfinite(positions).all() and (positions != positions[:1]).any() else None
