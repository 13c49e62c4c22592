"""A scene as SVG text, in pieces."""

import html
import re
from collections.abc import Iterable, Iterator

import numpy as np

from knightstour.drawing.scene import Box, Dots, Inset, Lines, Mark, Mosaic, Scene, Text
from knightstour.drawing.words import runs_leftwards
from knightstour.runtime.arrays import Floats, Ints

_ROUND = 'stroke-linecap="round" stroke-linejoin="round"'
_FONTS = "Inter, 'Helvetica Neue', 'Segoe UI', 'Noto Sans', Arial, sans-serif"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PIECES_AN_ELEMENT = 20_000  # XML parsers refuse very long attributes.
_MIRRORED = {"start": "end", "middle": "middle", "end": "start"}


def svg_text(scene: Scene, pixels: int | None = None) -> Iterator[str]:
    yield (
        f'{_opening(scene, pixels)} role="img" font-family="{_FONTS}" text-anchor="middle" {_ROUND}>\n'
        f"<title>{_escaped(scene.description)}</title>\n"
    )
    if scene.background:
        yield _box(Box(0, 0, scene.width, scene.height, scene.background))
    yield from _marks(scene.marks)
    yield "</svg>\n"


def plotter_svg(scene: Scene, pixels: int | None) -> Iterator[str]:
    """A scene of strokes as nothing but paths: one for each, with one pen-down and no transform."""
    yield f"{_opening(scene, pixels)}>\n"
    yield from _pen_strokes(scene.marks, np.zeros(2))
    yield "</svg>\n"


def _pen_strokes(marks: Iterable[Mark], origin: Floats) -> Iterator[str]:
    for mark in marks:
        if isinstance(mark, Inset):  # The paper's margin, which moves but does not scale.
            yield from _pen_strokes(mark.marks, origin + np.array([mark.x, mark.y]))
        elif isinstance(mark, Lines):
            (points,) = mark.strokes()
            closed = len(points) > 3 and bool((points[0] == points[-1]).all())
            points = (points[:-1] if closed else points).round(2)  # Rounded steps would drift.
            yield f'<path {_pen(mark)} {_ROUND} d="M{_numbers(points[0] + origin)}'
            yield from ("\nl" + _numbers(leaps) for leaps in _parts(np.diff(points, axis=0)))
            yield 'z"/>\n' if closed else '"/>\n'


def _opening(scene: Scene, pixels: int | None) -> str:
    scale, unit = pixels / max(scene.width, scene.height) if pixels else 1, ""
    if scene.millimetres:
        scale, unit = scene.millimetres / scene.width, "mm"
    size = f'width="{_number(scene.width * scale)}{unit}" height="{_number(scene.height * scale)}{unit}"'
    box = f"0 0 {_number(scene.width)} {_number(scene.height)}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{box}"'


def _marks(marks: Iterable[Mark]) -> Iterator[str]:
    for mark in marks:
        match mark:
            case Box():
                yield _box(mark)
            case Mosaic():
                yield from _cells(mark)
            case Lines():
                yield from _lines(mark)
            case Dots():
                yield from _dots(mark)
            case Text():
                yield _text(mark)
            case Inset():
                place = f"translate({_number(mark.x)} {_number(mark.y)}) scale({mark.scale:.6g})"
                yield f'<g transform="{place}">\n'
                yield from _marks(mark.marks)
                yield "</g>\n"


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _numbers(values: Floats) -> str:
    whole = values.astype(np.int64)
    words = map(str, whole.ravel().tolist()) if (whole == values).all() else map(_number, values.ravel())
    return " ".join(words).replace(" -", "-")


def _escaped(text: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", text), quote=False)


def _box(box: Box) -> str:
    place = f'x="{_number(box.x)}" y="{_number(box.y)}"'
    place += f' width="{_number(box.width)}" height="{_number(box.height)}"'
    rounding = f' rx="{_number(box.rounding)}"' if box.rounding else ""
    stroke = f' stroke="{box.stroke}" stroke-width="{_number(box.thickness)}"' if box.stroke else ""
    return f'<rect {place}{rounding} fill="{box.fill or "none"}"{stroke}/>\n'


def _cells(cells: Mosaic) -> Iterator[str]:
    place = f"translate({_number(cells.x)} {_number(cells.y)}) scale({_number(cells.side)})"
    yield f'<g transform="{place}" shape-rendering="crispEdges">\n'
    for colour, runs in cells.runs():
        for part in _parts(runs):
            outline = "".join(f"M{x} {y}h{length}v1H{x}z" for x, y, length in part.tolist())
            yield f'<path fill="{colour}" d="{outline}"/>\n'
    yield "</g>\n"


def _parts(rows: Ints | Floats) -> Iterable[Floats]:
    return (rows[first : first + _PIECES_AN_ELEMENT] for first in range(0, len(rows), _PIECES_AN_ELEMENT))


def _pen(lines: Lines) -> str:
    pen = f'fill="none" stroke="{lines.colour}" stroke-width="{lines.thickness:.4g}"'
    return f'{pen} stroke-opacity="{lines.opacity}"' if lines.opacity < 1 else pen


def _lines(lines: Lines) -> Iterator[str]:
    for part in _parts(lines.pieces):
        strokes = Lines(part.round(2), lines.colour, lines.thickness).strokes()
        route = "".join(f"M{_numbers(points[0])}l{_numbers(np.diff(points, axis=0))}" for points in strokes)
        yield f'<path {_pen(lines)} d="{route}"/>\n'


def _dots(dots: Dots) -> Iterator[str]:
    rest = f'r="{_number(dots.radius)}" fill="{dots.colour}"'
    for part in _parts(dots.centres):
        yield "".join(f'<circle cx="{_number(x)}" cy="{_number(y)}" {rest}/>\n' for x, y in part.tolist())


def _text(text: Text) -> str:
    look, anchor = f'font-size="{_number(text.size)}" fill="{text.colour}"', str(text.anchor)
    if text.bold:
        look += ' font-weight="600"'
    if runs_leftwards(text.text):  # Else a full stop would stand at the wrong end.
        look, anchor = f'{look} direction="rtl"', _MIRRORED[anchor]
    if anchor != "middle":
        look += f' text-anchor="{anchor}"'
    return f'<text x="{_number(text.x)}" y="{_number(text.baseline)}" {look}>{_escaped(text.text)}</text>\n'
