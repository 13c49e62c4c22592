"""How a tour could have the symmetry that is asked for: that shifts a loop, or reverses a tour."""

from typing import NamedTuple

import numpy as np

from knightstour.check.certificates.question import Question
from knightstour.check.measures import named_images
from knightstour.runtime.arrays import Ints


class Case(NamedTuple):
    action: str  # "shift", "reversal", or "none" if no square moves.
    image: Ints
    hinges: Ints  # The moves from a square to its image.


def symmetry_cases(question: Question) -> list[Case]:
    name, cases = question.request.symmetry, []
    for kind, grid in named_images(question.grid):
        wanted = kind == ("half-turn" if name in ("eulerian", "bergholtian") else name)
        if wanted and np.array_equal(grid < 0, question.grid < 0):
            image = grid[question.grid >= 0]
            hinges = question.moves[image[question.moves[:, 0]] == question.moves[:, 1]]
            cases += [Case(action, image, hinges) for action in _actions(question, image, len(hinges) > 0)]
    return cases


def _actions(question: Question, image: Ints, has_hinge: bool) -> list[str]:
    name, size, colour = question.request.symmetry, question.size, question.colour
    kept = int((image == np.arange(size)).sum())
    if kept == size:
        return ["none"]
    period = 2 if (image[image] == np.arange(size)).all() else 4
    actions = []
    # A shift moves every square, and changes its colour exactly if it is by an odd number of steps.
    colours_fit = colour is None or ((colour + colour[image] + size // period) % 2 == 0).all()
    if name != "bergholtian" and kept == 0 and colours_fit:
        actions.append("shift")
    # A reversed loop turns round at two places, and a path at one: each is a kept square or a hinge.
    pivots = (2,) if question.closed else (1, 2)
    if name != "eulerian" and period == 2 and any(kept == n or (kept < n and has_hinge) for n in pivots):
        actions.append("reversal")
    return actions
