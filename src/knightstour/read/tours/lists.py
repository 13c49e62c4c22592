"""Lists of numbers. Every way of grouping them is offered, but only if it accounts for all of them."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from knightstour.model.limits import MAX_SIDES
from knightstour.model.squares import Shape
from knightstour.read.hints import Hints, Reading
from knightstour.read.tables.markup import without_code
from knightstour.read.tables.sheets import SIZE, skipped_note, stated_shape
from knightstour.read.tours.captions import split_captions
from knightstour.read.tours.coordinates import coordinate_readings
from knightstour.read.tours.indices import index_readings
from knightstour.read.tours.orders import with_named_ends
from knightstour.runtime.arrays import Ints

_INTEGER = re.compile(r"(?<![0-9])((?:(?<![0-9)\]-])-)?[0-9]{1,12})(?:\.0+)?(?![0-9])")
_DATE = re.compile(
    r"(?<![0-9/.:-])(?:[12][0-9]{3}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}[/.][0-9]{1,2}[/.][12][0-9]{3}"
    r"|[0-9]{2}:[0-9]{2}:[0-9]{2})(?![0-9/:-])"
)
_GLUED_WORD = re.compile(r"(?<=[0-9])(?!(?:st|nd|rd|th)\b)[^\W\d_]+|(?<![^\W\d_])[^\W\d_]++(?=[0-9])")
_NOT_WHOLE = re.compile(r"[0-9]\.0*[1-9]|[0-9]{13}")
_BARE_LINE = re.compile(r"[ \t]*-?[0-9]{1,12}(?:[ \t,;]+-?[0-9]{1,12}){0,2}[ \t,;.]*")
_GROUP_ENDS = (r"[\[\](){}<>]", r"\n", r"(?<!,)\s|;")
_COLUMN_FIRST = re.compile(r"(?i)\bcol(umn)?\b[^A-Za-z]{1,12}row\b|\bx\b[^A-Za-z]{1,12}y\b")
_ROW_FIRST = re.compile(r"(?i)\brow\b[^A-Za-z]{1,12}col(umn)?\b|\by\b[^A-Za-z\n]{1,12}x\b")
_MAX_RECORD = MAX_SIDES + 1  # Numbers on one step.
_SAMPLED_CHARACTERS = 4_000


@dataclass(frozen=True, eq=False)
class Numbers:
    """The numbers of a list, and what the writing round them says."""

    values: Ints
    group: int = 0  # How many stand together in each bracket or line, if that is always the same.
    stated: Shape | None = None
    column_first: bool = False
    before: tuple[int, ...] = ()  # Those in a caption that names the start.
    after: tuple[int, ...] = ()
    asides: tuple[tuple[int, ...], ...] = ()  # Those left out at the ends, which must be explained.


def list_readings(text: str, hints: Hints) -> Iterator[Reading]:
    """The whole list first, and then the list without a size line, a count or an end mark."""
    listing = split_captions(_DATE.sub(" ", SIZE.sub(" ", without_code(text))), _INTEGER, few=5)
    body = listing.body
    glued = map(str.lower, _GLUED_WORD.findall(body)) if listing.rare_words else ()
    if _NOT_WHOLE.search(body) or not listing.rare_words.isdisjoint(glued):
        return  # Reading round a mistyped number would hide it.
    values = np.array(_integers(body), np.int64)
    column_first, row_first = (pattern.search(text[:1000]) for pattern in (_COLUMN_FIRST, _ROW_FIRST))
    whole = Numbers(
        values,
        _group_size(body),
        stated_shape(text),
        column_first is not None and (row_first is None or column_first.start() < row_first.start()),
        _integers(listing.before),
        _integers(listing.after),
    )
    for head, tail in _bare_ends(body, values):
        kept = values[sum(map(len, head)) : len(values) - len(tail)]
        asides = (*head, tail) if tail else head
        said = tuple(f"`{' '.join(map(str, aside))}` left out as no square" for aside in asides)
        # 0 can be an end mark only where the squares count from 1.
        ends_with_zero = bool(tail) and not any(tail)
        if ends_with_zero and hints.count_from == 0:
            continue
        counting = replace(hints, count_from=1) if ends_with_zero else hints
        for reading in number_readings(replace(whole, values=kept, asides=asides), counting):
            yield reading.noted(said + skipped_note(listing.skipped))


def _integers(text: str) -> tuple[int, ...]:
    return tuple(map(int, _INTEGER.findall(text)))


def _group_size(body: str) -> int:
    for ends in _GROUP_ENDS:
        parts = re.split(ends, body[:_SAMPLED_CHARACTERS])
        whole_parts = parts[:-1] if len(body) > _SAMPLED_CHARACTERS else parts
        sizes = {len(_INTEGER.findall(part)) for part in whole_parts} - {0, 1}
        if len(sizes) == 1 and (size := sizes.pop()) <= 4:
            return size
    return 0


def _bare_ends(body: str, values: Ints) -> Iterator[tuple[tuple[tuple[int, ...], ...], tuple[int, ...]]]:
    """The short lines at the top and the bottom that may be no part of the list."""
    if not len(values):
        return iter(())
    top = re.split(r"\n\s*", body.strip(), maxsplit=2)[:-1]
    lines = tuple(map(_integers, itertools.takewhile(_BARE_LINE.fullmatch, top)))
    heads = [lines[:count] for count in range(len(lines) + 1)]
    if not lines and re.match(r"\s*[0-9]+ +[(\[{]", body):
        heads.append(((int(values[0]),),))  # As in "Tour 1 (0, 0) (1, 2)".
    tails: list[tuple[int, ...]] = [()]
    if top and _BARE_LINE.fullmatch(bottom := body.rstrip().rpartition("\n")[2]):
        tails.append(_integers(bottom))
    if values[-1] <= 0 and (int(values[-1]),) not in tails:
        tails.append((int(values[-1]),))
    return itertools.product(heads, tails)


def number_readings(numbers: Numbers, hints: Hints) -> Iterator[Reading]:
    """Each square is so many numbers, once any step numbers are taken out."""
    if not len(numbers.values):
        return
    for values, steps in _without_counters(numbers.values):
        as_written = len(values) == len(numbers.values)
        for axes in _possible_axes(numbers, hints):
            if len(values) % axes:
                continue
            points = values.reshape(-1, axes)
            if not all(_is_explained(aside, points, hints) for aside in numbers.asides):
                continue
            points = with_named_ends(points, _squares(numbers.before, axes), _squares(numbers.after, axes))
            sizes = [aside for aside in numbers.asides if _is_size(aside, points, hints)]
            stated = (sizes[0] * 2)[: max(2, len(sizes[0]))] if sizes else numbers.stated
            if axes == 1:
                in_twos = as_written and numbers.group == 2 and len(values) > 2
                readings = index_readings(points[:, 0], stated, hints, only_moves=in_twos)
            else:
                evident = axes == numbers.group
                readings = coordinate_readings(points, stated, hints, numbers.column_first, evident)
            yield from (_with_steps(reading, steps) for reading in readings)
        if not numbers.asides and values.min() > 10 and values.max() < 100:
            digits = np.column_stack(np.divmod(values, 10))  # 23 is row 2, column 3.
            yield from coordinate_readings(digits, numbers.stated, hints)


def _possible_axes(numbers: Numbers, hints: Hints) -> list[int]:
    """How many numbers make a square. One is an index."""
    if hints.board is not None:
        return [len(hints.board.shape), 1]
    return list(dict.fromkeys([numbers.group or 2, 2, 1, 3, 4]))


def _squares(numbers: tuple[int, ...], axes: int) -> Ints:
    return np.array(numbers[len(numbers) % axes :], np.int64).reshape(-1, axes)


def _without_counters(values: Ints) -> Iterator[tuple[Ints, Ints | None]]:
    """The numbers as they are, and then as a table without a column of steps or one that never changes.

    If the steps are not in order, they put the rows in order, and come back too.
    """
    yield values, None
    for width in range(2, _MAX_RECORD + 1):
        if len(values) % width or len(values) < 2 * width:
            continue
        table = values.reshape(-1, width)
        constant = (table == table[0]).all(axis=0)
        if constant.any() and not constant.all() and len(table) > 8:
            table = table[:, ~constant]
            yield table.ravel(), None
        for column in dict.fromkeys([0, table.shape[1] - 1] if table.shape[1] > 1 else []):
            steps, rest = table[:, column], np.delete(table, column, axis=1)
            if 0 <= steps[0] <= 2 and (np.diff(steps) == 1).mean() > 0.8:
                yield rest.ravel(), None
            elif len(table) > 8 and steps.max() <= 10 * len(table) and len(kept := _numbered_rows(steps)):
                yield rest[kept].ravel(), steps[kept]


def _numbered_rows(steps: Ints) -> Ints:
    """The rows in the order of their steps, without those that 0 or -1 marks as unvisited."""
    rows = np.flatnonzero(steps >= (1 if (steps == 0).sum() > 1 else 0))
    rows = rows[np.argsort(steps[rows], kind="stable")]
    counts_up = len(rows) > 1 and steps[rows[0]] <= 2 and (np.diff(steps[rows]) == 1).mean() > 0.7
    return rows if counts_up else rows[:0]


def _with_steps(reading: Reading, steps: Ints | None) -> Reading:
    """Steps that were sorted may repeat or skip, which the order of the squares would not show."""
    attempt = reading.attempt
    is_in_order = reading.option[1] in ("pairs", "xy", "indices")
    if steps is None or len(steps) != len(attempt.steps) or not is_in_order:
        return reading
    first = min(1, int(steps[0]))
    return replace(reading, attempt=replace(attempt, steps=steps - first + 1, first=first), rivals=())


def _is_explained(aside: tuple[int, ...], points: Ints, hints: Hints) -> bool:
    """Whether the numbers are a size, a count, an end mark or the start again, and cannot be a step."""
    count, axes = points.shape
    if max(aside) < 0 or (len(aside) == 1 and axes > 1):
        return True
    if max(aside) == 0 and points.min() > 0:
        return bool(count >= math.prod(points.max(axis=0).tolist()))
    if len(aside) == axes and not (points == aside).all(axis=1).any():
        # It is a step if the board has room for it. Where indices count from 0, there is one place fewer.
        from_one = points.min() > 0
        if from_one and (aside <= points.max(axis=0) + (axes == 1)).all():
            return False
    counts = all(min(abs(number - count), abs(number - count // 2)) <= 1 for number in aside)
    far_off = axes == 1 and min(aside) > 4 * max(points.max(), count)
    return aside == tuple(points[0]) or (axes == 1 and counts) or far_off or _is_size(aside, points, hints)


def _is_size(aside: tuple[int, ...], points: Ints, hints: Hints) -> bool:
    sides = sorted(aside * 2 if len(aside) == 1 else aside)
    if hints.board is not None:
        return sides == sorted(hints.board.shape)
    spans = points.max(axis=0) + (points.min() == 0)
    return bool(math.prod(sides) == spans[0] if len(spans) == 1 else sides == sorted(spans)) and sides[0] > 0
