"""The methods side by side: success rate and time, against the size of the board."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from knightstour.drawing import palette
from knightstour.drawing.scene import Box, Dots, Lines, Mark, Scene, Text, polyline
from knightstour.model.squares import shape_name
from knightstour.solving.classic.trials import Score

_WIDTH, _HEIGHT = 860, 400
_TOP, _BOTTOM = 110, 345
_PANEL_WIDTH = 335
_MOST_LABELS = 7
_COLOURS = {
    "backtracking": "#d23c66",
    "warnsdorff": "#1f6bb5",
    "neural": "#d98200",
    "blocks": "#0b8f8a",
    "auto": palette.INK,
}


def chart(scores: Sequence[Score], title: str) -> Scene:
    methods = list(dict.fromkeys(score.method for score in scores))
    marks: list[Mark] = [Text(_WIDTH / 2, 26, title, 17, palette.INK, bold=True)]
    for number, method in enumerate(methods):
        x = _WIDTH / 2 + 130 * (number - len(methods) / 2) + 20
        marks += [
            Dots(np.array([[x, 56.0]]), 5, _COLOURS[method]),
            Text(x + 11, 56, method, 13, palette.INK, "start"),
        ]

    def log_time(score: Score) -> float:
        return math.log10(max(1e-6, score.seconds / score.trials))

    fastest, slowest = math.floor(min(map(log_time, scores))), math.floor(max(map(log_time, scores))) + 1
    rates = {share / 4: f"{share / 4:.0%}" for share in range(5)}
    times = {float(power): duration(10.0**power) for power in range(fastest, slowest + 1)}
    marks += _panel(
        scores, 65, "Trials that found a tour", rates, lambda score: score.successes / score.trials
    )
    marks += _panel(scores, 490, "Time for a trial", times, log_time)
    if any(score.timeouts for score in scores):
        marks.append(
            Text(_WIDTH / 2, _HEIGHT - 14, "Hollow: some trials met the time limit.", 12, palette.SOFT_INK)
        )
    return Scene(_WIDTH, _HEIGHT, marks, title)


def duration(seconds: float) -> str:
    return f"{seconds:,.1f} s".replace(".0 ", " ") if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def _panel(
    scores: Sequence[Score], left: int, heading: str, ticks: dict[float, str], value: Callable[[Score], float]
) -> Iterator[Mark]:
    shapes = list(dict.fromkeys(score.shape for score in scores))

    def x(shape: tuple[int, ...]) -> float:
        return left + _PANEL_WIDTH * (shapes.index(shape) + 0.5) / len(shapes)

    def y(level: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (level - min(ticks)) / (max(ticks) - min(ticks))

    yield Text(left + _PANEL_WIDTH / 2, _TOP - 22, heading, 13, palette.INK, bold=True)
    for level, name in ticks.items():
        yield Box(left, y(level) - 0.5, _PANEL_WIDTH, 1, palette.RULE)
        yield Text(left - 7, y(level), name, 11, palette.SOFT_INK, "end")
    for shape in shapes[:: math.ceil(len(shapes) / _MOST_LABELS)]:
        yield Text(x(shape), _BOTTOM + 18, shape_name(shape), 11, palette.SOFT_INK)
    methods = list(dict.fromkeys(score.method for score in scores))
    for number, method in enumerate(methods):
        own = [score for score in scores if score.method == method]
        aside = min(4, 60 / len(shapes)) * (number - (len(methods) - 1) / 2)  # Equal values stay visible.
        points = np.array([(x(score.shape) + aside, y(value(score))) for score in own])
        yield Lines(polyline(points), _COLOURS[method], 2)
        yield Dots(points, 4, _COLOURS[method])
        yield Dots(points[[bool(score.timeouts) for score in own]], 2.4, palette.PAPER)
