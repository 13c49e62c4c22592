"""What in a picture is the shape, and what is background.

The shape is what is opaque, or else what differs in shade from the picture's rim. Icons need two more rules.
A *tile* is a plain rounded plate that carries an emblem, and a *frame* is a thin line round one. The shape is
then the emblem.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from knightstour.model.arrays import Ints, Mask

HOLES = ("light", "dark", "transparent", "opaque")

_LEAST_CONTRAST = 16  # Of 255. Less is all one shade.
_EMBLEM_CONTRAST = 48  # More than the noise that JPEG leaves beside a line.
_LEAST_ICON_SIDE = 16  # A smaller picture is a board drawn a square to a pixel.
_LEAST_EMBLEM = 0.04  # Of the tile.

# The most thickness, as a share of the side, and the least share of the inside that the emblem takes.
_DARK_FRAME = (0.08, 0.01)
_LIGHT_FRAME = (0.03, 0.08)  # A light band is more often just the margin of a dark shape.


class Silhouette(NamedTuple):
    squares: Mask
    hole: str | None
    meaning: str


def find_shape(pixels: Ints, hole: str | None, will_scale: bool) -> Silhouette:
    """`pixels` has a grey and an opacity each. `hole` is one of `HOLES`, or None to guess."""
    grey, opaque = pixels[..., 0], pixels[..., 1] >= 128
    if hole == "opaque":
        return Silhouette(~opaque, hole, "the shape is the transparent part, and opaque is a hole")
    outline = Silhouette(opaque, "transparent", "the shape is the opaque part, and transparent is a hole")
    dark = _dark(grey, opaque, _LEAST_CONTRAST)
    if hole is None and min(grey.shape) >= _LEAST_ICON_SIDE and (emblem := _emblem(grey, opaque, dark)):
        return emblem
    if hole == "transparent" or (dark is None and not opaque.all()):
        return outline
    if dark is None:
        return Silhouette(opaque, None, "all of one shade, so with no holes")
    if hole is not None:
        return _shaded(dark, opaque, hole)
    return _shaded(dark, opaque, _background(dark, will_scale)) if opaque.all() else outline


def bounds(mask: Mask) -> tuple[slice, slice]:
    """The rows and columns that hold anything."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def _dark(grey: Ints, region: Mask, least_contrast: int) -> Mask | None:
    """The darker half of the region's range of shades, or None if it is all of one shade."""
    shades = grey[region]
    if not len(shades) or int(shades.max()) - int(shades.min()) < least_contrast:
        return None
    dark: Mask = region & (grey <= (int(shades.max()) + int(shades.min())) // 2)
    return dark


def _shaded(dark: Mask, region: Mask, hole: str, where: str = "") -> Silhouette:
    shade, squares = ("dark", dark) if hole == "light" else ("light", region & ~dark)
    return Silhouette(squares, hole, f"the shape is the {shade} part{where}, and {hole} is a hole")


def _background(dark: Mask, will_scale: bool) -> str:
    """Of an opaque picture."""
    if dark.mean() < 0.3 and _solidity(dark) < 0.6:
        return "dark"  # Specks are holes, not a shape.
    rim = np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]])
    if not rim.all():
        return "dark" if rim.mean() > 0.5 and dark.mean() < 0.5 else "light"
    # A dark board with a few light holes has a dark rim too, but it is drawn at its true size.
    return "dark" if dark.mean() < (0.99 if will_scale else 0.8) else "light"


def _emblem(grey: Ints, opaque: Mask, dark: Mask | None) -> Silhouette | None:
    """The shape inside a frame or on a tile, if the picture has one."""
    if not opaque.all():
        return _on_plate(grey, opaque) if _is_plate(opaque, 0.75) else _in_opaque_frame(opaque)
    if dark is None or not _is_plate(plate := _filled(dark), 0.9):
        return None
    if plate.mean() > 0.85 and not plate[bounds(plate)].all():  # A dark tile with light corners.
        return _on_plate(grey, plate)
    return _in_frame(grey, plate, dark) or _in_frame(grey, opaque, dark)


