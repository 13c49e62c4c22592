"""Where the sweep takes a graph's vertices to lie. A user's graph has no shape, so it is given one."""

import itertools

import numpy as np

from knightstour.model.graph import Graph, MoveGraph
from knightstour.reduce.survey import distances
from knightstour.runtime.arrays import Floats, Ints

_MOST_SPECTRAL_VERTICES = 1500  # Eigenvectors take cubic time.
_SHAPES = 5  # The slowest vibrations of the graph, of which the first is no motion at all.
_ANGLES = 8


def coordinates(graph: MoveGraph) -> Ints:
    """One row for each vertex."""
    if graph.has_shape:
        return graph.squares(np.arange(len(graph)))
    plain = graph.undirected()
    ranks = [np.argsort(np.argsort(line.round(9), kind="stable")) for line in _linings_up(plain)]
    rank = min(ranks, key=lambda rank: _cost(plain, rank))
    return np.column_stack([np.zeros_like(rank), rank])


def _linings_up(graph: Graph) -> list[Floats]:
    """Ways to put the vertices on a line so that neighbours lie close together."""
    far_corner = int(distances(graph, 0).argmax())
    lines = [np.arange(len(graph), dtype=float), distances(graph, far_corner).astype(float)]
    if len(graph) <= _MOST_SPECTRAL_VERTICES:
        # The slowest vibrations of a graph vary least along its edges. A board's run along its sides,
        # but a square board's two may come mixed at any angle.
        laplacian = np.diag(graph.degrees.astype(float))
        laplacian[graph.sources, graph.targets] = -1
        shapes = np.linalg.eigh(laplacian)[1].T[1:_SHAPES]
        angles = np.arange(_ANGLES) * np.pi / _ANGLES
        for one, other in itertools.combinations(shapes, 2):
            lines += [np.cos(angle) * one + np.sin(angle) * other for angle in angles]
    return lines + [-line for line in lines]


def _cost(graph: Graph, rank: Ints) -> float:
    """The logarithm of a rough count of the states: each vertex of the frontier multiplies them."""
    first_reached = rank.copy()
    np.minimum.at(first_reached, graph.sources, rank[graph.targets])
    widths = np.cumsum(np.bincount(first_reached, minlength=len(rank)) - 1)
    return float(np.logaddexp.reduce(widths))
