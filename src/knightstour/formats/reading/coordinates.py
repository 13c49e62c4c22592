"""Move lists in numbers: coordinates such as `(0, 2)`, and indices into the flattened board."""

from __future__ import annotations

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knightstour.formats.reading.decoding import MAX_CELLS
from knightstour.formats.reading.grids import Grid, grid_reading
from knightstour.formats.reading.hints import Hints, Reading
from knightstour.formats.reading.markup import GROUP, without_code
from knightstour.formats.reading.paths import SIZE, path_reading, spanned_shape, stated_shape, unchained
from knightstour.model.arrays import Ints
from knightstour.model.faults import Attempt
from knightstour.model.limits import MAX_SIDES
from knightstour.model.squares import Shape

_INTEGER = re.compile(r"(?<![0-9])((?:(?<![0-9-])-)?[0-9]{1,12})(?:\.0+)?(?![0-9])")
_TIGHT = re.compile(
    r"(?<![0-9,])-?[0-9]{1,12}(?:, ?-?[0-9]{1,12})+(?![0-9,])|(?<![0-9-])[0-9]{1,9}-[0-9]{1,9}(?![0-9-])"
)
_WORD = re.compile(r"[^\W\d_]+")
_COLUMN_FIRST = re.compile(r"(?i)\bcol(umn)?\b[^A-Za-z]{1,12}row\b|\bx ?[=:][^A-Za-z]{1,12}y ?[=:]")
_ROW_FIRST = re.compile(r"(?i)\brow\b[^A-Za-z]{1,12}col(umn)?\b")
_SAMPLED_STEPS = 300


def find_tuples(text: str) -> Ints | None:
    """Equal runs of numbers, one a row: those in brackets, else one a line, else those joined by commas."""
    text = SIZE.sub(" ", without_code(text))
    total = len(_INTEGER.findall(text))
    for pieces in (_bracketed(text), _listed_lines(text), _joined_by_commas(text)):
        runs = [run for piece in pieces if len(run := _INTEGER.findall(piece)) > 1]
        if not runs:
            continue
        width = Counter(map(len, runs)).most_common(1)[0][0]
        places = [place for place, run in enumerate(runs) if len(run) == width]
        # A run of another length in the middle is never dropped: the list is then not of this kind.
        whole = places[-1] - places[0] + 1 == len(places)
        if whole and len(places) > 1 and width <= MAX_SIDES + 1 and 2 * width * len(places) >= total:
            return np.array([int(number) for place in places for number in runs[place]]).reshape(-1, width)
    return None


def _bracketed(text: str) -> Iterator[str]:
    """The groups in brackets, without those in a caption such as "from (0, 0):" or "End: (4, 4)"."""
    lines = text.split("\n")
    words = [tuple(sorted(set(_WORD.findall(GROUP.sub("", line[:200]))))) for line in lines]
    uses = Counter(words)
    kept = []
    for line, its_words in zip(lines, words, strict=True):
        if its_words and uses[its_words] < 3:
            title, colon, rest = line.partition(":")
            line = rest if colon and _WORD.search(title) and len(GROUP.findall(rest[:200])) > 2 else line
            if len(GROUP.findall(line[:400])) < 3 and len(lines) > 1 and GROUP.search(line):
                continue
        kept.append(line)
    return (group[1] for group in GROUP.finditer("\n".join(kept)))


