"""A scene as SVG text, in pieces."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator

import numpy as np

from knightstour.drawing import palette
from knightstour.drawing.scene import Box, Cells, Dots, Lines, Scene, Text
from knightstour.model.arrays import Floats, Ints

_OPENING = '<svg xmlns="http://www.w3.org/2000/svg"'
_FONTS = "Inter, 'Helvetica Neue', 'Segoe UI', 'Noto Sans', Arial, sans-serif"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PIECES_AN_ELEMENT = 20_000  # XML parsers refuse very long attributes.
PLOTTER_MILLIMETRES = 180


def svg_text(scene: Scene, pixels: int | None = None) -> Iterator[str]:
    scale = pixels / max(scene.width, scene.height) if pixels else 1
    yield (
        f'{_OPENING} width="{_number(scene.width * scale)}" height="{_number(scene.height * scale)}" '
        f'viewBox="0 0 {scene.width} {scene.height}" role="img" font-family="{_FONTS}" text-anchor="middle" '
        f'stroke-linecap="round" stroke-linejoin="round">\n<title>{_escaped(scene.description)}</title>\n'
        f'<rect width="{scene.width}" height="{scene.height}" fill="{palette.PAPER}"/>\n'
    )
    for mark in scene.marks:
        match mark:
            case Box():
                yield _box(mark)
            case Cells():
                yield from _cells(mark)
            case Lines():
                yield from _lines(mark)
            case Dots():
                yield from _dots(mark)
            case Text():
                yield _text(mark)
    yield "</svg>\n"


def plotter_svg(points: Floats, closed: bool, width: int, height: int, pixels: int | None) -> Iterator[str]:
    """One path with one pen-down, sized in millimetres to fit A4 and Letter paper."""
    scale, unit = (pixels or PLOTTER_MILLIMETRES) / max(width, height), "" if pixels else "mm"
    yield (
        f'{_OPENING} width="{_number(width * scale)}{unit}" height="{_number(height * scale)}{unit}" '
        f'viewBox="0 0 {width} {height}">\n<path fill="none" stroke="#000" stroke-linecap="round" '
        f'stroke-linejoin="round" stroke-width="{min(1.4, max(width, height) / 400):.3g}" '
        f'd="M{_numbers(points[0])}'
    )
    for first in range(0, len(points) - 1, _PIECES_AN_ELEMENT):
        yield "\nl" + _numbers(np.diff(points[first : first + _PIECES_AN_ELEMENT + 1], axis=0))
    yield f'{"z" * closed}"/>\n</svg>\n'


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


def _cells(cells: Cells) -> Iterator[str]:
    place = f"translate({_number(cells.x)} {_number(cells.y)}) scale({_number(cells.side)})"
    yield f'<g transform="{place}" shape-rendering="crispEdges">\n'
    for index in np.flatnonzero(np.bincount(cells.indices.ravel())).tolist():
        if colour := cells.colours[index]:
            rows, columns = np.nonzero(np.diff(cells.indices == index, axis=1, prepend=False, append=False))
            runs = np.column_stack([columns[::2], rows[::2], columns[1::2] - columns[::2]])
            for part in _parts(runs):
                outline = "".join(f"M{x} {y}h{length}v1H{x}z" for x, y, length in part.tolist())
                yield f'<path fill="{colour}" d="{outline}"/>\n'
    yield "</g>\n"


def _parts(rows: Ints | Floats) -> Iterable[Floats]:
    return (rows[first : first + _PIECES_AN_ELEMENT] for first in range(0, len(rows), _PIECES_AN_ELEMENT))


def _lines(lines: Lines) -> Iterator[str]:
    pen = f'fill="none" stroke="{lines.colour}" stroke-width="{_number(lines.thickness)}"'
    pen += f' stroke-opacity="{lines.opacity}"' * (lines.opacity < 1)
    for part in _parts(lines.pieces):
        strokes = Lines(part.round(2), lines.colour, lines.thickness).strokes()
        route = "".join(f"M{_numbers(points[0])}l{_numbers(np.diff(points, axis=0))}" for points in strokes)
        yield f'<path {pen} d="{route}"/>\n'


def _dots(dots: Dots) -> Iterator[str]:
    rest = f'r="{_number(dots.radius)}" fill="{dots.colour}"'
    for part in _parts(dots.centres):
        yield "".join(f'<circle cx="{_number(x)}" cy="{_number(y)}" {rest}/>\n' for x, y in part.tolist())


def _text(text: Text) -> str:
    look = f'font-size="{_number(text.size)}" fill="{text.colour}"' + ' font-weight="600"' * text.bold
    look += f' text-anchor="{text.anchor}"' * (text.anchor != "middle")
    return f'<text x="{_number(text.x)}" y="{_number(text.baseline)}" {look}>{_escaped(text.text)}</text>\n'
