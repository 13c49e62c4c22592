"""The path in hand, and its local search: rub it out inside a window, and let the sweep redraw that part."""

import numpy as np

from knightstour.model.graph import move_graph
from knightstour.model.request import Request
from knightstour.runtime.arrays import Ints, Mask
from knightstour.uncrossed_paths.diagram import Watch, build_diagram
from knightstour.uncrossed_paths.joining import MAX_PORTS, longest_path
from knightstour.uncrossed_paths.plan import LOOSE, make_plan, mark_clashes

# The sizes of windows for the knight. Longer leaps use fewer of the squares, and get more.
_SMALLEST, _LARGEST = 55, 170
_LONG_LEAP = 6  # Past this, a rectangle small enough to sweep holds hardly a move.


class Field:
    """The squares and moves of a board as the search sees them, the path in hand, and the best so far."""

    def __init__(self, request: Request) -> None:
        # A rider's long move touches the squares that it passes, so stopping on each only adds moves.
        graph = move_graph(request.board, request.piece, reach=1)
        self.points = np.ascontiguousarray(request.board.squares(), np.int64)
        arcs = np.column_stack([graph.sources, graph.targets]).astype(np.int64)
        self.moves = np.unique(np.sort(arcs, axis=1), axis=0)
        self.closed = request.closed
        self.one_way = graph.one_way
        self.path = self._best = np.zeros(0 if self.closed else 1, np.int64)  # Places in `points`.
        self.start_again(0)

    def start_again(self, move: int) -> None:
        """Put the path aside if it is the best so far, and go back to one move, or to no loop."""
        self._best = self.best_path
        if self.closed:
            self.path = self.path[:0]
        elif len(self.moves):
            self.path = self.moves[move]

    @property
    def best_path(self) -> Ints:
        return max(self._best, self.path, key=len)

    @property
    def best_length(self) -> int:
        return len(self.best_path) - (not self.closed)

    @property
    def is_full(self) -> bool:
        """Whether the best path uses every square, which proves it the longest."""
        return len(self.best_path) == len(self.points)

    @property
    def length(self) -> int:
        return len(self.path) - (not self.closed)

    def path_moves(self) -> Ints:
        return np.column_stack([self.path, np.roll(self.path, -1)])[: self.length]

    def adopt(self, moves: Ints) -> None:
        """Take as the path the one that these moves, in any order, make."""
        # A square's two neighbours add up to a known sum, so each gives the other.
        sums = np.zeros(len(self.points), np.int64)
        np.add.at(sums, moves, moves[:, ::-1])
        if self.closed:
            path = moves[0].tolist()
        else:
            start = int(np.argmax(np.bincount(moves.ravel()) == 1))
            path = [start, int(sums[start])]
        neighbours = sums.tolist()
        for _ in range(len(moves) - 1 - self.closed):
            path.append(neighbours[path[-1]] - path[-2])
        self.path = np.array(path)


