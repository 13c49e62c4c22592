"""What in a picture is the shape, and what is background.

The shape is all that differs from the ground: from transparency, or else from the colour of the rim. In an
icon the ground is a *tile*, a plain rounded plate, or the inside of a *frame*, a thin line round the picture.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from knightstour.runtime.arrays import Ints, Mask

HOLES = ("light", "dark", "transparent", "opaque")

_LEAST_CONTRAST = 16  # Of 255. Less is all one colour.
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
    """`pixels` are in RGBA. `hole` is one of `HOLES`, or None to guess."""
    opaque = _marked(pixels[..., 3], _LEAST_CONTRAST)
    if hole == "opaque":
        return Silhouette(~opaque, hole, "the shape is the transparent part, and opaque is a hole")
    dark = _dark(pixels, opaque, _LEAST_CONTRAST)
    if hole == "transparent" or (not opaque.all() and (hole is None or dark is None)):
        found = Silhouette(opaque, "transparent", "the shape is the opaque part, and transparent is a hole")
    elif dark is None:
        return Silhouette(opaque, None, "all of one colour, so with no holes")
    else:
        found = _off_ground(pixels, dark, opaque, hole or _background(dark, will_scale))
        dark = found.squares if found.hole == "light" else dark
    is_icon = hole is None and min(opaque.shape) >= _LEAST_ICON_SIDE
    return (_emblem(pixels, opaque, dark) if is_icon else None) or found


def bounds(mask: Mask) -> tuple[slice, slice]:
    """The rows and columns that hold anything."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def thin_squares(squares: Mask, least: int) -> Mask:
    """The strokes in which no block of `least` x `least` fits. The steps of a curved edge do not count."""
    fits = sliding_window_view(np.pad(squares, least - 1), (least, least)).all(axis=(2, 3))
    covered = np.asarray(sliding_window_view(fits, (least, least)).any(axis=(2, 3)))
    return squares & ~grown(covered)


def thickened(squares: Mask, least: int) -> Mask:
    for _ in range(least):
        squares = squares | grown(thin_squares(squares, least))
    return squares


def grown(mask: Mask) -> Mask:
    return ~_shrunk(~mask, outside=True)


def _dark(pixels: Ints, region: Mask, least_contrast: int) -> Mask | None:
    """The darker half of the region's range of grey, or else of a colour. None if it is all one colour."""
    grey = np.einsum("...c,c", pixels[..., :3], np.array([77, 150, 29], np.uint16)) >> 8
    for shades in (grey, *np.moveaxis(pixels[..., :3], -1, 0)):
        low, high = int(shades.min(where=region, initial=255)), int(shades.max(where=region, initial=0))
        if high - low >= least_contrast:
            return np.asarray(region & (shades <= (low + high) // 2))
    return None


def _off_ground(pixels: Ints, dark: Mask, region: Mask, hole: str, where: str = "") -> Silhouette:
    """The other shade than the `hole`, and all else that differs from that shade's colour at the rim."""
    squares = dark if hole == "light" else region & ~dark
    if (rim := region & ~squares & ~_shrunk(region)).any():
        distance = np.zeros(region.shape, np.uint8)
        for colour in np.moveaxis(pixels[..., :3], -1, 0):
            ground = np.uint8(np.median(colour[rim]))
            distance = np.maximum(distance, np.maximum(colour, ground) - np.minimum(colour, ground))
        noise = 4 * int(np.median(distance[rim]))
        squares = squares | (region & _marked(distance, _LEAST_CONTRAST + noise))
    meaning = f"the shape is all that differs from the ground{where}, and {hole} is a hole"
    return Silhouette(squares, hole, meaning)


def _marked(strength: Ints, least: int) -> Mask:
    """The strong pixels, and patches of faint ones. In a large picture, a faint speck is noise."""
    faint = strength >= least
    patches = grown(_shrunk(faint)) if min(faint.shape) > 2 * _LEAST_ICON_SIDE else faint
    return np.asarray(patches | (strength >= max(least, 128)))


def _shrunk(mask: Mask, outside: bool = False) -> Mask:
    """The pixels whose eight neighbours are in the mask too."""
    around = np.pad(mask, 1, constant_values=outside)
    rows = around[:-2] & around[1:-1] & around[2:]
    return np.asarray(rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:])


def _background(dark: Mask, will_scale: bool) -> str:
    """Of an opaque picture."""
    if dark.mean() < 0.3 and _solidity(dark) < 0.6:
        return "dark"  # Specks are holes, not a shape.
    rim = np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]])
    if not rim.all():
        return "dark" if rim.mean() > 0.5 and dark.mean() < 0.5 else "light"
    # A dark board with a few light holes has a dark rim too, but it is drawn at its true size.
    return "dark" if will_scale or dark.mean() < 0.8 else "light"


def _emblem(pixels: Ints, opaque: Mask, dark: Mask | None) -> Silhouette | None:
    """The shape inside a frame or on a tile, if the picture has one."""
    if not opaque.all():
        return _on_plate(pixels, opaque) if _is_plate(opaque, 0.75) else None
    # With more of a margin, that is the ground, and a frame or a tile is part of the shape.
    if dark is None or (plate := _filled(dark)).mean() <= 0.85 or not _is_plate(plate, 0.9):
        return None
    if not plate[bounds(plate)].all():  # A tile with light corners.
        return _on_plate(pixels, plate)
    return _in_frame(pixels, plate, dark) or _in_frame(pixels, opaque, dark)


def _on_plate(pixels: Ints, plate: Mask) -> Silhouette | None:
    if (dark := _dark(pixels, plate, _EMBLEM_CONTRAST)) is None:
        return None
    within = _depth(plate) > _blur(plate)
    return _in_frame(pixels, plate, dark) or _against_rim(pixels, within, _LEAST_EMBLEM, " of its tile")


def _in_frame(pixels: Ints, plate: Mask, dark: Mask) -> Silhouette | None:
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
        return _against_rim(pixels, depth > thickness + _blur(plate), least_emblem, " inside its frame")
    return None


def _against_rim(pixels: Ints, region: Mask, least_share: float, where: str) -> Silhouette | None:
    """What stands out from a rim of one shade, if there is enough of it, and it is not mere specks."""
    if (dark := _dark(pixels, region, _EMBLEM_CONTRAST)) is None:
        return None
    darkness = dark[_depth(region) == 1].mean()
    if 0.15 < darkness < 0.85:
        return None
    inside = _shrunk(region)  # The rim may be tinged by what lies beyond it.
    found = _off_ground(pixels, dark & inside, inside, "dark" if darkness > 0.5 else "light", where)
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
