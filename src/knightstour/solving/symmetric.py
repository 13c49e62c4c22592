"""Symmetric tours: tour the board folded by the symmetry, and unfold the result."""

import contextlib
from collections.abc import Iterator

import numpy as np

from knightstour.model.arrays import Ints, Mask
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, NoTour, Undecided
from knightstour.model.graph import Graph, MoveGraph, move_graph
from knightstour.model.reason import Reason
from knightstour.model.request import Request
from knightstour.model.tour import Tour, checked_tour
from knightstour.solving.auto import find_tour
from knightstour.solving.closing import turned
from knightstour.solving.hamilton import find_order
from knightstour.solving.sat.loops import find_loop
from knightstour.solving.survey import survey
from knightstour.theory.problem import Problem, Refuted
from knightstour.theory.symmetries import Quotient, Symmetry, named_symmetries, quotient, shift_is_possible

_UNFOLDINGS = 30  # A loop on the folded board unfolds into one loop about every other time.


def symmetric_tour(request: Request, name: str, clock: Clock, seed: int | None) -> Tour:
    """A tour whose drawing the symmetry maps to itself: a loop, or an open tour if the request allows."""
    if set(request.board.clues) - {1} or request.piece.forward_only:
        raise InputError("a symmetric tour takes a start, but no end, clues or played path, and no pawn")
    if name == "quarter-turn" and len(request.board.shape) > 2:
        raise InputError("a quarter-turn is for boards with two sides; in a box, choose half-turn or mirror")
    graph = move_graph(request.board, request.piece, clock)
    candidates = named_symmetries(graph, name)
    if not candidates:
        text = f"The {request.board} itself has no {name} symmetry, so no tour of it has."
        raise NoTour(Reason("symmetry", text), request)
    tour = find_tour(request, clock, seed)  # With no tour at all, there is a better reason than any below.
    if any(len(symmetry.powers()) == 1 for symmetry in candidates):
        return tour  # The symmetry moves no square.
    rng, colour = np.random.default_rng(seed or 0), survey(graph)[1]
    start = None if request.start is None else graph.vertex(request.start)
    searches = [_Search(graph, symmetry, colour, clock, rng) for symmetry in candidates]
    for complete in (False, True):
        for search in searches:
            for order in search.tours(request.closed, start, complete):
                return checked_tour(request, graph.squares(order), "symmetry")
    raise NoTour(
        _reason(request, name, sorted(searches, key=lambda search: len(search.folded.fixed))), request
    )


class _Search:
    def __init__(
        self,
        graph: MoveGraph,
        symmetry: Symmetry,
        colour: Mask | None,
        clock: Clock,
        rng: np.random.Generator,
    ) -> None:
        self.graph, self.symmetry, self.clock, self.rng = graph, symmetry, clock, rng
        self.folded: Quotient = quotient(graph, symmetry)
        self.can_shift = shift_is_possible(self.folded, symmetry, colour)
        pairs = np.unique(self.folded.orbit[self.folded.moves], axis=0)
        self.small = Graph.from_arcs(self.folded.size, pairs.ravel(), pairs[:, ::-1].ravel())

    def tours(self, closed: bool, start: int | None, complete: bool) -> Iterator[Ints]:
        for loop in self._loops(complete):
            yield loop if start is None else turned(loop, start)
        folded = self.folded
        tips = list(range(folded.size)) if start is None else [int(folded.orbit[start])]
        for half in self._halves([] if closed else tips, folded.pivots, complete):
            path = np.concatenate([half, self.symmetry.image[half[::-1]][len(folded.fixed) :]])
            yield path if start in (None, path[0]) else path[::-1]

    def _loops(self, complete: bool) -> Iterator[Ints]:
        image = self.symmetry.image
        for half in self._halves(*self.folded.pivot_pairs, complete):
            yield np.concatenate([half, image[half[image[half] != half][::-1]]])
        with contextlib.suppress(Refuted, Undecided):
            for _ in range(_UNFOLDINGS if self.can_shift and not complete else 0):
                orbits = find_order(
                    Problem(self.small, True), self.clock, self.rng, complete=False, explain=False
                )[0]
                lap = self._unfolded(np.append(orbits, orbits[0]))
                turns = self.folded.sheet[lap[-1]] * np.arange(self.folded.period) % self.folded.period
                if len(set(turns)) == len(turns):
                    yield self.symmetry.powers()[turns][:, lap[:-1]].ravel()
        self.clock.check()
        with contextlib.suppress(Refuted):
            if self.can_shift and complete and len(image) > 2:
                yield find_loop(self.graph, self.clock, self.rng, symmetry=image)

    def _halves(self, starts: list[int], stops: list[int], complete: bool) -> Iterator[Ints]:
        """Half of a tour that the symmetry reverses, between two sets of orbits."""
        if starts and stops and (self.folded.size > 1 or starts == stops):
            ends = (np.array(starts), np.array(stops))
            try:
                orbits = find_order(
                    Problem(self.small), self.clock, self.rng, ends=ends, complete=complete, explain=False
                )
            except Refuted:
                return
            except Undecided as stop:
                if stop.reason.kind != "heuristic":
                    raise
                return
            yield self._unfolded(orbits[0])

    def _unfolded(self, orbits: Ints) -> Ints:
        """A path on the board through these orbits. Where two moves would do, chance picks."""
        orbit, near = self.folded.orbit.tolist(), self.graph.lists()
        path = [orbit.index(orbits[0])]
        for wanted, luck in zip(
            orbits[1:].tolist(), self.rng.integers(0, 24, len(orbits)).tolist(), strict=False
        ):
            choices = [vertex for vertex in near[path[-1]] if orbit[vertex] == wanted]
            path.append(choices[luck % len(choices)])
        return np.array(path)


def _reason(request: Request, name: str, searches: list[_Search]) -> Reason:
    def can_reverse(folded: Quotient) -> bool:
        return all(folded.pivot_pairs) or (bool(folded.pivots) and not request.closed)

    if any(search.can_shift or can_reverse(search.folded) for search in searches):
        return Reason("exhaustive", f"An exhaustive search found no {request} with {name} symmetry.")
    folded = searches[0].folded
    text = f"A {name} that maps a tour to itself either shifts a loop along or reverses the tour. "
    if folded.fixed:
        text += "A shift moves every square, and this symmetry keeps some in place. "
    else:
        changes = ("keep", "swaps") if folded.size % 2 == 0 else ("swap", "keeps")
        text += (
            f"A shift by {folded.size:,} steps would {changes[0]} the colours, but the {name} "
            f"{changes[1]} them. "
        )
    if folded.period > 2:
        text += "A reversal done twice changes nothing, but two quarter-turns do."
    elif folded.fixed:
        text += "A reversal keeps in place just the squares where it turns round, and these do not fit."
    else:
        text += "A reversal needs a move between a square and its image, and there is none."
    fixed = searches[0].graph.squares(np.flatnonzero(np.isin(folded.orbit, folded.fixed)))
    return Reason("symmetry", text, tuple(map(tuple, fixed.tolist())))
