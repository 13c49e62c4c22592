"""What the cells of a numbered grid mean: steps, holes, or squares that were never visited."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from knightstour.check.faults import Attempt
from knightstour.check.legality import is_move
from knightstour.model.squares import square_name
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.hints import Hints, Reading, shape_text
from knightstour.read.tables import cells
from knightstour.read.tables.cells import cell_value, mark_text
from knightstour.read.tables.rectangles import CellTable
from knightstour.read.tours.choosing import count_moves
from knightstour.read.tours.hundreds import with_hundreds
from knightstour.runtime.arrays import Ints, Mask

VARIED = 0.6  # Of step numbers, nearly all differ. Coordinates repeat.

_PLAIN_NUMBER = re.compile("[0-9]{1,15}")
_HOLE = re.compile(r"(?i)[#*xh×✕✖✗❌█■▓▒⬛]+|hole")
_SURE_HOLES = set("#█■")
_GAP = re.compile(r"[-._?·0]*|-[0-9]+|" + "|".join(cells.NULL_WORDS))


@dataclass(frozen=True, eq=False)
class NumberGrid:
    """`values` holds the numbers as written, and -1 wherever one of the `marks` stands."""

    values: Ints
    marks: dict[str, Mask]
    notes: tuple[str, ...] = ()
    hole_marks: tuple[str, ...] = ()  # Marks that are holes in this file, though not in all.

    @staticmethod
    def from_table(table: CellTable) -> NumberGrid:
        marks: dict[str, int] = {}
        codes: dict[str, int] = {}
        for cell in dict.fromkeys(itertools.filterfalse(_PLAIN_NUMBER.fullmatch, table.cells)):
            value = cell_value(cell)
            if isinstance(value, int):
                codes[cell] = value
            elif value is not None and _is_mark(value) and len(marks) < cells.MAX_MARKS + (value in marks):
                codes[cell] = marks.setdefault(value, -1 - len(marks))
            else:
                square = map(int, np.unravel_index(table.cells.index(cell), table.shape))
                name = square_name(square, table.shape)
                raise InputError(f"cannot read {quoted(cell)}, on {name}, as a step number or a hole")
        numbers = map(int, map(codes.get, table.cells, table.cells) if codes else table.cells)
        values = np.fromiter(numbers, np.int64, len(table.cells)).reshape(table.shape)
        masks = {mark: values == code for mark, code in marks.items()}
        return NumberGrid(values.clip(min=-1), masks, table.notes)

    @staticmethod
    def from_array(numbers: Ints, notes: tuple[str, ...] = ()) -> NumberGrid:
        return NumberGrid(numbers.clip(min=-1), {"-1": numbers < 0} if numbers.min() < 0 else {}, notes)

    @property
    def is_varied(self) -> bool:
        numbers = np.sort(self.values[self.values > 0])
        return bool(np.count_nonzero(np.diff(numbers, prepend=0)) >= VARIED * len(numbers))


def _is_mark(text: str) -> bool:
    """A stray letter is a slip."""
    return not text.isalpha() or text.lower() in cells.KNOWN_WORDS or set(text.lower()) <= set("xoh")


def numberings(grid: NumberGrid, hints: Hints) -> Iterator[Reading]:
    """The grid as it is written, and then with the hundreds that it may have left out."""
    grid = _with_named_steps(_on_given_board(grid, hints), hints)
    has_steps = (grid.values > 0).any() or (grid.values == 0).sum() == 1
    if has_steps and (grid.is_varied or hints.layout):
        yield _with_rivals(grid, hints)
    if hints.count_from != 0 and (steps := with_hundreds(grid.values, hints)) is not None:
        yield _with_rivals(replace(grid, values=steps, notes=("written modulo 100", *grid.notes)), hints)


def _with_rivals(grid: NumberGrid, hints: Hints) -> Reading:
    """The likeliest meaning of the grid's zeros and marks, with the others as its rivals."""
    first = _first_number(grid, hints) if hints.count_from is None else hints.count_from
    reading = _read(grid, hints, first)
    rivals = []
    if hints.count_from is None and (grid.values == 0).sum() == 1 and (grid.values > 0).any():
        rivals.append(replace(_read(grid, hints, 1 - first), option=("count_from", 1 - first)))
    marks = _marks(grid, first)
    if hints.hole is None and hints.board is None and set(marks) - _SURE_HOLES:
        every = " ".join(mark or "blank" for mark in marks)
        for hole in (every, " ".join(mark for mark in marks if mark in _SURE_HOLES) or "none"):
            rivals.append(replace(_read(grid, replace(hints, hole=hole), first), option=("hole", hole)))
        if not all(_is_hole(mark, grid, hints) for mark in marks):
            advice = Advice("If the cells with no step are holes, say so with {}", "hole", every)
            reading = replace(reading, advice=(advice,))
    return replace(reading, rivals=tuple(rivals))


