"""Scenes as the pages of a PDF, in vectors, through ReportLab."""

import itertools
from collections.abc import Iterable
from functools import lru_cache
from typing import IO, Any

from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas
from uharfbuzz import DrawFuncs

from knightstour.drawing.fonts import Glyph, font_in, fonts_with, typeset
from knightstour.drawing.palette import BLACK
from knightstour.drawing.paper import PIXEL
from knightstour.drawing.scene import Box, Dots, Inset, Lines, Mark, Mosaic, Scene, Text
from knightstour.drawing.style import MOST_WIDTH

_ROUND = 1
_WESTERN = "cp1252"
_WESTERN_LETTERS = bytes([*range(32, 127), *range(128, 256)]).decode(_WESTERN, "ignore")
_POINTS_A_STROKE = 2_000  # Viewers are slow on one long path that crosses itself.


def write_pdf(pages: Iterable[Scene], stream: IO[bytes], author: str = "") -> None:
    """Every font is embedded. The file holds no date, so the same pages give the same bytes."""
    canvas = Canvas(stream, invariant=True, pageCompression=True, initialFontName=_usual_face(False))
    canvas.setCreator("knightstour")
    canvas.setAuthor(author.encode(errors="replace").decode())
    canvas.setSubject("")
    described: list[str] = []
    for scene in pages:
        description = scene.description.encode(errors="replace").decode()
        if not described:
            canvas.setTitle(description)
            canvas.setViewerPreference("PrintScaling", "None")
        elif description not in described:  # A chapter begins.
            canvas.bookmarkPage(key := str(len(described)))
            canvas.addOutlineEntry(description, key)
        described.append(description)
        pixel = scene.millimetres / scene.width if scene.millimetres else PIXEL
        scale = mm * min(pixel, MOST_WIDTH / max(scene.width, scene.height))
        canvas.setPageSize((scene.width * scale, scene.height * scale))
        canvas.transform(scale, 0, 0, -scale, 0, scene.height * scale)  # Scenes count from the top.
        canvas.setLineCap(_ROUND)
        canvas.setLineJoin(_ROUND)
        if scene.background:
            _box(canvas, Box(0, 0, scene.width, scene.height, scene.background))
        _draw(canvas, scene.marks)
        canvas.showPage()
    canvas.save()


def printed_width(text: str, bold: bool) -> float:
    """Of a line, in type sizes."""
    line = typeset(text, bold, _WESTERN)
    return pdfmetrics.stringWidth(line, _usual_face(bold), 1) if isinstance(line, str) else line.width


@lru_cache
def _usual_face(bold: bool) -> str:
    """The first font for Western text that can be embedded. The last to be tried always can."""
    return next(filter(_letters_of, fonts_with(_WESTERN_LETTERS, bold)))


def _fill_with(canvas: Canvas, colour: str) -> None:
    """A press prints a grey in black ink alone, but the same grey as red, green and blue in four inks."""
    red, green, blue = bytes.fromhex(colour[1:])
    canvas.setFillGray(red / 255) if red == green == blue else canvas.setFillColor(colour)


def _stroke_with(canvas: Canvas, colour: str) -> None:
    canvas.setStrokeGray(0) if colour == BLACK else canvas.setStrokeColor(colour)


def _draw(canvas: Canvas, marks: Iterable[Mark]) -> None:
    for mark in marks:
        canvas.saveState()
        match mark:
            case Box():
                _box(canvas, mark)
            case Mosaic():
                _cells(canvas, mark)
            case Lines():
                _lines(canvas, mark)
            case Dots():
                _dots(canvas, mark)
            case Text():
                _text(canvas, mark)
            case Inset():
                canvas.transform(mark.scale, 0, 0, mark.scale, mark.x, mark.y)
                _draw(canvas, mark.marks)
        canvas.restoreState()


