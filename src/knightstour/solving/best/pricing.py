"""A form of tour and a goal, turned into one problem: the cheapest loop through the folded board.

If the tour folds into a path, two hubs close it: one is joined to its possible starts, the other to its
possible stops, and they to each other. The cost of a loop is the cost of the whole unfolded tour.
"""

import itertools
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from knightstour.model.graph import Graph, MoveGraph, rows_of
from knightstour.reduce.folding import Form
from knightstour.reduce.loops import spokes
from knightstour.runtime.arrays import Ints, Mask
from knightstour.solving.best.scoring import Goal, angle_counts
from knightstour.solving.best.worms import Tables


@dataclass(frozen=True, eq=False)
class Priced:
    form: Form
    tables: Tables
    moves: Ints  # The board's moves, as rows of two vertices.
    edge_of: Ints  # Two rows with the edge of each move, or -1. A move to its own image has one a hub.

    @property
    def size(self) -> int:
        return len(self.tables.offsets) - 1

    @property
    def ends(self) -> Ints:
        """The two vertices of each edge. A hub comes second."""
        return self.tables.target[:-1].reshape(-1, 2)[:, ::-1].astype(np.int64)

    def uses(self, edges: Ints) -> Mask:
        """For each of the board's moves, whether one of these edges stands for it."""
        return np.asarray(np.isin(self.edge_of, edges).any(axis=0))

    def order_along(self, edges: Ints) -> tuple[Ints, bool]:
        """The board's vertices along the tour that these edges unfold into, and whether it is a loop."""
        moves, size = self.moves[self.uses(edges)], len(self.form.fold.graph)
        # Each vertex holds the sum of its neighbours, so the next is that sum less the one before.
        total = np.zeros(size, np.int64)
        np.add.at(total, moves.ravel(), moves[:, ::-1].ravel())
        sums, order = total.tolist(), []
        if len(moves) == size:
            before, here = moves[0, ::-1].tolist()
        else:
            before, here = 0, int(np.bincount(moves.ravel()).argmin())
        for _ in range(size):
            order.append(here)
            before, here = here, sums[here] - before
        return np.array(order), len(moves) == size

    def cover_along(self, path: Ints) -> Ints | None:
        """The edges of a path on the board, and any to the hubs, if they make a cover by loops."""
        ends, hub, is_required = self.ends, self.tables.first_hub, self.tables.is_required
        edges = self.edge_of[0, rows_of(np.column_stack([path[:-1], path[1:]]), self.moves)]
        edges = np.unique(edges[edges >= 0])
        edges = edges[ends[edges, 1] < hub]
        choices: list[Ints] = [edges]
        if hub < self.size:
            tips = np.flatnonzero(np.bincount(ends[edges].ravel(), minlength=hub) == 1)
            if len(tips) != 2:
                return None
            joins = ([(start, hub), (stop, hub + 1), (hub, hub + 1)] for start, stop in (tips, tips[::-1]))
            choices = [np.concatenate([edges, rows_of(np.array(join), ends)]) for join in joins]
        for cover in choices:
            has_two_links = (np.bincount(ends[cover].ravel(), minlength=self.size) == 2).all()
            if cover.min(initial=0) >= 0 and has_two_links and is_required[cover].sum() == is_required.sum():
                return cover
        return None


class _Edges(NamedTuple):
    """Some edges of the folded graph. Each field has a row an edge, and a column for each of its arcs."""

    source: Ints
    shift: Ints
    vector: Ints  # The move that the arc makes from its vertex's first square, or zeros.


