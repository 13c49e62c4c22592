"""True sizes: a picture of a given width, or in the middle of a sheet of paper."""

from dataclasses import replace

from knightstour.drawing.scene import Inset, Scene
from knightstour.drawing.style import Style
from knightstour.outcome.errors import InputError

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # Millimetres, as are all lengths here.
PIXEL = 25.4 / 96
MARGIN = 15
PLOTTER_SIDE = 180  # The longer side, which fits both papers.
_LEAST_MARGIN = 5  # Printers leave about this much blank.


def millimetres_a_pixel(width: float, height: float, style: Style) -> float:
    """The scale at which a scene of so many pixels is printed."""
    if style.width:
        return style.width / width
    if style.paper:
        sheets = _either_way(style.paper)
        return max(min((wide - 2 * MARGIN) / width, (high - 2 * MARGIN) / height) for wide, high in sheets)
    return PLOTTER_SIDE / max(width, height) if style.plotter else PIXEL


def mounted(scene: Scene, style: Style) -> Scene:
    """The scene at the size that the style asks for. Paper is turned on its side if that is needed."""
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
    short, long = PAPERS[paper]
    return (short, long), (long, short)
