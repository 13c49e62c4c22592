"""The rules of `solving.deduction`, cut into inferences so small that each is one sentence.

An inference looks at a pad, and gives the mark that it would make, or None if it has nothing new. For each
level they reach the same grid as the kernels do, so they can stand in for them.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from knightstour.puzzles.pad import Pad, has, members
from knightstour.solving.deduction import rules

Mark = tuple[Callable[[Pad, int, int], None], int, int]  # A method of Pad, a step or square, and a set.
Inference = tuple[Any, ...]  # One of the functions here, and its arguments after the pad.


class Level(NamedTuple):
    rules: int
    horizon: int  # How many moves a route is followed from a placed step.


def apply(pad: Pad, inference: Inference) -> bool:
    """Make the inference's mark, and say whether it had one."""
    if mark := inference[0](pad, *inference[1:]):
        mark[0](pad, mark[1], mark[2])
    return bool(mark)


def findings(pad: Pad, level: Level) -> Iterator[Inference]:
    """One round of the level's inferences that lead up to placing a step. Some may find nothing."""
    missing = list(members(pad.missing))
    unsettled = [one for one in range(pad.size) if has(pad.empty, one) or pad.moves[one] != pad.joined[one]]
    yield from ((route, step, level.horizon) for step in missing + missing[::-1])
    for rule, kinds in _AT_A_SQUARE.items():
        if level.rules & rule:
            yield from ((kind, square) for kind in kinds for square in unsettled)
    for square in members(pad.empty if level.rules & rules.ONLY_STEP else 0):
        partners = pad.joined[square] & (-1 if level.rules & rules.IN_AND_OUT else ~pad.empty)
        yield from ((along_join, square, other) for other in members(partners))
    for square in unsettled if level.rules & rules.UNUSED_MOVE else ():
        yield from ((unused_move, square, other) for other in members(pad.moves[square]) if other > square)
    for square in members(pad.empty if level.rules & rules.IN_AND_OUT else 0):
        yield from ((in_and_out, square, step) for step in members(pad.steps[square]))


def placings(pad: Pad, level: Level, near: int = 0) -> Iterator[Inference]:
    """The level's inferences that may place a step. People carry on from `near`, where they left off."""
    for step in sorted(members(pad.missing), key=lambda step: abs(step - near)):
        yield only_place, step, level.horizon
    for square in members(pad.empty if level.rules & rules.ONLY_STEP else 0):
        yield from ((joined_step, square), (only_step, square, level.horizon))


def contradictions(pad: Pad) -> Iterator[Inference]:
    """Those that show on the pad. They make no mark."""
    yield from ((no_place, step) for step in members(pad.missing) if no_place(pad, step))
    for kind in (no_step, stranded, crowded, torn, early_loop):
        yield from ((kind, square) for square in range(pad.size) if kind(pad, square))


def settle(pad: Pad, level: Level) -> bool:
    """Apply the level's rules until they find nothing more. False if they find a contradiction."""
    while sum(apply(pad, one) for kind in (findings, placings) for one in kind(pad, level)):
        if not all(pad.places) or not all(pad.steps):
            return False
    return not any(contradictions(pad))


def reaches(pad: Pad, step: int, horizon: int) -> dict[tuple[int, int], int]:
    """For each step beside this one, the squares a move from its places, if a placed step is in sight."""
    sides = (side for side in pad.beside(step) if has(pad.in_sight(-side[1], horizon), step))
    return {side: _reach(pad, *side) for side in sides}


def _reach(pad: Pad, near: int, way: int) -> int:
    leaps, squares = pad.back if way > 0 else pad.onward, 0
    for origin in members(pad.places[near]):
        squares |= leaps[origin] & pad.moves[origin]
    return squares


def places_left(pad: Pad, step: int, horizon: int) -> int:
    """Those in all of `reaches`, found from whichever side has fewer squares to go through."""
    squares = pad.places[step]
    for near, way in sorted(pad.beside(step), key=lambda side: pad.places[side[0]].bit_count()):
        if not has(pad.in_sight(-way, horizon), step):
            continue
        if pad.places[near].bit_count() <= squares.bit_count():
            squares &= _reach(pad, near, way)
        else:
            leaps, goals = pad.onward if way > 0 else pad.back, pad.places[near]
            squares = sum(1 << one for one in members(squares) if leaps[one] & pad.moves[one] & goals)
    return squares


def route(pad: Pad, step: int, horizon: int) -> Mark | None:
    squares = places_left(pad, step, horizon)
    is_news = squares != pad.places[step] and not pad.is_placed(step)
    return (Pad.keep_places, step, squares) if is_news else None


def only_place(pad: Pad, step: int, horizon: int) -> Mark | None:
    squares = places_left(pad, step, horizon)
    return (Pad.place, step, squares) if squares.bit_count() == 1 and not pad.is_placed(step) else None


def steps_across(pad: Pad, square: int, other: int) -> int:
    """The steps that the square could hold if it were joined to the other."""
    after, before = pad.shifted(pad.steps[other], 1), pad.shifted(pad.steps[other], -1)
    return (after if has(pad.onward[other], square) else 0) | (before if has(pad.back[other], square) else 0)


