"""From the keywords of `draw` and `save` to a Style."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import fields
from typing import Any, get_args

from knightstour.api.inputs import whole_number
from knightstour.drawing.figure import MOST_PER_PAGE
from knightstour.drawing.paper import read_paper
from knightstour.drawing.pictures import MAX_PIXELS
from knightstour.drawing.style import (
    Style,
    StyleName,
    read_background,
    read_colours,
    read_stroke,
    read_width,
)
from knightstour.outcome.errors import InputError, LimitError, one_of, quoted

MAX_TEXT = 2_000


def make_style(**keywords: Any) -> Style:
    known = [field.name for field in fields(Style)]
    if unknown := [name for name in keywords if name not in known]:
        raise InputError(f"unknown picture keyword {quoted(unknown[0])}: choose from {', '.join(known)}")
    for name, read in _READERS.items():
        if keywords.get(name) is not None:
            keywords[name] = read(keywords[name])
    style = Style(**keywords)
    several_colours = len(style.colour or ()) > 1
    if style.plotter and several_colours:
        raise InputError("a plotter file is drawn with one pen, so it takes one colour")
    if several_colours and not style.gradient:
        raise InputError("several colours make a gradient, and none was wanted: give one")
    if style.tone is not None and style.style not in (None, "line"):
        raise InputError(f"a tone is drawn as a bare line, not in the style {quoted(style.style)}")
    return style


def _one_of(names: tuple[str, ...], what: str) -> Callable[[Any], str]:
    return lambda given: one_of(str(given).lower(), what, names)


def _text(given: Any) -> str:
    if not isinstance(given, str):
        raise InputError(f"a title is text, and so are rules, not {quoted(given)}")
    if len(given) > MAX_TEXT:
        raise LimitError(f"a title, or the rules, can have at most {MAX_TEXT:,} characters")
    return given


def _tone(given: Any) -> Any:
    from knightstour.read.pictures.images import read_tone
    from knightstour.read.source import read_bytes

    return read_tone(read_bytes(given) if isinstance(given, str | os.PathLike) else given)


_READERS: dict[str, Callable[[Any], Any]] = {
    "pixels": lambda given: whole_number(given, "pixels", 16, MAX_PIXELS),
    "per_page": lambda given: whole_number(given, "the puzzles on a page", 1, MOST_PER_PAGE),
    "title": _text,
    "rules": _text,
    "answers_title": _text,
    "author": _text,
    "style": _one_of(get_args(StyleName), "style"),
    "paper": read_paper,
    "colour": read_colours,
    "background": read_background,
    "stroke": read_stroke,
    "width": read_width,
    "tone": _tone,
}
