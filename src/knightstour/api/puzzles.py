"""Making and grading puzzles."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np

from knightstour.api.inputs import BoardLike, checked_seed, make_request, whole_number
from knightstour.api.keywords import MoveKeywords, TourKeywords, takes
from knightstour.model.squares import MoveLike
from knightstour.outcome.errors import Undecided, one_of
from knightstour.puzzles.values import DIFFICULTIES, Grade, Puzzle
from knightstour.runtime.clock import Clock, report
from knightstour.write.saved_puzzles import puzzles_json, split_into_sets

MAX_PUZZLES = 1000
PATTERNS = ("half-turn", "quarter-turn", "mirror")
_STREAMS = ("easy", "medium", "hard", "fiendish", "beginner")  # What a seed gives depends on this order.


class Puzzles(list[Puzzle]):
    """The puzzles that were made. If they are too few, `stop` is the Undecided that says why."""

    stop: Undecided | None = None

    def as_json(self) -> dict[str, Any]:
        return puzzles_json(split_into_sets(self))


@takes(MoveKeywords)
def make_puzzles(
    board: BoardLike,
    count: int = 1,
    difficulty: str = "medium",
    *,
    pattern: str | None = None,
    ends: bool = True,
    seed: int | str | None = None,
    time_limit: float | None = None,
    **rules: Unpack[MoveKeywords],
) -> Puzzles:
    """Different puzzles, each with one solution, that need the rules of their grade.

    `pattern` is the symmetry of the squares with clues: "half-turn", "quarter-turn" or "mirror". `ends` shows
    the first and last steps; False hides them. Raises NoTour if the board has no tour, and Undecided if no
    puzzle of that grade turns up. If time runs out, or the board has no more to give, the list is short.
    After Ctrl-C, those made so far are in the `puzzles` of the KeyboardInterrupt.

    >>> make_puzzles("5x5", 2, "easy", seed=1)[0].difficulty
    'easy'
    """
    from knightstour.puzzles.making import PuzzleDesign, Setter

    request, clock, count = make_request(board, **rules), Clock(time_limit), checked_count(count)
    pattern = None if pattern is None else one_of(pattern, "pattern", PATTERNS)
    design = PuzzleDesign(one_of(difficulty, "difficulty", DIFFICULTIES), pattern, bool(ends))
    # With one stream for all grades, an easy book would give away the answers of a hard one.
    rng = np.random.default_rng([checked_seed(seed) or 0, _STREAMS.index(difficulty)])
    made = Puzzles()
    try:
        setter = Setter(request, design, clock, rng, count)
        for number in range(count):
            report(f"making puzzle {number + 1:,} of {count:,}", number / count)
            made.append(setter.new_puzzle())
    except Undecided as stop:
        if not made:
            raise
        made.stop = stop
    except (KeyboardInterrupt, MemoryError) as stop:
        vars(stop).update(puzzles=made, finished=made)
        raise
    return made


def checked_count(count: int) -> int:
    return whole_number(count, "the number of puzzles", 1, MAX_PUZZLES)


@takes(TourKeywords, piece=None)
def grade_puzzle(
    puzzle: Puzzle | BoardLike,
    *,
    number: int | None = None,
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    time_limit: float | None = None,
    **rules: Unpack[TourKeywords],
) -> Grade:
    """Whether no tour, one or many fit the clues; how hard the puzzle is; and the chain of deductions.

    Give a Puzzle, or a board with clues in any form. A saved file of puzzles brings its own piece and rules,
    and `number` picks one of them. Raises Undecided if time runs out.

    >>> print(grade_puzzle("1 . . .\\n. . . .\\n. . . 12"))
    The puzzle has one solution, and is easy.
    """
    from knightstour.puzzles.grading import grade

    given = puzzle.request if isinstance(puzzle, Puzzle) else puzzle
    request = make_request(given, number=number, require=require, forbid=forbid, **rules)
    return grade(request, Clock(time_limit))