def along_join(pad: Pad, square: int, other: int) -> Mark | None:
    steps = steps_across(pad, square, other)
    is_news = has(pad.joined[square], other) and has(pad.empty, square) and pad.steps[square] & ~steps
    return (Pad.keep_steps, square, steps) if is_news else None


def steps_left(pad: Pad, square: int, horizon: int) -> int:
    """The square's steps whose neighbours in the tour can be a move away, or are out of sight."""
    steps = pad.steps[square]
    for way, leaps in ((1, pad.back), (-1, pad.onward)):
        steps &= pad.shifted(pad.steps_of(pad.moves[square] & leaps[square]), way) | ~pad.in_sight(
            way, horizon
        )
    return steps


def _filling(pad: Pad, square: int, steps: int) -> Mark | None:
    is_news = steps.bit_count() == 1 and has(pad.empty, square)
    return (Pad.place, steps.bit_length() - 1, 1 << square) if is_news else None


def only_step(pad: Pad, square: int, horizon: int) -> Mark | None:
    return _filling(pad, square, steps_left(pad, square, horizon))


def joined_step(pad: Pad, square: int) -> Mark | None:
    other = (pad.joined[square] & ~pad.empty).bit_length() - 1
    return _filling(pad, square, pad.steps[square] & steps_across(pad, square, other)) if other >= 0 else None


def fewest_moves(pad: Pad, square: int) -> int:
    return min(1, pad.size - 1) if pad.steps[square] & pad.ends else 2


def most_moves(pad: Pad, square: int) -> int:
    return 2 if pad.steps[square] & ~pad.ends else 1


def two_ways(pad: Pad, square: int) -> Mark | None:
    moves = pad.moves[square]
    is_news = moves & ~pad.joined[square] and moves.bit_count() == fewest_moves(pad, square)
    return (Pad.join, square, moves) if is_news else None


def dead_end(pad: Pad, square: int) -> Mark | None:
    steps = pad.steps[square]
    is_news = pad.moves[square].bit_count() == 1 and steps & pad.ends and steps & ~pad.ends
    return (Pad.keep_steps, square, pad.ends) if is_news else None


def full_square(pad: Pad, square: int) -> Mark | None:
    others = pad.moves[square] & ~pad.joined[square]
    is_news = others and pad.joined[square].bit_count() >= most_moves(pad, square)
    return (Pad.cut, square, others) if is_news else None


def unused_move(pad: Pad, square: int, other: int) -> Mark | None:
    is_open = has(pad.moves[square] & ~pad.joined[square], other)
    is_news = is_open and not pad.steps[square] & steps_across(pad, square, other)
    return (Pad.cut, square, 1 << other) if is_news else None


def chain(pad: Pad, square: int) -> list[int]:
    """This square, and those that follow it from join to join."""
    squares, seen = [square], 1 << square
    while ahead := pad.joined[squares[-1]] & ~seen:
        squares.append(ahead.bit_length() - 1)
        seen |= 1 << squares[-1]
    return squares


def _closes_early(pad: Pad, square: int, by: int) -> int:
    """The far end of the square's chain, as a set, if it is in `by` and a move to it would close too soon."""
    squares = chain(pad, square)
    return 1 << squares[-1] & by if 2 < len(squares) < pad.size + (not pad.closed) else 0


def short_loop(pad: Pad, square: int) -> Mark | None:
    joined = pad.joined[square]
    far_end = joined.bit_count() == 1 and _closes_early(pad, square, pad.moves[square] & ~joined)
    return (Pad.cut, square, far_end) if far_end else None


def ways_through(pad: Pad, square: int, step: int) -> dict[int, int]:
    """For each step beside this one, its places that have a move left to the square."""
    return {
        near: pad.places[near] & pad.moves[square] & (pad.onward if way > 0 else pad.back)[square]
        for near, way in pad.beside(step)
    }


def in_and_out(pad: Pad, square: int, step: int) -> Mark | None:
    if not has(pad.steps[square] & pad.missing, step):
        return None
    joined, sides, usable = pad.joined[square], ways_through(pad, square, step).values(), 0
    allowed = joined if joined.bit_count() >= len(sides) else -1
    for squares in sides:
        usable |= squares & allowed
    if usable.bit_count() >= len(sides) and not joined & ~usable and all(one & allowed for one in sides):
        return None
    return Pad.keep_steps, square, ~(1 << step)


def no_place(pad: Pad, step: int) -> bool:
    return not places_left(pad, step, rules.ANY_DISTANCE) and not pad.is_placed(step)


def no_step(pad: Pad, square: int) -> bool:
    return has(pad.empty, square) and not steps_left(pad, square, rules.ANY_DISTANCE)


def stranded(pad: Pad, square: int) -> bool:
    return pad.moves[square].bit_count() < fewest_moves(pad, square)


def crowded(pad: Pad, square: int) -> bool:
    return pad.joined[square].bit_count() > most_moves(pad, square)


def torn(pad: Pad, square: int) -> bool:
    return bool(pad.joined[square] & ~pad.moves[square])


def early_loop(pad: Pad, square: int) -> bool:
    return bool(has(pad.empty, square) and _closes_early(pad, square, pad.joined[square]))


_AT_A_SQUARE = {
    rules.TWO_WAYS: (two_ways, dead_end),
    rules.FULL_SQUARE: (full_square,),
    rules.SHORT_LOOP: (short_loop,),
}