def _on_given_board(grid: NumberGrid, hints: Hints) -> NumberGrid:
    """A 0 on a hole of the board is no step, and blank rows and columns at the edges may be lost."""
    if hints.board is None or hints.board.holes is None:
        return grid
    board, squares = hints.board, hints.board.squares()
    lost = np.column_stack([squares.min(axis=0), board.shape - squares.max(axis=0) - 1])
    if grid.values.shape == tuple(board.shape - lost.sum(axis=1)):
        marks = {mark: np.pad(mask, lost) for mark, mask in grid.marks.items()}
        grid = replace(grid, values=np.pad(grid.values, lost, constant_values=-1), marks=marks)
    if grid.values.shape != board.shape:
        return grid
    return replace(grid, values=np.where((grid.values == 0) & board.holes, -1, grid.values))


def _with_named_steps(grid: NumberGrid, hints: Hints) -> NumberGrid:
    """Give numbers to cells such as `S`, `end` and a knight's sign."""
    values, marks, notes = grid.values.copy(), dict(grid.marks), list(grid.notes)
    for mark, mask in grid.marks.items():
        word, numbers = mark.lower(), values[values > 0]
        if mask.sum() != 1 or not len(numbers) or (hints.hole is not None and hints.calls_hole(mark)):
            continue
        lowest = int(numbers.min())
        is_lone_sign = mark != "#" and not _GAP.fullmatch(word) and len(grid.marks) == 1
        if word not in cells.STEP_WORDS and not (is_lone_sign and lowest == 2):
            continue
        starts = word in cells.START_WORDS or (word not in cells.END_WORDS and lowest == 2)
        if word in cells.KNIGHT_SIGNS and lowest == 1 and not (values == 0).any():
            starts = _joined(mask, values == 1, hints) and not _joined(mask, values == numbers.max(), hints)
        values[mask] = min(1, lowest - 1) if starts else numbers.max() + 1
        notes.append(f"{mark_text(mark)} is the {'first' if starts else 'last'} step")
        del marks[mark]
    return replace(grid, values=values, marks=marks, notes=tuple(notes))


def _joined(one: Mask, other: Mask, hints: Hints) -> bool:
    """Whether a move joins a cell of one mask to one of the other. Each is expected to hold one cell."""
    board, piece = hints.plain_board(one.shape), hints.mover
    origins, goals = np.argwhere(one)[:2], np.argwhere(other)[:2]
    return any(is_move(board, piece, tuple(origin), tuple(goal)) for origin in origins for goal in goals)


def _first_number(grid: NumberGrid, hints: Hints) -> int:
    """A lone 0 is a step if it leads to 1. Else zeros are steps only in a faulty grid whose top step fits."""
    zeros, numbered = int((grid.values == 0).sum()), int((grid.values >= 0).sum())
    if not zeros or (hints.hole is not None and hints.calls_hole("0")):
        return 1
    if zeros == 1 and (numbered == 1 or _joined(grid.values == 0, grid.values == 1, hints)):
        return 0
    if not grid.values.max() == numbered - 1 > 1:
        return 1
    without_zeros = _read(grid, replace(hints, hole="none"), 1).attempt
    return int(count_moves(without_zeros, hints.mover).share == 1)


def _marks(grid: NumberGrid, first: int) -> dict[str, Mask]:
    zeros = grid.values == 0
    return grid.marks | ({"0": zeros} if first == 1 and zeros.any() else {})


def _read(grid: NumberGrid, hints: Hints, first: int) -> Reading:
    values, shape, marks = grid.values.ravel(), grid.values.shape, _marks(grid, first)
    visited = np.flatnonzero(values >= first)
    if not len(visited):
        raise InputError("the grid has no step numbers, only zeros")
    visited = visited[np.argsort(values[visited], kind="stable")]
    said = [f"a grid of {shape_text(shape)}" if len(shape) == 2 else shape_text(shape), f"steps from {first}"]
    if hints.board is not None and hints.board.shape == shape:
        board = hints.board
        said += ["holes as on the given board"] if marks and board.holes is not None else []
    else:
        holes = {mark: mask for mark, mask in marks.items() if _is_hole(mark, grid, hints)}
        board = hints.plain_board(shape).replace(holes=np.any([*holes.values()], axis=0) if holes else None)
        said += [f"{mark_text(mark)} is a hole" for mark in holes]
    said += [f"{mark_text(mark)} is unvisited" for mark, mask in marks.items() if (mask & board.mask()).any()]
    squares = np.stack(np.unravel_index(visited, shape), axis=-1)
    attempt = Attempt(board, squares, values[visited] - first + 1, first)
    return Reading(attempt, (*said, *grid.notes), evident=True)


def _is_hole(mark: str, grid: NumberGrid, hints: Hints) -> bool:
    """A gap that could be either is unvisited: a checker must not pass a stuck path by guessing."""
    if hints.hole is not None:
        return hints.calls_hole(mark)
    return bool(_HOLE.fullmatch(mark)) or mark in grid.hole_marks
