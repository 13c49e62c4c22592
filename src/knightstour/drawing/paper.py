"""True sizes: a picture of a given width, or in the middle of a sheet of paper."""

import re
from dataclasses import replace

from knightstour.drawing.scene import Inset, Scene
from knightstour.drawing.style import MILLIMETRES, MOST_WIDTH, Style
from knightstour.outcome.errors import InputError, quoted

# Millimetres, as are all lengths here.
PAPERS = {"a3": (297.0, 420.0), "a4": (210.0, 297.0), "a5": (148.0, 210.0), "letter": (215.9, 279.4)}
PIXEL = 25.4 / 96
MARGIN = 15
PLOTTER_SIDE = 180  # The longer side, which fits A4 and letter.
_LEAST_MARGIN = 5  # Printers leave about this much blank.
_LEAST_SIDE = 40
_SIDES = re.compile(r"([0-9]*\.?[0-9]+)(mm|cm|in|pt)?[x×]([0-9]*\.?[0-9]+)(mm|cm|in|pt)")


def read_paper(given: object) -> str:
    paper = "".join(str(given).lower().split())
    if paper not in PAPERS and not _SIDES.fullmatch(paper):
        raise InputError(
            f"cannot read {quoted(given)} as the paper: choose from {', '.join(PAPERS)}, "
            "or give the width and height with their unit, like 6x9in or 148x210mm"
        )
    if not all(_LEAST_SIDE <= side <= MOST_WIDTH for side in paper_sides(paper)):
        raise InputError(f"the paper's sides must be {_LEAST_SIDE} to {MOST_WIDTH:,} mm, not {quoted(given)}")
    return paper


def paper_sides(paper: str) -> tuple[float, float]:
    if sides := _SIDES.fullmatch(paper):
        return float(sides[1]) * MILLIMETRES[sides[2] or sides[4]], float(sides[3]) * MILLIMETRES[sides[4]]
    return PAPERS[paper]


def millimetres_a_pixel(width: float, height: float, style: Style) -> float:
    """The scale at which a scene of so many pixels is printed."""
    if style.width:
        return style.width / width
    if style.paper:
        sheets = _either_way(style.paper)
        return max(min((wide - 2 * MARGIN) / width, (high - 2 * MARGIN) / height) for wide, high in sheets)
    return PLOTTER_SIDE / max(width, height) if style.plotter else PIXEL


def mounted(scene: Scene, style: Style) -> Scene:
    """The scene at the size that the style asks for. Named paper is turned on its side if that helps."""
    scale = millimetres_a_pixel(scene.width, scene.height, style)
    width, height = scene.width * scale, scene.height * scale
    if not style.paper:
        sized = style.width or (style.plotter and not style.pixels)
        return replace(scene, millimetres=width) if sized else scene
    margin = _LEAST_MARGIN if style.width else MARGIN - 0.01
    for wide, high in _either_way(style.paper):
        if width + 2 * margin <= wide and height + 2 * margin <= high:
            inset = Inset((wide - width) / 2 / scale, (high - height) / 2 / scale, 1, scene.marks)
            return replace(scene, width=wide / scale, height=high / scale, marks=[inset], millimetres=wide)
    raise InputError(
        f"a picture of {width:.0f} x {height:.0f} mm does not fit on {style.paper.capitalize()} paper"
    )


def _either_way(paper: str) -> tuple[tuple[float, float], ...]:
    wide, high = paper_sides(paper)
    return ((wide, high), (high, wide)) if paper in PAPERS else ((wide, high),)
