"""An SVG drawing as pixels."""

import re
from xml.etree import ElementTree

from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.source import blamed_on

_OPENING = re.compile(rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>[^<]*)*+<(\w+:)?svg[\s>]")
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_EMBEDDED = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,")
_HEAD_BYTES = 8_000
_MOST_PIXELS = 6_000  # A side.


def is_svg(data: bytes) -> bool:
    return bool(_OPENING.match(_COMMENT.sub(b"", data[:_HEAD_BYTES])))


def as_png(data: bytes, side: int | None) -> bytes:
    """With that many pixels along the longer side, or else as many as the drawing asks for."""
    import resvg_py

    with blamed_on("the SVG drawing"):
        root = ElementTree.fromstring(data)
        _require_self_contained(root)
        side = side or _own_side(root)
        # resvg gets the tree that was checked, and not the file, which it might parse differently.
        text = ElementTree.tostring(root, encoding="unicode")
        return resvg_py.svg_to_bytes(text, width=side, height=side, dpi=96)


def _require_self_contained(root: ElementTree.Element) -> None:
    """resvg would load any file that a drawing names."""
    own = {f"#{element.get('id')}" for element in root.iterfind(".//*[@id]")}
    for tag in ("image", "feImage", "use"):
        for element in root.iterfind(f".//{{*}}{tag}"):
            for name, link in element.items():
                is_inside = _EMBEDDED.match(link) or (link in own and tag != "image")
                if name.endswith("href") and not is_inside:
                    raise InputError(f"the SVG drawing links to {quoted(link)}: embed that, or save a PNG")


def _own_side(root: ElementTree.Element) -> int:
    sides = [root.get(name, "").removesuffix("px") for name in ("width", "height")]
    if not all(side.isdecimal() and 0 < int(side) <= _MOST_PIXELS for side in sides):
        text = f"the SVG drawing gives no size in whole pixels, up to {_MOST_PIXELS:,} a side"
        raise InputError(text, Advice("Give the squares along its longer side with {}", "size"))
    return max(map(int, sides))
