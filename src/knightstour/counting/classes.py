"""Tours up to the board's symmetries, sorted by the symmetry that they have."""

from collections import Counter
from typing import NamedTuple

from knightstour.counting.choice import counted_graph, refusing
from knightstour.counting.invariant import InvariantCounter
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError
from knightstour.reduce.actions import NO_SYMMETRY, Action
from knightstour.reduce.symmetries import Symmetry, named_motions, symmetries
from knightstour.reduce.task import conditions_of
from knightstour.sweep.engine import Engine

KINDS = (
    "none",
    "half-turn",
    "eulerian",
    "bergholtian",
    "mirror",
    "quarter-turn",
    "two-mirrors",
    "four-mirrors",
)


class ClassCount(NamedTuple):
    total: int
    by_symmetry: dict[str, int] | None = None  # For undirected tours of a board with two sides.


def check_classes_wanted(request: Request) -> None:
    """Raise InputError, before any counting, if this request's tours do not fall into classes."""
    if not request.board.drawable:
        raise InputError("a graph has no shape, so it has no rotations and reflections to count up to")
    if request.halves:
        raise InputError("tours by halves cannot be counted up to symmetry: turning a board swaps its halves")
    if request.symmetry and len(request.board.shape) > 2:
        raise InputError("symmetric tours are sorted into classes only on boards with two sides")


def request_symmetries(request: Request, graph: MoveGraph) -> list[Symmetry]:
    """The board's symmetries that keep its rules, and leave every clue where it is."""
    clues = [graph.vertex(square) for square in request.board.clues.values()]
    return [symmetry for symmetry in symmetries(graph) if (symmetry.image[clues] == clues).all()]


def count_classes(request: Request, directed: int, engine: Engine, name: str) -> ClassCount:
    splits = len(request.board.shape) == 2 and not request.board.clues
    if directed == 0:
        return ClassCount(0, {} if splits else None)
    graph = counted_graph(request, engine.clock)
    if request.board.clues or graph.one_way or len(graph) == 1:
        # A tour with a direction is moved by every symmetry but the identity.
        return ClassCount(directed // len(request_symmetries(request, graph)))
    counter = InvariantCounter(request, graph, engine, name)
    with refusing(request):
        if splits:
            return _split(request, counter, directed // 2)
        return _by_burnside(request, counter, directed // 2)


def _by_burnside(request: Request, counter: InvariantCounter, tours: int) -> ClassCount:
    """The mean, over the symmetries, of the tours that each maps to themselves."""
    others = sorted(counter.keepers - NO_SYMMETRY.members)
    actions = (action for number in others for action in counter.group.simple_actions(number, request.closed))
    return ClassCount(_whole_share(tours + sum(map(counter.kept, actions)), len(counter.keepers)))


def _split(request: Request, counter: InvariantCounter, tours: int) -> ClassCount:
    """The more symmetries a tour has, the fewer tours share its class."""
    group, conditions = counter.group, conditions_of(request, counter.engine.clock)
    families = list(counter.families(range(len(group)), conditions))
    half_turns = group.numbers(named_motions(counter.graph, "half-turn"))
    shares = Counter(none=tours - sum(family.tours for family in families))
    for family in families:
        shares[_kind(family.action, half_turns, family.is_loop)] += family.kept
    split = {kind: _whole_share(shares[kind], len(counter.keepers)) for kind in KINDS if shares[kind]}
    return ClassCount(sum(split.values()), split)


def _kind(action: Action, half_turns: frozenset[int], is_loop: bool) -> str:
    if len(action.members) > 2:
        return {0: "quarter-turn", 2: "two-mirrors", 4: "four-mirrors"}[len(action.reversals)]
    if max(action.members) not in half_turns:
        return "mirror"
    if not is_loop:
        return "half-turn"
    return "bergholtian" if action.reversals else "eulerian"


def _whole_share(total: int, symmetries: int) -> int:
    classes, rest = divmod(total, symmetries)
    if rest or classes < 0:
        raise AssertionError("the tours do not fall into whole classes. Please report this.")
    return classes
