"""Witnesses in words that a student can follow."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knightstour.check.problem import Problem, Witness
from knightstour.check.witnesses import SHORT_CIRCUIT, confirm, offers
from knightstour.model.limits import MAX_WITNESS_SQUARES
from knightstour.model.request import Request
from knightstour.outcome.reason import Reason
from knightstour.outcome.words import counted, listed
from knightstour.runtime.arrays import Ints

_NAMED_IN_FULL = 16  # A longer list of squares is cut short.


def exhausted(request: Request) -> Reason:
    return Reason("exhaustive", f"An exhaustive search found no {request}.")


def explain(request: Request, problem: Problem, witness: Witness, squares: Ints) -> Reason:
    """`squares` holds the square of each of the problem's vertices."""
    figures = confirm(problem, witness)
    if figures is None:
        raise AssertionError(f"the checker rejects the {witness.kind} witness for a {request}")
    words = _Wording(request, problem, witness, squares)
    text = getattr(words, witness.kind.replace("-", "_"))(figures)
    if len(problem.graph) < request.board.size:
        text = f"Leave out the squares whose moves are already fixed. {text}"
    marked = tuple(map(tuple, squares[list(witness.vertices[:MAX_WITNESS_SQUARES])].tolist()))
    return Reason(witness.kind, text, marked, weights=witness.weights)


@dataclass(frozen=True)
class _Wording:
    """A method for each kind of witness, which takes the figures that the checker gives for it."""

    request: Request
    problem: Problem
    witness: Witness
    squares: Ints

    def names(self, vertices: Sequence[int] | Ints) -> str:
        most = len(vertices) if len(vertices) <= _NAMED_IN_FULL else 6
        return listed([self.name(vertex) for vertex in vertices[:most]], len(vertices))

    def name(self, vertex: int) -> str:
        return self.request.board.name(self.squares[vertex])

    @property
    def marked(self) -> str:
        return self.names(self.witness.vertices)

    def unreachable(self, _figures: tuple[int, ...]) -> str:
        if not self.request.board.drawable:
            return f"No edge joins {self.marked} to the rest of the graph."
        return f"No {self.request.piece} move joins {self.marked} to the rest of the board."

    def colours(self, figures: tuple[int, ...]) -> str:
        inside, outside = figures
        wrong = [self.name(end) for end in self.problem.fixed_ends if end not in self.witness.vertices]
        return colour_argument(self.request, inside, outside, wrong, self.problem.closed)

    def dead_ends(self, figures: tuple[int, ...]) -> str:
        ends = " and ".join(map(self.name, self.problem.fixed_ends))
        spare = [f"the ends are {ends}", f"one end is {ends}", "a tour has two"][self.problem.free_ends]
        but = "a closed tour has none" if self.problem.closed else spare
        if figures[0] == 1:
            return f"Square {self.marked} has only one move, so it must be an end of the tour, but {but}."
        return (
            f"Squares {self.marked} have only one move each, so each must be an end of the tour, but {but}."
        )

    def crowded(self, figures: tuple[int, ...]) -> str:
        count, needed, offered = figures
        text = f"The {counted(count, 'marked square')} ({self.marked}) must have a move in and a move out"
        if spared := 2 * count - needed:
            ends = "an end of the tour" if spared == 1 else "each end of the tour"
            text += f", less one for {ends}"
        text += f": at least {counted(needed, 'move')}. "
        chosen = np.bincount(self.witness.vertices, minlength=len(self.squares)) > 0
        given = offers(self.problem, chosen)
        ends_given = [end for end in self.problem.fixed_ends if given[end]]
        groups = (
            (np.flatnonzero(given == 2), "two at most, like any square"),
            (np.setdiff1d(np.flatnonzero(given == 1), ends_given), "one, with only one marked neighbour"),
            (np.array(ends_given), "one, as an end of the tour"),
        )
        shares = [
            f"{self.names(givers)} can {'give' if len(givers) == 1 else 'each give'} {share}"
            for givers, share in groups
            if len(givers)
        ]
        if not shares:
            return f"{text}They have no neighbours to give any."
        return f"{text}Their neighbours can give only {offered:,}: {'; '.join(shares)}."

    def cut(self, figures: tuple[int, ...]) -> str:
        count, pieces, allowed = figures
        these = "that square" if count == 1 else f"those {count:,} squares"
        stretches = counted(allowed, "stretch", "stretches")
        return (
            f"Take away {self.marked}, and the board falls into {pieces:,} parts with no move between them. "
            f"Without {these}, such a tour would fall into at most {stretches}, "
            "and a stretch stays within one part."
        )

    def forced(self, figures: tuple[int, ...]) -> str:
        text = (
            "A square with no moves to spare must use them all, and one that has its moves is closed to its "
            f"other neighbours. Follow that rule on {self.marked}: "
        )
        if figures[0] == SHORT_CIRCUIT:
            circuit = figures[1:]
            is_path = not self.problem.closed and any(
                vertex in self.problem.fixed_ends or len(self.problem.graph[vertex]) == 1
                for vertex in circuit
            )
            outcome = "join the two ends" if is_path else "close a loop"
            return f"{text}their moves {outcome} after only {len(circuit):,} squares ({self.names(circuit)})."
        _, vertex, needed, *left = figures
        lost = np.setdiff1d(self.problem.graph[vertex], left)
        text += f"{self.name(vertex)} needs {counted(needed, 'move')}, but "
        if len(lost):
            text += f"it loses {self.names(lost)} and "
        return f"{text}has {f'only {self.names(left)}' if left else 'none'} left."

    def weights(self, figures: tuple[int, ...]) -> str:
        most, least = figures
        joining = "moves that join all the squares up" + (" in a loop" if self.problem.closed else "")
        heaviest = max(self.witness.weights)
        given = "the weight 1" if heaviest == 1 else f"its weight (1 to {heaviest:,}, as the JSON lists)"
        return (
            f"Give each marked square {given}, and the others 0. Let a move weigh as much as its two "
            f"squares. A tour has at most two moves at a square, so its moves weigh {most:,} at most. But "
            f"{joining} weigh at least {least:,}, as taking the lightest first shows."
        )


def colour_argument(request: Request, inside: int, outside: int, wrong_ends: list[str], closed: bool) -> str:
    """`inside` squares have the marked colour; `wrong_ends` names the given ends that do not."""
    text = f"The {request.piece} changes colour with every move. "
    if inside == outside:
        return (
            f"{text}With {inside:,} squares of each colour a tour's ends differ, but "
            f"{' and '.join(wrong_ends)} are alike."
        )
    text += f"There are {inside:,} squares of one colour and {outside:,} of the other"
    if closed:
        return f"{text}, but a closed tour has as many of each."
    if inside > outside + 1:
        return f"{text}, but along a tour the two numbers differ by 1 at most."
    return f"{text}, so a tour starts and ends on the commoner colour, and {wrong_ends[0]} has the other."
