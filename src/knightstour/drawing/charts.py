"""Charts: the methods side by side, and a distribution as bars."""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from knightstour.drawing import palette
from knightstour.drawing.figure import BarChart
from knightstour.drawing.ground import short_number
from knightstour.drawing.scene import Box, Dots, Lines, Mark, Scene, Text, polyline
from knightstour.drawing.style import Style
from knightstour.drawing.words import CAPTION_SIZE, TITLE_SIZE, height_of, paragraph, wrapped
from knightstour.model.squares import shape_name
from knightstour.outcome.errors import InputError
from knightstour.solving.classic.trials import Score

# The methods side by side.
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
_FURTHER_COLOURS = ("#7a4fc0", "#5c9a1b", "#8a5a2b", "#e0529c", "#35b5e0", "#777777")
_LEGEND_COLUMNS = 5

# A bar chart.
_BARS_WIDTH, _LEFT, _RIGHT = 720, 76, 690
_PLOT_HEIGHT = 280
_PAD = 16
_MOST_TICKS = 6
_MOST_SCORES_NAMED = 16


def chart(scores: Sequence[Score], title: str) -> Scene:
    """The methods side by side: success rate and time, against the size of the board."""
    marks: list[Mark] = [Text(_WIDTH / 2, 26, title, 17, palette.INK, bold=True)]
    colours = _colours(scores)
    columns = min(len(colours), _LEGEND_COLUMNS)
    spacing = min(_WIDTH / columns, max(130, 30 + 7 * max(map(len, colours))))
    rows = math.ceil(len(colours) / columns)
    # A legend of several rows goes below the panels.
    top, height = (56, _HEIGHT) if rows == 1 else (_HEIGHT + 8, _HEIGHT + 8 + 18 * rows)
    for number, (label, colour) in enumerate(colours.items()):
        row, column = divmod(number, columns)
        x, y = _WIDTH / 2 + spacing * (column - columns / 2) + 20, top + 18.0 * row
        marks += [Dots(np.array([[x, y]]), 5, colour), Text(x + 11, y, label, 13, palette.INK, "start")]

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
    return Scene(_WIDTH, height, marks, title)


def _colours(scores: Sequence[Score]) -> dict[str, str]:
    """Each method has its own colour, and its further tie-breaks take others."""
    unused, further = dict(_COLOURS), itertools.cycle(_FURTHER_COLOURS)
    methods = {score.label: score.method for score in scores}
    return {label: unused.pop(method, "") or next(further) for label, method in methods.items()}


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
    colours = _colours(scores)
    for number, (label, colour) in enumerate(colours.items()):
        own = [score for score in scores if score.label == label]
        aside = min(4, 60 / len(shapes)) * (number - (len(colours) - 1) / 2)  # Equal values stay visible.
        points = np.array([(x(score.shape) + aside, y(value(score))) for score in own])
        yield Lines(polyline(points), colour, 2)
        yield Dots(points, 4, colour)
        yield Dots(points[[bool(score.timeouts) for score in own]], 2.4, palette.PAPER)


def bar_scene(chart: BarChart, style: Style) -> Scene:
    """A distribution, with an interval on each bar if it is an estimate."""
    if not chart.counts:
        raise InputError("there is nothing to chart: no tour was counted")
    colours = palette.palette_for(style)
    title = wrapped(chart.title if style.title is None else style.title, TITLE_SIZE, _BARS_WIDTH - 2 * _PAD)
    caption = wrapped("" if style.title == "" else chart.caption, CAPTION_SIZE, _BARS_WIDTH - 2 * _PAD)
    top = _PAD + round(height_of(title, TITLE_SIZE)) + 36
    caption_top = top + _PLOT_HEIGHT + 54
    bar = colours.line if style.colour else colours.bar
    marks = [
        *paragraph(title, Text(_BARS_WIDTH / 2, _PAD, "", TITLE_SIZE, colours.text, bold=True)),
        *_bars(chart, top, bar, colours),
        *paragraph(caption, Text(_BARS_WIDTH / 2, caption_top, "", CAPTION_SIZE, colours.soft_text)),
    ]
    height = caption_top + round(height_of(caption, CAPTION_SIZE)) + _PAD
    return Scene(_BARS_WIDTH, height, marks, " ".join(title) or chart.title, colours.paper)


def _bars(chart: BarChart, top: int, bar: str, colours: palette.Palette) -> Iterator[Mark]:
    most = math.ceil(max([1, *chart.counts.values(), *(high for _, high in chart.intervals.values())]))
    tick = _round_step(most, _MOST_TICKS)
    ceiling = -(-most // tick) * tick
    lowest, highest = min(chart.counts), max(chart.counts)
    slot = (_RIGHT - _LEFT) / (highest - lowest + 2)
    bottom, width = top + _PLOT_HEIGHT, min(48, 0.8 * slot)

    def x(score: int) -> float:
        return _LEFT + slot * (score - lowest + 1)

    def y(count: float) -> float:
        return bottom - _PLOT_HEIGHT * (count / ceiling)

    for level in range(0, ceiling + 1, tick):
        yield Lines(np.array([[(_LEFT, y(level)), (_RIGHT, y(level))]]), colours.soft_text, 1, 0.2)
        yield Text(
            _LEFT - 8, y(level), re.sub(r"\.?0+e", "e", short_number(level)), 11, colours.soft_text, "end"
        )
    for score, count in chart.counts.items():
        if count:  # However rare, a score that occurs must show.
            height = max(1.5, bottom - y(count))
            yield Box(x(score) - width / 2, bottom - height, width, height, bar)
    for score, (low, high) in chart.intervals.items():
        middle, reach = x(score), min(4, width / 3)
        caps = [[(middle - reach, y(end)), (middle + reach, y(end))] for end in (low, high)]
        yield Lines(np.array([[(middle, y(low)), (middle, y(high))], *caps]), colours.text, 1.1)
    yield Lines(np.array([[(_LEFT, bottom), (_RIGHT, bottom)]], float), colours.soft_text, 1)
    stride = _round_step(highest - lowest + 1, _MOST_SCORES_NAMED)
    for score in range(lowest + -lowest % stride, highest + 1, stride):
        yield Text(x(score), bottom + 14, f"{score:,}", 11, colours.soft_text)
    yield Text((_LEFT + _RIGHT) / 2, bottom + 36, chart.score_name, 13, colours.text)
    yield Text(_PAD + 8, top - 20, chart.count_name, 13, colours.text, "start")


def _round_step(span: int, most_steps: int) -> int:
    """The least of 1, 2, 5, 10, 20... that covers the span in so many steps."""
    power = 1
    while 5 * power * most_steps < span:
        power *= 10
    return next(step for step in (power, 2 * power, 5 * power) if step * most_steps >= span)