def price(form: Form, moves: Ints, crossings: Ints, goal: Goal, is_scaffold: bool = False) -> Priced | None:
    """None if it is plain that no tour has this form. `crossings` holds pairs of rows of `moves`.

    A scaffold's loop may unfold into several.
    """
    form, fold = _without_loops(form), form.fold
    graph, powers, period, orbit, is_fixed = fold.graph, fold.members, fold.period, fold.orbit, fold.is_fixed
    images = np.array([rows_of(power[moves], moves) for power in powers])
    least = images.min(axis=0)  # -1 if an image of the move is forbidden.
    usable = (least >= 0) & (orbit[moves[:, 0]] != orbit[moves[:, 1]]) & ~is_fixed[moves].all(axis=1)
    chosen, numbers = np.unique(least[usable], return_inverse=True)
    edge_of = np.full((2, len(moves)), -1, np.int32)
    edge_of[0, usable] = numbers
    groups = [_move_edges(graph, moves[chosen], powers, orbit)]
    if form.ends:
        for side, tips in enumerate(form.ends):
            squares = fold.leaders[tips]
            hinges = rows_of(np.column_stack([squares, powers[-1, squares]]), moves)
            edges = sum(len(group.source) for group in groups) + np.arange(len(squares))
            edge_of[side, hinges[hinges >= 0]] = edges[hinges >= 0]
            vectors = (graph.squares(powers[-1, squares]) - graph.squares(squares)) * (hinges >= 0)[:, None]
            groups.append(_hub_edges(tips, fold.size + side, vectors))
        groups.append(_hub_edges(np.array([fold.size]), fold.size + 1, np.zeros((1, graph.number.ndim))))
    required = rows_of(graph.required, moves)
    if (required < 0).any() or (edge_of[:, required] < 0).all(axis=0).any():
        return None
    if not all(len(group.source) for group in groups):
        return None
    source, shift, vector = (np.concatenate(column) for column in zip(*groups, strict=True))
    has_hubs = len(groups) > 1
    # A required move to its own image is the only choice of its hub, and so needs no mark.
    is_required = np.isin(np.arange(len(source)), edge_of[0, required[usable[required]]])
    is_required[-1] |= has_hubs

    base_price, crossed, crossing_cost = _crossing_tables(crossings, edge_of, len(source))
    # At a square that the symmetry keeps in place, the angle is between a move and its image.
    for side in (0, 1):
        here, there = moves[chosen, side], moves[chosen, 1 - side]
        edges = np.flatnonzero(is_fixed[here])
        ways = (graph.squares(power[there[edges]]) - graph.squares(here[edges]) for power in powers[[0, -1]])
        base_price[edges] += angle_counts(goal.measure, *ways)
        vector[edges, side] = 0
    heading, bend = _angle_tables(vector.reshape(2 * len(source), -1), goal.measure)
    around = Graph.from_arcs(fold.size + 2 * has_hubs, source.ravel(), np.arange(source.size))
    tables = Tables(
        offsets=around.offsets.astype(np.uint32),
        arcs=around.targets.astype(np.uint32),
        target=np.append(source[:, ::-1], 0).astype(np.uint32),
        shift=(shift.ravel() % period).astype(np.uint8),
        laps=1 if has_hubs or is_scaffold else period,
        first_hub=fold.size,
        ends_apart=has_hubs and period == 1,
        is_required=is_required,
        heading=np.append(heading, 0).astype(np.uint16),
        bend=(goal.sign * period * bend).astype(np.int8),
        base_price=(goal.sign * base_price).astype(np.int32),
        crossing_offsets=crossed.offsets.astype(np.uint32),
        crossed=crossed.targets.astype(np.uint32),
        crossing_cost=(goal.sign * crossing_cost).astype(np.int8),
    )
    return Priced(form, tables, moves, edge_of)


def _without_loops(form: Form) -> Form:
    """A reversed path that starts on a pivot closes there, and so has the form of a loop."""
    if form.is_loop or form.ends is None or form.fold.period == 1:
        return form
    starts, middles = form.ends
    return replace(form, ends=(np.setdiff1d(starts, [pivot.orbit for pivot in form.fold.pivots]), middles))


def _move_edges(graph: MoveGraph, moves: Ints, powers: Ints, orbit: Ints) -> _Edges:
    homing = powers.argmin(axis=0)[moves]  # The power that takes each end to its vertex's first square.
    vector = graph.squares(powers[homing, moves[:, ::-1]]) - graph.squares(powers[homing, moves])
    return _Edges(orbit[moves], homing - homing[:, ::-1], vector)


def _hub_edges(vertices: Ints, hub: int, vectors: Ints) -> _Edges:
    source = spokes(vertices, hub)
    return _Edges(source, np.zeros_like(source), np.stack([vectors, 0 * vectors], axis=1).astype(np.int64))


def _angle_tables(vectors: Ints, measure: str) -> tuple[Ints, Ints]:
    """The heading of each vector, and whether the measure counts the angle between each two headings."""
    reach = int(np.abs(vectors).max())
    codes = vectors @ (2 * reach + 1) ** np.arange(vectors.shape[1])
    _, examples, heading = np.unique(codes, return_index=True, return_inverse=True)
    directions = vectors[examples]
    bend = np.pad(angle_counts(measure, directions[:, None], directions[None]), (1, 0))
    return np.where(codes == 0, 0, heading + 1), bend


def _crossing_tables(crossings: Ints, edge_of: Ints, edges: int) -> tuple[Ints, Graph, Ints]:
    """How often each edge crosses itself when unfolded; which others it crosses; and how often each."""
    codes = []
    for one_row, other_row in itertools.product(edge_of, repeat=2):
        one, other = one_row[crossings[:, 0]], other_row[crossings[:, 1]]
        usable = (one >= 0) & (other >= 0)
        one, other = one[usable].astype(np.int64), other[usable].astype(np.int64)
        codes += [one * edges + other, other * edges + one]
    pairs, counts = np.unique(np.concatenate(codes), return_counts=True)
    one, other = np.divmod(pairs, edges)
    alone = np.zeros(edges, np.int64)
    alone[one[one == other]] = counts[one == other] // 2
    return alone, Graph.from_arcs(edges, one[one != other], other[one != other]), counts[one != other]
