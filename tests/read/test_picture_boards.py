"""Pictures as boards: the formats, and what is taken as the shape."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import knightstour as kt
from knightstour.read.pictures.images import is_picture, read_image

CLEAR = (0, 0, 0, 0)
ELL = [[True, False, False], [True, True, True]]  # No turn or mirror leaves it as it is.


def saved(image, format="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def with_ell(image, ink):
    """An L of four blocks in the middle of a picture of 200 x 200 pixels, or of a multiple of that."""
    unit = image.width // 200
    for box in ((55, 70, 85, 100), (55, 100, 145, 130)):
        left, top, right, bottom = (unit * side for side in box)
        ImageDraw.Draw(image).rectangle((left, top, right - 1, bottom - 1), ink)
    return image


def shape(source, **options):
    return read_image(source, 3, **options).board.mask().tolist()


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "PPM", "TGA", "PCX", "ICO"])
def test_every_format_gives_the_shape(tmp_path, format):
    image = with_ell(Image.new("RGB", (200, 200), "white"), "navy")
    (file := tmp_path / f"logo.{format.lower()}").write_bytes(saved(image, format))
    assert kt.read_board(file, size=3).mask().tolist() == ELL


@pytest.mark.parametrize(
    ("mode", "paper", "ink", "hole"),
    [
        ("1", 1, 0, "light"),
        ("L", 0, 200, "dark"),
        ("RGBA", CLEAR, "white", "transparent"),
        ("CMYK", (0, 0, 0, 0), (0, 255, 255, 0), "light"),
        ("I;16", 60_000, 20_000, "light"),
        ("I", 200, 10, "light"),
        ("F", 1.0, 0.2, "light"),
    ],
)
def test_a_pil_image_of_any_mode(mode, paper, ink, hole):
    image = with_ell(Image.new(mode, (200, 200), paper), ink)
    assert kt.read_board(image, size=3).mask().tolist() == ELL
    assert kt.read_board(image, size="4x6").size == 16
    assert read_image(image, 3).hole == hole
    assert f"{hole} is a hole" in read_image(image, 3).text


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_exif_orientation_is_honoured(format):
    lying = with_ell(Image.new("L", (200, 200), 255), 0).transpose(Image.Transpose.ROTATE_90)
    exif = Image.Exif()
    exif[0x0112] = 6  # "Turn me clockwise."
    assert shape(saved(lying, format, exif=exif)) == ELL


@pytest.mark.parametrize("channels", [1, 3])
def test_a_transparent_colour_of_16_bits(channels):
    """The shape is lighter than the transparent colour, so shade alone would give its inverse."""

    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    pixels = np.where(ELL, 0xF000, 0x1234).repeat(channels, axis=1).astype(">u2")
    data = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 3, 2, 16, channels - 1, 0, 0, 0))
    data += chunk(b"tRNS", b"\x12\x34" * channels)
    data += chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))) + chunk(
        b"IEND", b""
    )
    reading = read_image(data)
    assert (reading.board.mask().tolist(), reading.hole) == (ELL, "transparent")


def icon(paper, plate, ink, frame=None, margin=0, radius=0, thickness=4):
    image = Image.new("RGBA", (600, 600), paper)
    box = (3 * margin, 3 * margin, 599 - 3 * margin, 599 - 3 * margin)
    ImageDraw.Draw(image).rounded_rectangle(box, 3 * radius, plate, frame, 3 * thickness)
    return with_ell(image, ink).reduce(3)


ICONS = {
    "dark tile": (CLEAR, "navy", "white", None, 0, 35),
    "light tile": (CLEAR, "white", "black", None, 0, 12),
    "tile in a margin": (CLEAR, "gold", "black", None, 15, 35),
    "disc": (CLEAR, "crimson", "white", None, 0, 99),
    "framed tile": (CLEAR, "white", "black", "black", 0, 35),
    "framed disc": (CLEAR, "white", "black", "black", 0, 99),
    "tile with white corners": ("white", "navy", "white", None, 0, 35),
    "frame": ("white", "white", "black", "black"),
    "hairline frame": ("white", "white", "black", "black", 0, 0, 1),
    "frame round a pale shape": ("white", "white", "orange", "black"),
    "rounded frame": ("white", "white", "black", "black", 4, 25),
    "light frame": ("black", "black", "white", "white"),
}


@pytest.mark.parametrize("name", ICONS)
def test_an_icon_gives_its_emblem(name):
    image = icon(*ICONS[name])
    assert shape(image) == ELL
    assert shape(image.resize((48, 48), Image.Resampling.LANCZOS)) == ELL
    if CLEAR not in ICONS[name]:
        assert shape(saved(image.convert("RGB"), "JPEG")) == ELL


def test_the_reading_names_the_shape_and_hole_overrules_it():
    tile = icon(*ICONS["dark tile"])
    assert "of its tile" in read_image(tile).text
    assert "inside its frame" in read_image(icon(*ICONS["frame"])).text
    plate, corners, ground = (
        read_image(tile, hole=hole).board.size for hole in ("transparent", "opaque", "light")
    )
    assert (plate + corners, plate - ground) == (200 * 200, 4 * 30 * 30)


def test_silhouettes_with_details_or_windows_are_not_icons():
    figure = Image.new("RGBA", (200, 200), CLEAR)
    ImageDraw.Draw(figure).polygon([(0, 199), (199, 199), (60, 0)], "black")
    ImageDraw.Draw(figure).ellipse((50, 100, 110, 160), "white")
    assert read_image(figure).hole == "transparent"
    ring = ImageOps.expand(ImageOps.expand(Image.new("L", (60, 60), 255), 60, 0), 20, 255)
    assert read_image(ring).board.size == 180**2 - 60**2
    outline = ImageOps.expand(ImageOps.expand(Image.new("L", (150, 150), 255), 6, 0), 20, 255)
    assert read_image(outline).board.size == 162**2 - 150**2


@pytest.mark.parametrize("size", range(30, 42))
def test_a_symmetric_logo_stays_symmetric_when_scaled(size):
    logo = Image.new("L", (500, 400), 255)
    zigzag = [(40, 50), (433, 50), (190, 290), (447, 290), (447, 351), (54, 351), (297, 111), (40, 111)]
    ImageDraw.Draw(logo).polygon(zigzag, 0)
    mask = kt.read_board(logo, size=size).mask()
    assert np.array_equal(mask, np.flip(mask)) and not np.array_equal(mask, np.fliplr(mask))


COLOURS = [
    ("white", "navy", "orange"),
    ("white", "black", "#e8e8e8"),
    ("black", "white", "navy"),
    ("gray", "black", "white"),
    ("#ff0000", "#008200", "#0032ff"),  # Nearly one shade.
    (CLEAR, "navy", (255, 165, 0, 70)),
]


@pytest.mark.parametrize(("ground", "ink", "other_ink"), COLOURS)
def test_no_colour_of_a_logo_is_lost(ground, ink, other_ink):
    logo = with_ell(Image.new("RGBA", (200, 200), ground), ink)
    ImageDraw.Draw(logo).rectangle((115, 100, 144, 129), other_ink)
    assert shape(logo) == ELL
    if ground != CLEAR:
        assert shape(saved(logo.convert("RGB"), "JPEG")) == ELL


@pytest.mark.parametrize("ground", ["white", CLEAR])
def test_a_frame_on_a_plain_ground_is_part_of_the_shape(ground):
    assert read_image(icon(ground, ground, "black", "black", 10)).board.size == 180**2 - 172**2 + 4 * 30 * 30


def test_a_pale_part_outside_a_frame_makes_it_no_frame():
    logo = Image.new("RGB", (300, 200), "white")
    logo.paste(icon(*ICONS["frame"]))
    ImageDraw.Draw(logo).rectangle((220, 50, 299, 150), "gold")
    assert kt.read_board(logo, size=30).shape == (20, 30)


def drawing(body, size='width="3" height="2"'):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'<?xml version="1.0"?>\n<!-- <b> -->\n<svg {names} {size} viewBox="0 0 3 2">{body}</svg>'.encode()


def test_svg_is_known_by_its_content(tmp_path):
    ell = '<rect id="a" width="1" height="2"/><rect x="1" y="1" width="2" height="1" fill="gold"/>'
    (file := tmp_path / "logo.txt").write_bytes(drawing(ell + '<use xlink:href="#a"/>'))
    assert kt.read_board(file).mask().tolist() == ELL
    assert shape(drawing(ell, 'width="30mm" height="20mm"')) == ELL
    for wrong in (drawing(ell)[:-9], drawing(ell, 'width="90000" height="60000"')):
        with pytest.raises(kt.InputError, match="SVG"):
            kt.read_board(wrong)


@pytest.mark.parametrize("link", ["<image href='{}'/>", "<filter><feImage xlink:href='{}'/></filter>"])
def test_svg_loads_no_other_file(tmp_path, link):
    Image.new("RGB", (3, 2)).save(file := tmp_path / "other.png")
    with pytest.raises(kt.InputError, match="links to"):
        read_image(drawing(link.format(file)), 3)


def test_a_small_mask_is_one_square_a_pixel(tmp_path, cli):
    cross = [[False, True, False], [True] * 3, [False, True, False]]
    Image.fromarray(~np.array(cross)).save(file := tmp_path / "mask.png")
    assert kt.read_board(file).mask().tolist() == cross
    assert kt.read_board(file, hole="dark").size == 4
    assert "light is a hole" in cli("starts", file).err


def test_a_dark_board_at_its_true_size_keeps_its_light_holes():
    assert kt.read_board(with_ell(Image.new("L", (200, 200), 0), 255)).size == 200 * 200 - 4 * 30 * 30


def test_dark_specks_on_a_light_picture_are_holes():
    light = np.ones((10, 10), bool)
    light[[2, 5, 7], [3, 8, 1]] = False
    assert read_image(Image.fromarray(light)).board.mask().tolist() == light.tolist()


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize("kept", [14, 150])
def test_a_damaged_picture_is_called_that(format, kept):
    data = saved(Image.effect_noise((99, 99), 50), format)[:kept]
    with pytest.raises(kt.InputError, match="damaged"):
        kt.read_board(data)


def test_text_and_arrays_are_not_pictures():
    array = io.BytesIO()
    np.save(array, np.ones((5, 5)))
    texts = [b"...\n.#.\n", b"BM is no bitmap", "1 2\n3 4".encode("utf-16"), "1 2\n3 4".encode("utf-16-le")]
    assert not any(map(is_picture, [*texts, array.getvalue()]))


def test_too_many_pixels_are_refused():
    with pytest.raises(kt.LimitError, match="36,000,000 pixels"):
        read_image(saved(Image.new("1", (6001, 6000))), 40)