def _joined_by_commas(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        found = _TIGHT.findall(line.rpartition(":")[2] if _WORD.search(line[:200]) else line)
        yield from found if len(found) > 2 or not _WORD.search(line[:200]) else ()


def _listed_lines(text: str) -> list[str]:
    """The lines, without captions: those with words that few other lines have."""
    lines = text.split("\n")
    words = [tuple(_WORD.findall(line[:200])) for line in lines]
    uses = Counter(words)
    return [line for line, own in zip(lines, words, strict=True) if not own or uses[own] > 2]


def coordinate_reading(
    tuples: Ints, hints: Hints, text: str = "", holes_unstated: bool = False
) -> Reading | None:
    """Rows of coordinates, perhaps with a step number or as from-to pairs. `text` may state the size."""
    stated, said = stated_shape(text), []
    tuples = _without_step_column(tuples)
    half = tuples.shape[1] // 2
    if (
        half > 1
        and tuples.shape[1] == 2 * half
        and (tuples[1:, :half] == tuples[:-1, half:]).all(axis=1).mean() > 0.5
    ):
        tuples = tuples.reshape(-1, half)
    if tuples.shape[1] > MAX_SIDES or (hints.board and len(hints.board.shape) != tuples.shape[1]):
        return None
    if tuples.shape[1] > 2 and not hints.layout and math.prod(tuples.max(axis=0).tolist()) > 50 * len(tuples):
        return None  # Too few squares for so large a box: these are rows of something else.
    if _opens_with_size(tuples):
        stated, tuples = tuple(tuples[0].tolist()), tuples[1:]
        said.append("after a size line")
    path, departures = unchained(tuples)
    base = _base(path, hints) if hints.count_from is None else hints.count_from
    named = _COLUMN_FIRST.search(text[:1000]) and not _ROW_FIRST.search(text[:1000])
    swapped = hints.layout == "xy" or (
        hints.layout is None and (bool(named) or _fits_swapped(path - base, hints))
    )

    def read(base: int, swapped: bool) -> Reading:
        order = slice(None, None, -1 if swapped else 1)
        points = path[:, order] - base
        shape = hints.board.shape if hints.board else spanned_shape(points, stated)
        pair = "(column, row) pairs" if swapped else "(row, column) pairs"
        kind = " ".join([f"{pair if len(shape) == 2 else 'coordinates'} from {base}", *said])
        origins = {step: square[order] - base for step, square in departures.items()}
        return path_reading(points, shape, kind, "xy" if swapped else "pairs", hints, origins, holes_unstated)

    reading = read(base, swapped)
    rivals = list(reading.rivals)
    if hints.layout is None and path.shape[1] == 2 and len(path) < 10_000:
        rivals.append(read(base, not swapped))
    if hints.count_from is None and hints.board and path.min() > 0:
        rivals.append(replace(read(1 - base, swapped), flag=f"--count-from {1 - base}"))
    return replace(reading, rivals=tuple(rivals))


def _without_step_column(tuples: Ints) -> Ints:
    """A column that numbers the rows also puts them in order."""
    for column in (0, -1) if tuples.shape[1] > 2 and len(tuples) > 3 else ():
        steps = tuples[:, column]
        if (
            len(np.unique(steps)) > 0.9 * len(steps)
            and 0 <= steps.min() <= 1
            and steps.max() <= len(steps) + 2
        ):
            return np.delete(tuples, column, axis=1)[np.argsort(steps, kind="stable")]
    return tuples


def _opens_with_size(tuples: Ints) -> bool:
    size, rest = tuples[0], tuples[1:]
    if len(rest) < 3 or (size == rest[-1]).all():
        return False
    spans = rest.max(axis=0) + (rest.min() == 0)
    visits = len(rest) - bool((rest[0] == rest[-1]).all())
    return sorted(spans) == sorted(size) and (rest.min() == 0 or visits == math.prod(size.tolist()))


def _base(path: Ints, hints: Hints) -> int:
    zeros = int((path <= 0).any(axis=1).sum())
    if hints.board:
        beyond = int((path >= hints.board.shape).any(axis=1).sum())
        return int(beyond > zeros)
    return int(
        zeros == 0 or (zeros == 1 and len(path) > 11 and len(path) >= math.prod(path.max(axis=0).tolist()))
    )


def _fits_swapped(points: Ints, hints: Hints) -> bool:
    if hints.board is None or len(hints.board.shape) != 2:
        return False
    shape = hints.board.shape
    return bool((points >= shape).any(axis=1).sum() > 1 and (points[:, ::-1] < shape).all())


def flat_readings(text: str, hints: Hints) -> list[Reading]:
    """Numbers with no rows to them: the squares' indices, a flattened grid, or coordinates two by two."""
    lines = [line.rpartition(":")[2] for line in SIZE.sub(" ", without_code(text)).split("\n")]
    lines = [line for line in lines if not re.search("[A-Za-z]{2}", line)]
    if any(re.search(r"[^\W\d_]|[0-9]\.0*[1-9]", line) for line in lines):
        return []  # Reading round a mistyped number would hide it.
    runs = [run for line in lines if (run := _INTEGER.findall(line))]
    stated = stated_shape(text)
    if len(runs) > 1 and len(runs[0]) <= 2 < len(runs[1]):
        stated, runs = (int(runs[0][0]), int(runs[0][-1])), runs[1:]
    numbers = np.array([int(number) for number in itertools.chain.from_iterable(runs)], np.int64)
    return number_readings(numbers, hints, stated) if len(numbers) else []


def number_readings(numbers: Ints, hints: Hints, stated: Shape | None = None) -> list[Reading]:
    stated = hints.board.shape if hints.board else stated
    if 2 * len(np.unique(numbers)) <= len(numbers) and hints.allows("pairs", "xy") and len(numbers) % 2 == 0:
        paired = coordinate_reading(numbers.reshape(-1, 2), hints)
        if paired and (hints.layout or paired.fit(hints) >= 0.5):
            return [paired]
    if hints.allows("pairs", "xy") and len(numbers) > 5 and 10 < numbers.min() < numbers.max() < 100:
        paired = coordinate_reading(np.column_stack(np.divmod(numbers, 10)), hints)  # 23 is row 2, column 3.
        if paired and paired.fit(hints) >= 0.8:
            return [paired]
    readings = []
    if hints.allows("indices") and numbers.min() >= 0 and numbers.max() <= MAX_CELLS:
        base = int(numbers.min() > 0) if hints.count_from is None else hints.count_from
        if stated and hints.count_from is None and hints.board and hints.board.holes is not None:
            base = int(numbers.min() > np.flatnonzero(hints.board.mask())[0])
        indices = numbers - base
        cells = int(indices.max()) + 1
        sizes = [cells, len(numbers), (math.isqrt(max(0, cells - 1)) + 1) ** 2]
        shape = stated if stated and min(stated) > 0 else _best_shape(indices, sizes, hints)
        kind = f"square indices from {base}, row by row"
        readings.append(path_reading(_unravelled(indices, shape), shape, kind, "indices", hints))
    if hints.allows("grid") and len(numbers) <= MAX_CELLS and numbers.max() > 0:
        order = np.argsort(numbers, kind="stable")
        fits = stated and math.prod(stated) == len(numbers)
        shape = stated if stated and fits else _best_shape(order[numbers[order] > 0], [len(numbers)], hints)
        values = numbers.reshape(shape)
        marks = {"-1": values < 0} if values.min() < 0 else {}
        readings.append(grid_reading(Grid(values.clip(min=-1), marks, ("written flat",)), hints))
    return readings


def _unravelled(indices: Ints, shape: Shape) -> Ints:
    """Like np.unravel_index, but an index past the end gives a square off the board."""
    rows, rest = np.divmod(indices, math.prod(shape[1:]))
    return np.stack([rows, *np.unravel_index(rest, shape[1:])], axis=-1)


def _best_shape(indices: Ints, sizes: list[int], hints: Hints) -> Shape:
    """Of the rectangles with one of these areas, the squarest on which most steps are moves."""
    shapes = [
        shape
        for size in dict.fromkeys(sizes)
        for side in range(math.isqrt(max(0, size)), 0, -1)
        if size % side == 0
        for shape in ((side, size // side), (size // side, side))
    ]

    def fit(shape: Shape) -> float:
        sample = _unravelled(indices[:_SAMPLED_STEPS], shape)
        share = Reading(Attempt.from_path(hints.plain_board(shape), sample), "").fit(hints)
        return min(share, 0.8) if share >= 0.5 else 0  # A few mistakes must not change the shape.

    return max(shapes, key=fit)
