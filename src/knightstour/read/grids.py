"""What the cells of a numbered grid mean: steps, holes, or squares that were never visited."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knightstour.model.advice import Advice
from knightstour.model.arrays import Ints, Mask
from knightstour.model.errors import InputError, quoted
from knightstour.model.faults import Attempt
from knightstour.model.legality import is_move
from knightstour.model.piece import KNIGHT
from knightstour.model.squares import square_name
from knightstour.read.hints import Hints, Reading, mark_text, shape_text
from knightstour.read.tables import Table

START_WORDS = {"s", "st", "start", "begin", "first"}
END_WORDS = {"e", "f", "end", "fin", "finish", "last", "goal", "stop"}
KNIGHT_SIGNS = {"n", "k", "kn", "kt", "knight", "♞", "♘", "🐴", "🐎", "@"}
NULL_WORDS = {"none", "null", "nan", "na", "nil", "n/a"}
MAX_MARKS = 12  # Kinds of symbol in one grid.

_NAMED_STEPS = START_WORDS | END_WORDS | KNIGHT_SIGNS
_NUMBER = re.compile(
    r"(?P<before>[^0-9]{0,12})(?P<digits>[0-9]{1,3}(?:[,'][0-9]{3}){1,2}(?![0-9])|[0-9]{1,15})"
    r"(?:[.,]0{0,20})?(?:/[0-9]{1,15})?(?P<after>[^0-9]{0,12})"
)
_DECORATING_WORDS = _NAMED_STEPS | {"st", "nd", "rd", "th"}
_NEGATIVE = re.compile(r"-0*([0-9]{1,9})(?:[.,]0{0,20})?")
_MARK = re.compile(r"[\W_]{1,12}|([^\W\d])\1{0,4}")
_HOLE = re.compile(r"(?i)[#*xh×✕✖✗❌█■▓▒⬛]+|hole")
_GAP = re.compile(r"[-._?·0]*|-[0-9]+|" + "|".join(NULL_WORDS))
_MIN_FIGURE_GAPS = 12


def cell_value(cell: str) -> int | str | None:
    """A number, a mark (such as `#`, `-1` or `start`), or None if the cell is neither."""
    if len(cell) < 16 and cell.isascii() and cell.isdigit():
        return int(cell)
    if negative := _NEGATIVE.fullmatch(cell):
        return f"-{negative[1]}" if int(negative[1]) else 0
    if (number := _NUMBER.fullmatch(cell)) and _is_decoration(number["before"], number["after"]):
        return int(re.sub("[,']", "", number["digits"]))
    word = cell.strip("*").lower()
    if word in _NAMED_STEPS or word in NULL_WORDS or word == "hole":
        return cell.strip("*")
    return cell if not cell or _MARK.fullmatch(cell) else None


def _is_decoration(before: str, after: str) -> bool:
    """Signs and a word such as "start" may stand round a step number. Other letters are a slip."""
    words = re.findall(r"[^\W_]+", f"{before} {after}".lower())
    return set(words) <= _DECORATING_WORDS


def _is_known_word(word: str) -> bool:
    return word in _NAMED_STEPS or word in NULL_WORDS or word == "hole" or set(word) <= set("xoh")


def is_grid_cell(cell: str) -> bool:
    return cell_value(cell) is not None


@dataclass(frozen=True, eq=False)
class Grid:
    """`values` holds the numbers as written, and -1 wherever one of the `marks` stands."""

    values: Ints
    marks: dict[str, Mask]
    notes: tuple[str, ...] = ()
    hole_marks: tuple[str, ...] = ()  # Marks that this format keeps for holes.

    @staticmethod
    def from_table(table: Table) -> Grid:
        marks: dict[str, int] = {}
        codes: dict[str, int] = {}
        for cell in dict.fromkeys(cell for cell in table.cells if len(cell) > 15 or not cell.isdecimal()):
            value = cell_value(cell)
            if isinstance(value, str) and value.isalpha() and not _is_known_word(value.lower()):
                value = None
            if isinstance(value, str) and len(marks) < MAX_MARKS + (value in marks):
                codes[cell] = marks.setdefault(value, -1 - len(marks))
            elif isinstance(value, int):
                codes[cell] = value
            else:
                name = square_name(
                    map(int, np.unravel_index(table.cells.index(cell), table.shape)), table.shape
                )
                raise InputError(f"cannot read {quoted(cell)}, on {name}, as a step number or a hole")
        values = np.array([codes[cell] if cell in codes else int(cell) for cell in table.cells], np.int64)
        values = values.reshape(table.shape)
        masks = {mark: values == code for mark, code in marks.items()}
        outlined = list(masks) == [""] and not table.delimiter and _is_figure(masks[""])
        return Grid(values.clip(min=-1), masks, table.notes, ("",) if outlined else ())

    @staticmethod
    def from_array(numbers: Ints, notes: tuple[str, ...] = ()) -> Grid:
        return Grid(numbers.clip(min=-1), {"-1": numbers < 0} if numbers.min() < 0 else {}, notes)

    @cached_property
    def variety(self) -> float:
        """The share of numbers that differ: near 1 for steps, and low for coordinates."""
        numbers = np.sort(self.values[self.values > 0])
        return int(np.count_nonzero(np.diff(numbers, prepend=0))) / max(1, len(numbers))


def grid_reading(grid: Grid, hints: Hints) -> Reading:
    """The likeliest meaning of the grid, with the others as its rivals."""
    grid = _with_named_steps(_on_given_board(grid, hints), hints)
    if not (grid.values >= 0).any():
        raise InputError("the grid has no step numbers")
    first = _first_number(grid, hints) if hints.count_from is None else hints.count_from
    reading = _read(grid, hints, first)
    rivals = []
    if hints.count_from is None and (grid.values == 0).sum() == 1 and (grid.values > 0).any():
        rivals.append(replace(_read(grid, hints, 1 - first), option=("count_from", 1 - first)))
    marks = _marks(grid, first)
    if hints.hole is None and hints.board is None and set(marks) - set("#█■"):
        every = " ".join(mark or "blank" for mark in marks)
        sure = " ".join(mark for mark in marks if mark in set("#█■")) or "none"
        for hole in (every, sure):
            rivals.append(replace(_read(grid, replace(hints, hole=hole), first), option=("hole", hole)))
        if not all(_is_hole(mark, grid, hints) for mark in marks):
            advice = Advice("If the cells with no step are holes, say so with {}", "hole", every)
            reading = replace(reading, advice=(advice,))
    return replace(reading, rivals=tuple(rivals))


def _on_given_board(grid: Grid, hints: Hints) -> Grid:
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


def _with_named_steps(grid: Grid, hints: Hints) -> Grid:
    """Give numbers to cells such as `S`, `end` and a knight's sign."""
    values, marks, notes = grid.values.copy(), dict(grid.marks), list(grid.notes)
    for mark, mask in grid.marks.items():
        word, numbers = mark.lower(), values[values > 0]
        if mask.sum() != 1 or not len(numbers) or (hints.hole is not None and hints.calls_hole(mark)):
            continue
        lowest, zeros = int(numbers.min()), (values == 0).sum()
        lone = mark != "#" and not _GAP.fullmatch(word) and len(grid.marks) == 1
        if word not in _NAMED_STEPS and not (lone and lowest == 2):
            continue
        starts = word in START_WORDS or (word not in END_WORDS and lowest == 2)
        if word in KNIGHT_SIGNS and lowest == 1 and not zeros:
            starts = _joined(mask, values == 1, hints) and not _joined(mask, values == numbers.max(), hints)
        values[mask] = min(1, lowest - 1) if starts else numbers.max() + 1
        notes.append(f"{mark_text(mark)} is the {'first' if starts else 'last'} step")
        del marks[mark]
    return replace(grid, values=values, marks=marks, notes=tuple(notes))