def _on_plate(grey: Ints, plate: Mask) -> Silhouette | None:
    if (dark := _dark(grey, plate, _EMBLEM_CONTRAST)) is None:
        return None
    within = _depth(plate) > _blur(plate)
    return _in_frame(grey, plate, dark) or _against_rim(grey, within, _LEAST_EMBLEM, " of its tile")


def _in_opaque_frame(opaque: Mask) -> Silhouette | None:
    plate = _filled(opaque)
    found = _in_frame(np.where(opaque, 0, 255), plate, opaque) if _is_plate(plate, 0.9) else None
    meaning = "the shape is the opaque part inside its frame, and transparent is a hole"
    return Silhouette(found.squares, "transparent", meaning) if found else None


def _in_frame(grey: Ints, plate: Mask, dark: Mask) -> Silhouette | None:
    """Going inwards from the plate's edge, the shade must flip within a thin band."""
    depth = _depth(plate)
    areas = np.bincount(depth.ravel())[1:]
    darkness = np.bincount(depth[dark], minlength=len(areas) + 1)[1:] / np.maximum(1, areas)
    for shares, (thickest, least_emblem) in ((darkness, _DARK_FRAME), (1 - darkness, _LIGHT_FRAME)):
        most = max(1, round(thickest * 2 * len(areas)))
        band = np.flatnonzero(shares[: most + 1] > 0.5)
        if shares[:2].max() < 0.75 or (thickness := int(band[-1]) + 1) > most:
            continue
        if not plate[bounds(plate)].all():  # Rows and columns cross a rounded frame at a slant.
            thickness = round(1.45 * thickness) + 1
        return _against_rim(grey, depth > thickness + _blur(plate), least_emblem, " inside its frame")
    return None


def _against_rim(grey: Ints, region: Mask, least_share: float, where: str) -> Silhouette | None:
    """What stands out from a rim of one shade, if there is enough of it, and it is not mere specks."""
    if (dark := _dark(grey, region, _EMBLEM_CONTRAST)) is None:
        return None
    darkness = dark[_depth(region) == 1].mean()
    if 0.15 < darkness < 0.85:
        return None
    found = _shaded(dark, region, "dark" if darkness > 0.5 else "light", where)
    enough = found.squares.sum() >= max(1, least_share * region.sum())
    return found if enough and _solidity(found.squares) >= 0.6 else None


def _solidity(mask: Mask) -> float:
    """The share of the pixels that touch another."""
    around = np.pad(mask, 1)
    touching = around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
    return float(touching[mask].mean())


def _blur(plate: Mask) -> int:
    """How many pixels a smoothed edge may take."""
    side = int(min(plate.shape))
    return 0 if side < 64 else 1 + side // 200


def _filled(mask: Mask) -> Mask:
    """The pixels that have some of the mask to their left and right, above and below."""
    filled = np.ones(mask.shape, bool)
    for axis in (0, 1):
        filled &= np.logical_or.accumulate(mask, axis)
        filled &= np.flip(np.logical_or.accumulate(np.flip(mask, axis), axis), axis)
    return filled


def _is_plate(mask: Mask, least_fill: float) -> bool:
    """Whether it has no gaps, fills most of its box, and equals its mirror images: a disc fills 0.785."""
    if not mask.any():
        return False
    box = mask[bounds(mask)]
    alike = (box == _filled(box)) & (box == box[::-1]) & (box == box[:, ::-1])
    return bool(min(box.shape) >= _LEAST_ICON_SIDE // 2 and box.mean() >= least_fill and alike.mean() > 0.96)


def _depth(plate: Mask) -> Ints:
    """For each pixel of a plate, the steps along its row or column to the outside. Outside it is 0."""
    depth = np.full(plate.shape, np.iinfo(np.int32).max, np.int32)
    for axis in (0, 1):
        np.minimum(depth, np.cumsum(plate, axis, np.int32), out=depth)
        np.minimum(depth, np.flip(np.cumsum(np.flip(plate, axis), axis, np.int32), axis), out=depth)
    return depth * plate