class Redrawer:
    def __init__(self, field: Field, width: int, random: np.random.Generator, watch: Watch) -> None:
        self.field = field
        self.width = width
        self.random = random
        self.watch = watch
        self.leap = int(np.abs(np.diff(field.points[field.moves], axis=1)).max())
        self.promising: list[int] = []  # Squares near recent gains.

    def redraw_until_stuck(self, most: float) -> bool:
        """True once many windows in a row gain nothing. `most` limits them once the path has spread."""
        field = self.field
        tried = fruitless = 0
        while not field.is_full and (self.promising or tried < most):
            if not self.promising and fruitless > 10 + field.length // 7:
                return True
            before = field.length
            self._redraw_somewhere()
            tried, fruitless = tried + 1, 0 if field.length > before else fruitless + 1
        return False

    def _redraw_somewhere(self) -> None:
        """Redraw one window. The path gets longer, or changes at the same length, or stays."""
        field, random = self.field, self.random
        if self.promising:
            centre = self.promising.pop(random.integers(len(self.promising)))
        else:
            centre = random.choice(field.path if field.length else field.moves[:, 0])
        self.watch(0, 0)
        nearest = self._by_distance(centre) if self.leap <= _LONG_LEAP else self._by_moves(centre)
        largest = np.clip(len(field.points) * 9 // 10, _SMALLEST + 1, _LARGEST)
        size = int(random.integers(_SMALLEST, largest) * max(1, self.leap / 2) ** 2)
        before, had = field.length, field.path
        size = min(size, len(nearest))
        while not self._redraw(nearest[:size]):
            size = size * 3 // 4
        if field.length > before:
            reached = random.permutation(np.setdiff1d(field.path, had))
            self.promising += reached[: (field.length - before + 2) // 5].tolist()

    def _by_distance(self, centre: int) -> Ints:
        distances = np.abs(self.field.points - self.field.points[centre]) * [1, self.random.uniform(0.6, 1.6)]
        return np.argsort(distances.max(axis=1), kind="stable")

    def _by_moves(self, centre: int) -> Ints:
        """The squares a few moves from the centre, nearest first."""
        moves, nearest = self.field.moves, np.array([centre])
        while len(nearest) < _LARGEST:
            reached = np.setdiff1d(moves[np.isin(moves, nearest).any(axis=1)], nearest)
            if not len(reached):
                break
            nearest = np.concatenate([nearest, self.random.permutation(reached)])
        return nearest

    def _redraw(self, window: Ints) -> bool:
        """False if the window is too large for a sweep."""
        field, random = self.field, self.random
        inside = np.zeros(len(field.points), bool)
        inside[window] = True
        path_moves = field.path_moves()
        freed = np.asarray(inside[path_moves].all(axis=1))
        if field.length and not freed.any():
            return True
        kept, ports = path_moves[~freed], self._ports(path_moves, freed)
        inside[kept] = False
        inside[list(ports)] = True
        moves = self._clear_of(field.moves[inside[field.moves].all(axis=1)], kept)
        if not len(moves):
            return True
        # A sweep from a random side, with random bonuses, lets the path drift among equally long ones.
        points = (field.points * random.choice([-1, 1], 2))[:, random.permutation(2)]
        plan = make_plan(points, moves, field.closed, ports)
        if plan is None or len(ports) > MAX_PORTS:
            return False
        diagram = build_diagram(plan, self.width, self.watch)
        bonuses = random.integers(1 << 16, size=len(moves))
        found, _ = longest_path(plan, diagram, max(1, int(freed.sum())), self.width, bonuses, self.watch)
        if found is not None:
            field.adopt(np.concatenate([kept, moves[found]]))
        # In a nearly empty window a narrowed sweep can lose every state, and a smaller one will gain.
        return found is not None or diagram.whole or 8 * int(freed.sum()) > len(plan)

    def _ports(self, path_moves: Ints, freed: Mask) -> dict[int, int]:
        """The ends of the pieces that are left of the path, each with its other end."""
        rubbed = path_moves[freed].tolist()
        pieces = [
            (stop, start) for (_, stop), (start, _) in zip(rubbed, rubbed[1:] + rubbed[:1], strict=True)
        ]
        if not self.field.closed:
            last, first = pieces.pop()
            pieces += [(last, LOOSE)] * (not freed[-1]) + [(LOOSE, first)] * (not freed[0])
        return {at: to for a, b in pieces for at, to in [(a, b), (b, a)] if at not in (to, LOOSE)}

    def _clear_of(self, moves: Ints, kept: Ints) -> Ints:
        """Those of the moves that clash with no kept move."""
        if not len(moves):
            return moves
        points = self.field.points
        corners, starts = points[moves.ravel()], points[kept[:, 0]]
        near = (starts >= corners.min(axis=0) - self.leap) & (starts <= corners.max(axis=0) + self.leap)
        clashing = np.empty(len(moves), bool)
        mark_clashes(points, moves, kept[near.all(axis=1)], clashing)
        return np.asarray(moves[~clashing])