def _joined(one: Mask, other: Mask, hints: Hints) -> bool:
    """Whether a move joins a cell of one mask to one of the other. Each is expected to hold one cell."""
    board, piece = hints.plain_board(one.shape), hints.piece or KNIGHT
    origins, goals = np.argwhere(one)[:2], np.argwhere(other)[:2]
    return any(is_move(board, piece, tuple(origin), tuple(goal)) for origin in origins for goal in goals)


def _first_number(grid: Grid, hints: Hints) -> int:
    values = grid.values
    zeros, numbered = int((values == 0).sum()), int((values >= 0).sum())
    if hints.hole is not None and hints.calls_hole("0"):
        return 1
    if zeros != 1:
        return 0 if zeros and values.max() == numbered - 1 > 1 else 1
    if numbered == 1 or _joined(values == 0, values == 1, hints):
        return 0
    # A lone 0 that does not lead to 1 is no step, unless the rest is faulty too and the top number fits.
    flawless = _read(grid, replace(hints, hole="none"), 1).fit(hints).share == 1 and grid.variety == 1
    return 1 if flawless or values.max() == numbered else 0


def _marks(grid: Grid, first: int) -> dict[str, Mask]:
    zeros = grid.values == 0
    return grid.marks | ({"0": zeros} if first == 1 and zeros.any() else {})


def _read(grid: Grid, hints: Hints, first: int) -> Reading:
    values, shape = grid.values.ravel(), grid.values.shape
    cells = np.flatnonzero(values >= first)
    if not len(cells):
        raise InputError("the grid has no step numbers, only zeros")
    cells = cells[np.argsort(values[cells], kind="stable")]
    squares = np.stack(np.unravel_index(cells, shape), axis=-1)
    said = [f"a grid of {shape_text(shape)}".replace("a grid of a ", "a "), f"steps from {first}"]
    marks = _marks(grid, first)
    if hints.board is not None and hints.board.shape == shape:
        board = hints.board
        if marks and board.holes is not None:
            said.append("holes as on the given board")
    else:
        holes = np.zeros(shape, bool)
        for mark in (mark for mark in marks if _is_hole(mark, grid, hints)):
            holes |= marks[mark]
            said.append(f"{mark_text(mark)} is a hole")
        board = hints.plain_board(shape).replace(holes=holes)
    said += [f"{mark_text(mark)} is unvisited" for mark, mask in marks.items() if (mask & board.mask()).any()]
    attempt = Attempt(board, squares, values[cells] - first + 1, first)
    return Reading(attempt, (*said, *grid.notes), evident=True)


def _is_hole(mark: str, grid: Grid, hints: Hints) -> bool:
    """A gap that could be either is unvisited: a checker must not pass a stuck path by guessing."""
    if hints.hole is not None:
        return hints.calls_hole(mark)
    return bool(_HOLE.fullmatch(mark)) or mark in grid.hole_marks


def _is_figure(blank: Mask) -> bool:
    """Whether blank space outlines a figure, as no stuck walk does: large, symmetric, with no corners."""
    corners = blank[np.ix_(*[[0, -1]] * blank.ndim)]
    images = [np.flip(blank), *(np.flip(blank, axis) for axis in range(blank.ndim))]
    symmetric = any((image == blank).all() for image in images)
    return bool(symmetric and corners.all() and _MIN_FIGURE_GAPS <= blank.sum() < blank.size / 2)
