"""Pictures, in SVG or any format that Pillow reads: as a board, whose squares are the shape, or as a tone."""

from __future__ import annotations

import io
import re
import sys
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.squares import Shape
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.read.hints import shape_text
from knightstour.read.limits import require_cells
from knightstour.read.pictures.silhouettes import HOLES, bounds, find_shape, grown, thickened
from knightstour.read.pictures.svg import as_png, is_svg
from knightstour.read.posed import Posed
from knightstour.read.source import blamed_on
from knightstour.runtime.arrays import Floats, Mask

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_IMAGE_PIXELS = 36_000_000
_ENOUGH_PIXELS = 2_000  # A side of a picture that will be scaled. A larger JPEG is reduced as it is read.
_ROUNDING = 128  # Half of a square.
_HAIRLINE = 32  # An eighth of a square: so much of a stroke is enough to be thickened.

# These are pictures even if damaged. The last few are text.
_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|P[1-6]\s+(#|[0-9]+\s)|/\* XPM|#define \S*_width", re.DOTALL
)
_NOT_PICTURES = (b"\x93NUMPY", b"\xff\xfe", b"\xfe\xff")  # An array, and text in UTF-16.
_UNREAD_FORMATS = ("EPS",)  # Pillow would run the file through Ghostscript.


@dataclass(frozen=True)
class PictureReading(Posed):
    """`hole` is the one of `HOLES` that was taken for holes, or None if the picture is all of one shade."""

    hole: str | None = None


def is_picture(thing: object) -> bool:
    """Whether it is a PIL image, or the bytes of a picture file. Text is told without loading Pillow."""
    if not isinstance(thing, bytes):
        return "PIL.Image" in sys.modules and isinstance(thing, sys.modules["PIL.Image"].Image)
    if _SIGNATURE.match(thing) or is_svg(thing):
        return True
    if thing.startswith(_NOT_PICTURES) or b"\0" not in thing[:1024]:
        return False
    try:
        _identified(thing)
    except LimitError:
        return True
    except InputError:
        return False
    return True


def read_image(
    source: bytes | Image,
    size: int | Shape | None = None,
    hole: str | None = None,
    thicken: int | None = None,
) -> PictureReading:
    """One square a pixel, or with `size` the shape cropped and scaled: to that longer side, or that shape."""
    if hole is not None and hole not in HOLES:
        raise InputError(
            f"in a picture the holes are light or dark, transparent or opaque, not {quoted(hole)}"
        )
    picture, (width, height) = _opened(source, will_scale=size is not None)
    shape = find_shape(np.asarray(picture), hole, will_scale=size is not None)
    squares = shape.squares
    if not squares.any():
        raise InputError(f"the picture has no squares, as {shape.meaning}")
    said = f"a picture of {width} x {height} pixels"
    if size is not None:
        squares = _scaled(squares[bounds(squares)], size, keeps_hairlines=bool(thicken))
        said += ", cropped to its shape and scaled"
    try:
        require_cells(squares.shape)
    except LimitError as error:
        raise LimitError(str(error), Advice("Scale the picture with {}", "size")) from None
    if thicken:
        squares, said = thickened(squares, thicken), f"{said}, with thin strokes thickened"
    text = f"{said}, {shape_text(squares.shape)}, {shape.meaning}"
    return PictureReading(Board(squares.shape, holes=~squares), text, hole=shape.hole)


def read_tone(source: object) -> Image:
    """The picture in RGBA, at no more pixels than a drawing needs."""
    if not is_picture(source):
        raise InputError("the tone must be a picture, such as a PNG or JPEG file or a PIL image")
    picture, _ = _opened(source, will_scale=True)
    picture.thumbnail((_ENOUGH_PIXELS, _ENOUGH_PIXELS))
    return picture


def shape_box(picture: Image) -> tuple[int, int, int, int] | None:
    """The left, top, right and bottom to which `read_image` would crop a tone."""
    squares = find_shape(np.asarray(picture), None, will_scale=True).squares
    if not squares.any():
        return None
    rows, columns = bounds(squares)
    return columns.start, rows.start, columns.stop, rows.stop


