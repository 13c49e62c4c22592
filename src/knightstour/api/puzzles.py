"""Making and grading puzzles."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from knightstour.api.inputs import (
    BoardLike,
    PieceLike,
    describe_board,
    make_request,
    whole_number,
)
from knightstour.model.clock import Clock, report
from knightstour.model.errors import InputError, Undecided, one_of
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike, SquareLike
from knightstour.read.decoding import read_bytes
from knightstour.special.puzzles.values import DIFFICULTIES, Grade, Puzzle
from knightstour.write.saved_puzzles import describe_saved, read_puzzles

MAX_PUZZLES = 1000
PATTERNS = ("half-turn", "quarter-turn", "mirror")


def make_puzzles(
    board: BoardLike,
    count: int = 1,
    difficulty: str = "medium",
    *,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    pattern: str | None = None,
    ends: bool = True,
    seed: int | None = None,
    time_limit: float | None = None,
) -> list[Puzzle]:
    """Different puzzles, each with one solution, that need the rules of their grade.

    `pattern` is the symmetry of the squares with clues: "half-turn", "quarter-turn" or "mirror". `ends` shows
    the first and last steps; False hides them. Raises NoTour if the board has no tour, and Undecided if no
    puzzle of that grade turns up. If time runs out, or the board has no more to give, the list is short.
    After Ctrl-C, those made so far are in the `puzzles` of the KeyboardInterrupt.

    >>> make_puzzles("5x5", 2, "easy", seed=1)[0].difficulty
    'easy'
    """
    request = make_request(
        board,
        piece=piece,
        topology=topology,
        closed=closed,
        start=start,
        end=end,
        require=require,
        forbid=forbid,
    )
    made: list[Puzzle] = []
    try:
        made.extend(puzzle_stream(request, count, difficulty, pattern, ends, seed, Clock(time_limit)))
    except Undecided:
        if not made:
            raise
    except KeyboardInterrupt as interrupt:
        interrupt.puzzles = made  # type: ignore[attr-defined]
        raise
    return made


def checked_count(count: int) -> int:
    return whole_number(count, "the number of puzzles", 1, MAX_PUZZLES)


def puzzle_stream(
    request: Request,
    count: int,
    difficulty: str,
    pattern: str | None,
    ends: bool,
    seed: int | None,
    clock: Clock,
) -> Iterator[Puzzle]:
    """The puzzles of `make_puzzles`, each as soon as it is made."""
    from knightstour.special.puzzles.making import Design, Setter

    count = checked_count(count)
    design = Design(
        one_of(difficulty, "difficulty", DIFFICULTIES),
        None if pattern is None else one_of(pattern, "pattern", PATTERNS),
        bool(ends),
    )
    seed = 0 if seed is None else whole_number(seed, "the seed")
    # With one stream for all grades, an easy book would give away the answers of a hard one.
    rng = np.random.default_rng([seed, DIFFICULTIES.index(design.difficulty)])
    setter = Setter(request, design, clock, rng)
    for number in range(count):
        report(f"making puzzle {number + 1:,} of {count:,}", number / count)
        yield setter.new_puzzle()


def grade_puzzle(
    puzzle: Puzzle | Request | BoardLike,
    *,
    number: int | None = None,
    piece: PieceLike | None = None,
    topology: str | None = None,
    closed: bool = False,
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    time_limit: float | None = None,
) -> Grade:
    """Whether no tour, one or many fit the clues; how hard the puzzle is; and the chain of deductions.

    Give a Puzzle, or a board with clues in any form. A saved file of puzzles brings its own piece and rules,
    and `number` picks one of them. Raises Undecided if time runs out.

    >>> print(grade_puzzle("1 . . .\\n. . . .\\n. . . 12"))
    The puzzle has one solution, and is easy.
    """
    from knightstour.special.puzzles.grading import grade

    given = describe_puzzle(puzzle, number)[0]
    request = make_request(
        given.board,
        piece=piece or given.piece,
        topology=topology,
        closed=closed or given.closed,
        require=require,
        forbid=forbid,
    )
    return grade(request, Clock(time_limit))


def describe_puzzle(
    puzzle: Puzzle | Request | BoardLike, number: int | None = None, hole: str | None = None
) -> tuple[Request, str]:
    """The puzzle with the rules that it brings, and how it was read."""
    if isinstance(puzzle, Puzzle | Request):
        requests, reading = [puzzle.request if isinstance(puzzle, Puzzle) else puzzle], ""
    else:
        requests, reading = _read(puzzle, hole)
    chosen = 1 if number is None else whole_number(number, "the number of the puzzle", 1, len(requests))
    return requests[chosen - 1], reading or describe_saved(requests, chosen)


def _read(source: Any, hole: str | None) -> tuple[list[Request], str]:
    contents = source
    if isinstance(source, str) and source == "-":
        contents = source = read_bytes(source)  # Standard input can be read only once.
    elif isinstance(source, str | os.PathLike) and os.path.isfile(source):
        contents = read_bytes(source)
    if isinstance(contents, str | bytes) and (saved := read_puzzles(contents)):
        if hole is not None:
            raise InputError("a saved file of puzzles marks its own holes")
        return saved, ""
    board, reading = describe_board(source, hole=hole)
    return [Request(board)], reading or f"the {board}"
