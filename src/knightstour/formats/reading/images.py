"""A board from a picture: the shape in it becomes the squares."""

import io
import warnings

import numpy as np
from PIL import Image

from knightstour.formats.reading.boards import BoardReading
from knightstour.formats.reading.decoding import require_cells
from knightstour.formats.reading.grids import solidity
from knightstour.formats.reading.hints import shape_text
from knightstour.model.arrays import Mask
from knightstour.model.board import Board
from knightstour.model.errors import InputError, LimitError, quoted
from knightstour.model.squares import Shape

MAX_IMAGE_PIXELS = 36_000_000


def read_image(data: bytes, size: int | Shape | None = None, hole: str | None = None) -> BoardReading:
    """One square a pixel, or with `size` the shape cropped and scaled: to that longer side, or that shape."""
    if hole not in (None, "light", "dark"):
        raise InputError(f"in a picture the holes are light or dark, not {quoted(hole)}")
    squares, meaning = _shape_mask(_opened(data), hole)
    if not squares.any():
        raise InputError(f"the picture has no squares, as {meaning}")
    said = f"a picture of {squares.shape[1]} x {squares.shape[0]} pixels"
    if size is not None:
        picture = Image.fromarray(squares.astype(np.uint8) * 255)
        picture = picture.crop(picture.getbbox())
        if isinstance(size, int):
            size = tuple(max(1, round(side * size / max(picture.size))) for side in picture.size[::-1])
        require_cells(size)
        squares = np.asarray(picture.resize((size[1], size[0]), Image.Resampling.BOX)) >= 128
        if not squares.any():
            raise InputError(
                "the picture's lines are too thin to leave a square at that size: fill the shape in"
            )
        said += ", cropped to its shape and scaled"
    try:
        require_cells(squares.shape)
    except LimitError as error:
        raise LimitError(f"{error}: scale the picture with --size") from None
    return BoardReading(
        Board(squares.shape, holes=~squares), f"{said}, {shape_text(squares.shape)}, {meaning}"
    )


def _opened(data: bytes) -> Image.Image:
    too_large = LimitError(f"the picture is past the limit of {MAX_IMAGE_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=["PNG"])
            if image.width * image.height > MAX_IMAGE_PIXELS:
                raise too_large
            if image.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it.
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            return image.convert("LA")
    except Image.DecompressionBombError:
        raise too_large from None
    except LimitError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError):
        raise InputError("the picture is not a PNG file, or is damaged") from None


def _shape_mask(image: Image.Image, hole: str | None) -> tuple[Mask, str]:
    """The background is what is transparent, or else light, unless the picture has a dark frame."""
    grey, opaque = np.asarray(image.getchannel("L")), np.asarray(image.getchannel("A")) >= 128
    if not opaque.all() and (hole is None or not opaque.any()):
        return opaque, "transparent is a hole"
    darkest, lightest = int(grey[opaque].min()), int(grey[opaque].max())
    if lightest - darkest < 16:
        return opaque, "all of one shade, so with no holes" if opaque.all() else "transparent is a hole"
    dark = grey <= (darkest + lightest) // 2
    if hole is None:
        rim = np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]])
        # A dark board with a few light holes has a dark rim too, but little else that is light.
        hole = "dark" if rim.mean() > 0.5 and dark.mean() < 0.5 + 0.3 * rim.all() else "light"
        if dark.mean() < 0.3 and solidity(dark) < 0.6:
            hole = "dark"  # Specks are holes, not a shape.
    return opaque & (dark if hole == "light" else ~dark), f"{hole} is a hole"
