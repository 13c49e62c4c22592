"""Tell a list from the captions above and below it.

Words that belong to the list, such as "Step" or "x", come again and again. A rare word marks a caption.
Only the two ends are searched: whatever stands between the first item and the last is data.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from knightstour.outcome.errors import InputError, quoted

_WORD = re.compile(r"[^\W\d_]+")
_START = re.compile(r"(?i)\b(start|begin|from\b|initial|origin)|^\W*(path|tour|route|moves|solution)\s*[:=]")
_TRAILING_COUNT = re.compile(r"(?:[(\[]|[)\]][ ,;.-]+|\. )([0-9]+) $")  # As in "(4, 4), 25 squares".
_END_WORDS = {"end", "ends", "ended", "finish", "finished", "last", "final", "done", "complete", "stop"}
_SMALL_WORDS = {"at", "on", "the", "is", "to", "square", "position", "move", "step", "tour"}
_END_LENGTH = 1_000  # Of a very long line, only so many characters at each end are searched for captions.
_MAX_SHORT_LIST_WORDS = 5
_ITEMS_A_WORD = 12  # A word of the list comes at least once in so many items.


@dataclass(frozen=True)
class Listing:
    """`before` and `after` are the parts of captions that name the start and the end, if any do."""

    body: str
    before: str = ""
    after: str = ""
    skipped: tuple[int, ...] = ()  # The numbers of the lines whose captions hold digits.
    rare_words: frozenset[str] = frozenset()


def split_captions(text: str, item: re.Pattern[str], few: int) -> Listing:
    """`item` matches a number or a square. A caption holds at most `few` of them in a row."""
    bare, items = item.subn(" ", text)
    uses = Counter(map(str.lower, _WORD.findall(bare)))
    rare = frozenset(word for word, count in uses.items() if count < max(3, items / _ITEMS_A_WORD))
    finder, lines = _Finder(item, few, rare), text.split("\n")
    first = next((at for at, line in enumerate(lines) if finder.data_span(line)), None)
    if first is None:
        return _short_listing(lines, item, rare)
    last = next(at for at in reversed(range(len(lines))) if finder.data_span(lines[at]))
    begin, end = finder.data_span(lines[first])[0], finder.data_span(lines[last])[1]
    above, below = [*lines[:first], lines[first][:begin]], [lines[last][end:], *lines[last + 1 :]]
    for caption, row in ((first - 1, first), (last + 1, last)):
        if 0 <= caption < len(lines) and _is_damaged_row(lines[caption], lines[row]):
            raise InputError(f"cannot read line {caption + 1} as a step: {quoted(lines[caption].strip())}")
    lines[last] = lines[last][:end]
    lines[first] = lines[first][begin:]
    whole_lines = [*enumerate(above[:-1], 1), *enumerate(below[1:], last + 2)]
    return Listing(
        "\n" * first + "\n".join(lines[first : last + 1]),
        next(filter(None, map(finder.named_start, reversed(above))), ""),
        finder.named_end(next(filter(item.search, below), "")),
        tuple(number for number, line in whole_lines if re.search("[0-9]", line)),
        rare,
    )


def _is_damaged_row(caption: str, row: str) -> bool:
    """Whether the line has as many cells as the row beside it, and most of them are numbers."""
    cells, others = (re.split("[,;\t]", line[:200]) for line in (caption, row))
    numbers = [sum(cell.strip().isdecimal() for cell in line) for line in (cells, others)]
    return len(cells) == len(others) == numbers[1] > 2 and 2 * numbers[0] > len(cells)


def _short_listing(lines: list[str], item: re.Pattern[str], rare: frozenset[str]) -> Listing:
    """In a list of two or three squares every word is rare. Only a title before a colon is a caption."""
    filled = [line for line in lines if item.search(line)]
    is_titled = len(filled) == 1 and filled[0].count(":") == 1
    body = filled[0].partition(":")[2] if is_titled else "\n".join(filled)
    is_prose = len(set(_WORD.findall(item.sub(" ", body)))) > _MAX_SHORT_LIST_WORDS
    return Listing("" if is_prose else body, rare_words=rare if is_titled else frozenset())


@dataclass(frozen=True)
class _Finder:
    item: re.Pattern[str]
    few: int
    rare: frozenset[str]

    def words(self, text: str) -> list[re.Match[str]]:
        return list(_WORD.finditer(self.item.sub(lambda found: " " * len(found[0]), text)))

    def stretches(self, line: str) -> list[tuple[int, int]]:
        """The spans between the rare words that hold an item."""
        cuts = [at for word in self.words(line) if word[0].lower() in self.rare for at in word.span()]
        spans = zip([0, *cuts[1::2]], [*cuts[::2], len(line)], strict=True)
        return [(begin, end) for begin, end in spans if self.item.search(line[begin:end])]

    def data_span(self, line: str) -> tuple[int, ...]:
        """The part of the line that belongs to the list. Empty if none does."""
        if len(line) > 4 * _END_LENGTH:
            head, tail = self.data_span(line[:_END_LENGTH]), self.data_span(line[-_END_LENGTH:])
            if head and tail:
                return head[0], len(line) - _END_LENGTH + tail[1]
        spans = []
        for begin, end in self.stretches(line):
            begin += self.title_length(line[begin:end]) if begin else 0
            if end < len(line) and (count := _TRAILING_COUNT.search(line, max(begin, end - 30), end)):
                end = count.start(1)
            part = line[begin:end]
            items = len(self.item.findall(part))
            in_own_words = begin == 0 and len(self.words(part)) > 0 and (items > 1 or self.few < 3)
            if items > self.few or part == line or in_own_words:
                spans.append((begin, end))
        return (spans[0][0], spans[-1][1]) if spans else ()

    def title_length(self, text: str) -> int:
        """A title runs on to a colon, as in "Tour 2: ...", or to the list's own first word."""
        ends = [word.start() for word in self.words(text[:200])[:1]]
        if ":" in text and len(re.findall("[0-9]:", text[:200])) < 3:
            ends.append(text.index(":"))
        length = min(ends, default=0)
        return length if len(self.item.findall(text[:length])) <= self.few else 0

    def named_start(self, line: str) -> str:
        """What follows a word such as "start", or else stands before it."""
        if not (word := _START.search(line)):
            return ""
        spans = self.stretches(line)
        spans = [span for span in spans if span[1] > word.end()] or spans
        return line[slice(*spans[0])] if spans else ""

    def named_end(self, line: str) -> str:
        """Only plain words will do: "finished without h8" does not name the last square."""
        words = {word[0].lower() for word in self.words(line)}
        return line if words & _END_WORDS and words <= _END_WORDS | _SMALL_WORDS else ""
