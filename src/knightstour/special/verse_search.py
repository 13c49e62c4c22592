"""Read a grid of text with no tour given: a depth-first search, guided by what is known of the text.

A phrase is laid on the board first, in each way that it fits, and its moves are then forced. A word list
cuts off every path whose letters so far are not some words and the beginning of another.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

from knightstour.model.clock import Clock
from knightstour.special.verse import spelling

MAX_SEARCHED_SQUARES = 400
MAX_WORD_LENGTH = 60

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


class VerseSearch:
    """Tours of a graph whose vertices carry `spellings`. `allowance` bounds the steps still to take."""

    def __init__(
        self,
        moves: list[list[int]],
        spellings: Sequence[str],
        closed: bool,
        words: WordList | None,
        clock: Clock,
    ) -> None:
        self.moves, self.spellings, self.closed, self.words, self.clock = (
            moves,
            spellings,
            closed,
            words,
            clock,
        )
        self.allowance = float("inf")
        self._free = [len(targets) for targets in moves]  # Unvisited neighbours.
        self._visited = [False] * len(moves)
        self._next: dict[int, int] = {}  # The moves that the phrase forces,
        self._entered: set[int] = set()  # and the squares that they lead to.

    def tours(self, start: int | None, phrase: str) -> Iterator[list[int]]:
        """Every tour that fits. One that holds the phrase twice comes twice."""
        starts = [vertex for vertex in self._possible_starts() if start in (None, vertex)]
        for placed in self._placements(phrase) if phrase else [[]]:
            self._next, self._entered = dict(itertools.pairwise(placed)), set(placed[1:])
            for first in sorted(starts, key=lambda vertex: (vertex not in placed, self._free[vertex])):
                if first not in self._entered:
                    yield from self._visit([first], frozenset([""]))

    def _tick(self) -> None:
        self.clock.check()
        self.allowance -= 1
        if self.allowance < 0:
            raise SearchCut

    def _possible_starts(self) -> list[int]:
        """None on a board in parts. If moves alternate colours, those of a colour not outnumbered."""
        colour, queue = {0: 1}, [0]
        for vertex in queue:
            for target in self.moves[vertex]:
                if target not in colour:
                    colour[target] = -colour[vertex]
                    queue.append(target)
        if len(colour) < len(self.moves):
            return []
        if any(colour[vertex] == colour[target] for vertex in colour for target in self.moves[vertex]):
            return sorted(colour)
        surplus = sum(colour.values())
        return [vertex for vertex in sorted(colour) if surplus in (0, 0 if self.closed else colour[vertex])]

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

    def _visit(self, path: list[int], beginnings: Beginnings) -> Iterator[list[int]]:
        self._tick()
        here = path[-1]
        if self.words and not (beginnings := self.words.advance(beginnings, self.spellings[here])):
            return
        if len(path) == len(self.moves):
            if "" in beginnings and (not self.closed or (len(path) > 2 and path[0] in self.moves[here])):
                yield list(path)
            return
        self._mark(here, True)
        if not self._is_lost(here, len(self.moves) - len(path)):
            free = [target for target in self.moves[here] if target not in self._entered]
            for target in sorted(
                [self._next[here]] if here in self._next else free, key=self._free.__getitem__
            ):
                if not self._visited[target]:
                    path.append(target)
                    yield from self._visit(path, beginnings)
                    path.pop()
        self._mark(here, False)

    def _mark(self, vertex: int, visited: bool) -> None:
        self._visited[vertex] = visited
        for target in self.moves[vertex]:
            self._free[target] += -1 if visited else 1

    def _is_lost(self, here: int, left: int) -> bool:
        """A square with one way in can only be the last, and a square with none is never reached."""
        tight = [vertex for vertex, free in enumerate(self._free) if free < 2 and not self._visited[vertex]]
        if left > 1 and any(self._free[vertex] == 0 for vertex in tight):
            return True
        return len(tight) > 2 or sum(vertex not in self.moves[here] for vertex in tight) > 1