def _scaled(squares: Mask, size: int | Shape, keeps_hairlines: bool) -> Mask:
    from PIL import Image

    if isinstance(size, int):
        size = tuple(max(1, round(side * size / max(squares.shape))) for side in squares.shape)
    require_cells(size)
    picture = Image.fromarray(squares.astype(np.uint8) * 255)
    cover = np.asarray(picture.resize((size[1], size[0]), Image.Resampling.BOX), float)
    scaled = _evened(cover) >= _ROUNDING
    if keeps_hairlines:
        scaled |= (cover >= _HAIRLINE) & ~grown(scaled)
    if not scaled.any():
        raise InputError("the picture's lines are too thin to leave a square at that size: fill the shape in")
    return scaled


def _evened(cover: Floats) -> Floats:
    """Give the shape exactly each symmetry that it misses only by rounding, so that a tour can have it too.

    `cover` is how much of each square the shape covers, from 0 to 255.
    """
    for turn in (np.flip, np.fliplr, np.flipud, np.rot90):
        turned = turn(cover)
        if turned.shape == cover.shape and np.abs(turned - cover).max() < _ROUNDING:
            cover = (cover + turned) / 2
    return cover


def _too_large() -> LimitError:
    return LimitError(f"the picture is past the limit of {MAX_IMAGE_PIXELS:,} pixels")


def _identified(data: bytes) -> Image:
    """The picture with only its header read."""
    from PIL import Image, UnidentifiedImageError

    Image.init()
    formats = [name for name in Image.ID if name not in _UNREAD_FORMATS]
    with blamed_on("the picture"), warnings.catch_warnings(action="ignore"):
        try:
            return Image.open(io.BytesIO(data), formats=formats)
        except Image.DecompressionBombError:
            raise _too_large() from None
        except UnidentifiedImageError:
            raise InputError("the picture is damaged, or is in no format that can be read") from None


def _opened(source: Any, will_scale: bool) -> tuple[Image, tuple[int, int]]:
    """The first frame, the right way up, in RGBA; and its width and height as saved."""
    from PIL import ImageOps

    if isinstance(source, bytes) and is_svg(source):
        source = as_png(source, _ENOUGH_PIXELS if will_scale else None)
    image = _identified(source) if isinstance(source, bytes) else source
    shorter, longer = sorted(image.size)
    if will_scale and isinstance(source, bytes):
        image.draft(None, (_ENOUGH_PIXELS, _ENOUGH_PIXELS))
    if image.width * image.height > MAX_IMAGE_PIXELS:
        raise _too_large()
    if not shorter:
        raise InputError("the picture has no pixels")
    with blamed_on("the picture"), warnings.catch_warnings(action="ignore"):
        picture = _in_colour(ImageOps.exif_transpose(image), _has_deep_colour(source))
    return picture, (longer, shorter) if picture.width > picture.height else (shorter, longer)


def _has_deep_colour(source: object) -> bool:
    """Whether it is a PNG whose header says 16 bits for each of red, green and blue."""
    return isinstance(source, bytes) and source.startswith(b"\x89PNG") and source[24:26] == b"\x10\x02"


def _in_colour(image: Image, deep_colour: bool) -> Image:
    """Pillow would clip deep grey instead of scaling it, and miss a transparent colour of 16 bits."""
    from PIL import Image

    clear = image.info.get("transparency")
    if image.mode.startswith(("I", "F")):
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        low, high = values.min(), values.max()
        grey = (values - low) * (255 / (high - low)) if high > low else np.zeros_like(values)
        opaque = np.ones(values.shape, bool) if clear is None else values != clear
        return Image.fromarray(np.dstack([grey.round(), opaque * 255]).astype(np.uint8)).convert("RGBA")
    if deep_colour and clear is not None:
        opaque = (np.asarray(image) != np.array(clear) >> 8).any(axis=2)
        return Image.fromarray(np.dstack([np.asarray(image), opaque.astype(np.uint8) * 255]))
    return (image.convert("LA") if image.mode == "La" else image).convert("RGBA")