def _box(canvas: Canvas, box: Box) -> None:
    if box.fill:
        _fill_with(canvas, box.fill)
    if box.stroke:
        _stroke_with(canvas, box.stroke)
        canvas.setLineWidth(box.thickness)
    paint = {"stroke": bool(box.stroke), "fill": bool(box.fill)}
    if 2 * box.rounding >= box.width:
        canvas.ellipse(box.x, box.y, box.x + box.width, box.y + box.height, **paint)
    elif box.rounding:
        canvas.roundRect(box.x, box.y, box.width, box.height, box.rounding, **paint)
    else:
        canvas.rect(box.x, box.y, box.width, box.height, **paint)


def _cells(canvas: Canvas, cells: Mosaic) -> None:
    canvas.transform(cells.side, 0, 0, cells.side, cells.x, cells.y)
    for colour, runs in cells.runs():
        _fill_with(canvas, colour)
        canvas.addLiteral("".join(f"{x} {y} {length} 1 re\n" for x, y, length in runs.tolist()) + "f")


def _lines(canvas: Canvas, lines: Lines) -> None:
    """Paths are written directly: a call for each move would take minutes on a large board."""
    _stroke_with(canvas, lines.colour)
    if lines.opacity < 1:
        canvas.setStrokeAlpha(lines.opacity)
    canvas.setLineWidth(lines.thickness)
    for points in lines.strokes():
        for first in range(0, len(points) - 1, _POINTS_A_STROKE):
            (x, y), *rest = points[first : first + _POINTS_A_STROKE + 1].round(2).tolist()
            canvas.addLiteral(f"{x} {y} m " + "".join(f"{x} {y} l\n" for x, y in rest) + "S")


def _dots(canvas: Canvas, dots: Dots) -> None:
    _fill_with(canvas, dots.colour)
    for x, y in dots.centres.tolist():
        canvas.circle(x, y, dots.radius, stroke=False, fill=True)


def _text(canvas: Canvas, text: Text) -> None:
    _fill_with(canvas, text.colour)
    line = typeset(text.text, text.bold, _WESTERN)
    canvas.transform(1, 0, 0, -1, text.left(printed_width(text.text, text.bold) * text.size), text.baseline)
    if isinstance(line, str):
        canvas.setFont(_usual_face(text.bold), text.size)
        canvas.drawString(0, 0, line)
        return
    for file, glyphs in itertools.groupby(line.glyphs, lambda glyph: glyph.file):
        letters = _letters_of(file)
        if letters:
            canvas.setFont(file, text.size)
        for glyph in glyphs:
            if glyph.number in letters:  # It stays text, which can be searched and copied.
                canvas.drawString(glyph.x * text.size, glyph.y * text.size, letters[glyph.number])
            else:
                _outline(canvas, glyph, text.size)


@lru_cache(maxsize=64)
def _letters_of(file: str) -> dict[int, str]:
    """The letter that gives each glyph of a font: none if ReportLab cannot, or may not, embed the font."""
    try:
        font = TTFont(file, file)
    except TTFError:
        return {}
    pdfmetrics.registerFont(font)
    return {glyph: chr(code) for code, glyph in sorted(font.face.charToGlyph.items(), reverse=True)}


def _outline(canvas: Canvas, glyph: Glyph, size: float) -> None:
    """A glyph that no single letter gives, such as a conjunct of Devanagari, as a filled shape."""
    font, path, pen = font_in(glyph.file), canvas.beginPath(), DrawFuncs()

    def step(method: Any) -> Any:
        return lambda *numbers_and_data: method(*numbers_and_data[:-1])

    pen.set_move_to_func(step(path.moveTo))
    pen.set_line_to_func(step(path.lineTo))
    pen.set_cubic_to_func(step(path.curveTo))
    pen.set_close_path_func(step(path.close))
    font.draw_glyph(glyph.number, pen)
    if path.getCode():
        scale = size / font.face.upem
        canvas.saveState()
        canvas.transform(scale, 0, 0, scale, glyph.x * size, glyph.y * size)
        canvas.drawPath(path, stroke=False, fill=True, fillMode=FILL_NON_ZERO)
        canvas.restoreState()
