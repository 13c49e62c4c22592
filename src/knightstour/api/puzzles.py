"""Making and grading puzzles."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Unpack

import numpy as np

from knightstour.api.inputs import (
    DEFAULT_PIECE,
    BoardKeywords,
    BoardLike,
    PieceLike,
    make_request,
    pose,
    whole_number,
)
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike, SquareLike
from knightstour.outcome.errors import Undecided, one_of
from knightstour.puzzles.values import DIFFICULTIES, Grade, Puzzle
from knightstour.read.posed import Posed
from knightstour.runtime.clock import Clock, report

MAX_PUZZLES = 1000
PATTERNS = ("half-turn", "quarter-turn", "mirror")


def make_puzzles(
    board: BoardLike,
    count: int = 1,
    difficulty: str = "medium",
    *,
    piece: PieceLike = DEFAULT_PIECE,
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
    **on_board: Unpack[BoardKeywords],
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
        **on_board,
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
    from knightstour.puzzles.making import PuzzleDesign, Setter

    count = checked_count(count)
    design = PuzzleDesign(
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
    **on_board: Unpack[BoardKeywords],
) -> Grade:
    """Whether no tour, one or many fit the clues; how hard the puzzle is; and the chain of deductions.

    Give a Puzzle, or a board with clues in any form. A saved file of puzzles brings its own piece and rules,
    and `number` picks one of them. Raises Undecided if time runs out.

    >>> print(grade_puzzle("1 . . .\\n. . . .\\n. . . 12"))
    The puzzle has one solution, and is easy.
    """
    from knightstour.puzzles.grading import grade

    given = puzzle.request if isinstance(puzzle, Puzzle) else puzzle
    if isinstance(given, Request):
        given = Posed(given.board, "", given.piece, given.closed)
    posed = pose(given, topology=topology, number=number, **on_board)
    request = make_request(posed, piece=piece, closed=closed, require=require, forbid=forbid)
    return grade(request, Clock(time_limit))
