"""Read a grid of text with no tour given: a depth-first search, guided by what is known of the text.

A phrase is laid on the board first, in each way that it fits, and its moves are then forced. A word list
cuts off every path whose letters so far are not some words and the beginning of another.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from inspect import unwrap

from knightstour.check.tours import checked_tour
from knightstour.model.graph import Graph
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, Undecided
from knightstour.runtime.clock import Clock
from knightstour.solving import ways
from knightstour.verse.writing import spelling

MAX_SEARCHED_SQUARES = 400
MAX_WORD_LENGTH = 60
_STEPS_AFTER_TWO_READINGS = 200_000  # Once it is not unique, more readings are only a courtesy.

# The word list lives in Python, so this search does too, and runs the shared rule uncompiled on lists.
_leave, _come_back = unwrap(ways.leave), unwrap(ways.come_back)

Beginnings = frozenset[str]  # How the word being spelt may begin. "" means that a word has just ended.


class SearchCut(Exception):
    """The search used up the steps that it was allowed."""


class WordList:
    def __init__(self, words: Iterable[str], alphabet: set[str]) -> None:
        spelt = (spelling(word) for word in words if len(word) <= MAX_WORD_LENGTH)
        self.words = {word for word in spelt if word and alphabet.issuperset(word)}
        self._prefixes = {word[:length] for word in self.words for length in range(1, len(word) + 1)}

    def advance(self, beginnings: Beginnings, text: str) -> Beginnings:
        for letter in text:
            longer = {begun + letter for begun in beginnings} & self._prefixes
            beginnings = frozenset(longer | {""} if longer & self.words else longer)
        return beginnings

    def split(self, text: str) -> list[str]:
        """The text as the fewest words of the list."""
        best: dict[int, list[str]] = {0: []}
        for end in range(1, len(text) + 1):
            starts = range(max(0, end - MAX_WORD_LENGTH), end)
            if ways := [
                [*best[at], text[at:end]] for at in starts if at in best and text[at:end] in self.words
            ]:
                best[end] = min(ways, key=len)
        return best[len(text)]


def search_readings(
    request: Request, cells: list[str], phrase: str, words: Iterable[str] | None, limit: int, clock: Clock
) -> tuple[list[tuple[Tour, list[str]]], bool]:
    """A tour and its words for each different text, and whether that is all. `cells` is in reading order."""
    if len(cells) > MAX_SEARCHED_SQUARES:
        raise LimitError(
            f"a search for a reading is limited to {MAX_SEARCHED_SQUARES} squares: give the tour"
        )
    graph, spellings = request.graph(clock), list(map(spelling, cells))
    if graph.one_way:
        raise InputError("a search for a reading needs a piece whose moves go both ways: give the tour")
    known = None if words is None else WordList(words, set("".join(spellings)))
    search = _ReadingSearch(graph, spellings, request.closed, known, clock)
    found: dict[str, tuple[Tour, list[str]]] = {}
    try:
        for path in search.tours(graph.vertex(request.start) if request.start else None, spelling(phrase)):
            text = "".join(spellings[vertex] for vertex in path)
            if text in found:
                continue
            if len(found) >= max(2, limit):
                raise SearchCut
            tour = checked_tour(request, graph.squares(path), "backtracking")
            found[text] = tour, known.split(text) if known else []
            if len(found) == 2:
                search.allowance = _STEPS_AFTER_TWO_READINGS + 100 * len(cells) * limit
    except (SearchCut, Undecided):
        if not found:
            raise
        return list(found.values()), False
    return list(found.values()), True


class _ReadingSearch:
    """Tours of a graph whose vertices carry `spellings`. `allowance` bounds the steps still to take."""

    def __init__(
        self, graph: Graph, spellings: Sequence[str], closed: bool, words: WordList | None, clock: Clock
    ) -> None:
        self.moves, self.spellings = graph.lists(), spellings
        self.closed, self.words, self.clock = closed, words, clock
        self.allowance = float("inf")
        self._starts = ways.possible_starts(graph, closed)
        self._arcs = graph.offsets.tolist(), graph.targets.tolist()
        self._ways: list[int] = graph.degrees.tolist()
        self._next: dict[int, int] = {}  # The moves that the phrase forces,
        self._entered: set[int] = set()  # and the squares that they lead to.

    def tours(self, start: int | None, phrase: str) -> Iterator[list[int]]:
        """Every tour that fits. One that holds the phrase twice comes twice."""
        starts = [vertex for vertex in self._starts if start in (None, vertex)]
        for placed in self._placements(phrase) if phrase else [[]]:
            self._next, self._entered = dict(itertools.pairwise(placed)), set(placed[1:])
            for first in sorted(starts, key=lambda vertex: (vertex not in placed, self._ways[vertex])):
                if first not in self._entered:
                    dead_ends = sum(count < 2 for count in self._ways) - (self._ways[first] < 2)
                    yield from self._visit([first], frozenset([""]), dead_ends)

    def _tick(self) -> None:
        self.clock.check()
        self.allowance -= 1
        if self.allowance < 0:
            raise SearchCut

    def _placements(self, phrase: str) -> Iterator[list[int]]:
        """The paths that spell the phrase, which may begin and end inside a square's text."""

        def extend(path: list[int], rest: str) -> Iterator[list[int]]:
            self._tick()
            if not rest:
                yield path
                return
            for target in self.moves[path[-1]]:
                text = self.spellings[target]
                if target not in path and text[: len(rest)] == rest[: len(text)]:
                    yield from extend([*path, target], rest[len(text) :])

        for vertex, text in enumerate(self.spellings):
            tails = (text[skipped:] for skipped in range(len(text)))
            for rest in sorted(
                {phrase[len(tail) :] for tail in tails if tail[: len(phrase)] == phrase[: len(tail)]}
            ):
                yield from extend([vertex], rest)

    def _visit(self, path: list[int], beginnings: Beginnings, dead_ends: int) -> Iterator[list[int]]:
        self._tick()
        here = path[-1]
        if self.words and not (beginnings := self.words.advance(beginnings, self.spellings[here])):
            return
        if len(path) == len(self.moves):
            if "" in beginnings and (not self.closed or (len(path) > 2 and path[0] in self.moves[here])):
                yield list(path)
            return
        onward = [self._next[here]] if here in self._next else set(self.moves[here]) - self._entered
        least_ways = 1 if len(path) == len(self.moves) - 1 else 2  # Only the last square needs no way out.
        self._ways[here] += ways.VISITED
        for count, target in sorted((self._ways[target], target) for target in onward):
            if least_ways <= count < ways.VISITED // 2:
                self._ways[target] += ways.VISITED
                now_dead = dead_ends + _leave(here, *self._arcs, self._ways)
                self._ways[target] -= ways.VISITED
                if now_dead < 2:
                    yield from self._visit([*path, target], beginnings, now_dead)
                _come_back(here, *self._arcs, self._ways)
        self._ways[here] -= ways.VISITED
