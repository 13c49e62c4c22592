"""A distribution as a bar chart, with an interval on each bar if it is an estimate."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

import numpy as np

from knightstour.drawing import palette
from knightstour.drawing.bars import BarChart
from knightstour.drawing.ground import short_number
from knightstour.drawing.layout import CAPTION_SIZE, TITLE_SIZE
from knightstour.drawing.scene import Box, Lines, Mark, Scene, Text
from knightstour.drawing.style import Style
from knightstour.drawing.words import LINE_SPACING, paragraph, wrapped
from knightstour.outcome.errors import InputError

_WIDTH, _LEFT, _RIGHT = 720, 76, 690
_PLOT_HEIGHT = 280
_PAD = 16
_MOST_TICKS = 6
_MOST_SCORES_NAMED = 16


def bar_scene(chart: BarChart, style: Style) -> Scene:
    if not chart.counts:
        raise InputError("there is nothing to chart: no tour was counted")
    colours = palette.palette_for(style)
    title = wrapped(chart.title if style.title is None else style.title, TITLE_SIZE, _WIDTH - 2 * _PAD)
    caption = wrapped("" if style.title == "" else chart.caption, CAPTION_SIZE, _WIDTH - 2 * _PAD)
    top = _PAD + round(len(title) * TITLE_SIZE * LINE_SPACING) + 36
    caption_top = top + _PLOT_HEIGHT + 54
    bar = colours.line if style.colour else colours.bar
    marks = [
        *paragraph(title, Text(_WIDTH / 2, _PAD, "", TITLE_SIZE, colours.text, bold=True)),
        *_plot(chart, top, bar, colours),
        *paragraph(caption, Text(_WIDTH / 2, caption_top, "", CAPTION_SIZE, colours.soft_text)),
    ]
    height = caption_top + round(len(caption) * CAPTION_SIZE * LINE_SPACING) + _PAD
    return Scene(_WIDTH, height, marks, " ".join(title) or chart.title, colours.paper)


def _plot(chart: BarChart, top: int, bar: str, colours: palette.Palette) -> Iterator[Mark]:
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
