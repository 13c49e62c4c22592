"""The pictures that make_pictures.py turns into tours: a logo and a shaded chess knight."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter


def whirl(side):
    """Two spiral arms. With one side odd, a half turn swaps the colours, so there are as many of each."""
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : (side + 1) * 1j]
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    arms = np.cos(2 * (angle + 4.2 * radius)) > 1.7 * radius**5 - 0.62
    inside = (arms & (radius < 1)) | (radius < 0.2)
    inside &= inside[::-1, ::-1]
    return inside[np.ix_(inside.any(axis=1), inside.any(axis=0))]


def _curve(points):
    """A closed outline, rounded by cutting its corners. A point given twice stays sharp."""
    outline = np.array(points, float)
    for _ in range(4):
        following = np.roll(outline, -1, axis=0)
        outline = np.stack([0.75 * outline + 0.25 * following, 0.25 * outline + 0.75 * following], 1)
        outline = outline.reshape(-1, 2)
    return outline.ravel().tolist()


# In a picture of 800 x 1000 pixels.
_HEAD = [
    (235, 760), (235, 760), (225, 660), (330, 560), (385, 470), (385, 425), (385, 425), (330, 450),
    (265, 455), (215, 520), (160, 520), (160, 520), (185, 470), (185, 470), (135, 500), (135, 500),
    (85, 470), (90, 410), (170, 320), (215, 220), (290, 165), (290, 165), (280, 110), (300, 55),
    (300, 55), (350, 100), (375, 150), (375, 150), (480, 190), (570, 320), (590, 520),
    (565, 760), (565, 760),
]  # fmt: skip
_MANE = [
    (360, 125), (360, 125), (500, 125), (635, 270), (675, 500), (625, 760), (625, 760),
    (400, 760), (400, 400),
]  # fmt: skip
_EYE = [(238, 292), (238, 292), (262, 245), (305, 250), (305, 250), (287, 292)]
_NOSTRIL = [(112, 440), (122, 408), (148, 412), (138, 444)]
_BASE = [(200, 750, 655, 805), (170, 800, 685, 865), (130, 860, 725, 945)]


def chess_knight():
    """Ivory on a dark ground. Each piece of it is puffed up by blurring, and lit from the upper left."""
    y, x = np.mgrid[:1000, :800]
    picture = 0.03 + 0.17 * np.exp(-((x - 400) ** 2 + (y - 430) ** 2) / 330**2)

    def mask(method, *shape):
        image = Image.new("L", (800, 1000))
        getattr(ImageDraw.Draw(image), method)(*shape, fill=255)
        return image

    def blurred(image, radius):
        return np.asarray(image.filter(ImageFilter.GaussianBlur(radius))) / 255

    def lit(image, roundness):
        height = blurred(image, roundness)
        slope = np.roll(height, (-6, -9), (0, 1)) - np.roll(height, (6, 9), (0, 1))
        return np.clip(0.35 + 0.4 * height + 0.055 * roundness * slope, 0.28, 1)

    def lay(image, shades):
        shadowed = picture * (1 - 0.9 * np.clip(2 * blurred(image, 9), 0, 1))
        picture[:] = np.where(np.asarray(image) > 0, shades, shadowed)

    mane, head = mask("polygon", _curve(_MANE)), mask("polygon", _curve(_HEAD))
    lay(mane, 0.48 + 0.36 * np.sin(30 * np.arctan2(y - 560, x - 230)))
    cheek = mask("ellipse", (260, 260, 430, 430))
    jaw = np.clip(np.roll(blurred(cheek, 16), (24, 24), (0, 1)) - blurred(cheek, 8), 0, 1)
    lay(head, lit(head, 42) * (1 - 0.6 * jaw))
    for box in _BASE:
        lay(mask("rounded_rectangle", box, 26), 0.3 + 0.7 * np.exp(-(((x - 330) / 190) ** 2)))
    for spot in (_EYE, _NOSTRIL):
        picture *= 1 - blurred(mask("polygon", _curve(spot)), 2)
    return Image.fromarray((255 * picture).astype(np.uint8))
