"""Pictures are read back: the lines of an SVG, and the pixels of a PNG or GIF."""

import io
import itertools
import re
import subprocess
import sys
from xml.etree import ElementTree

import brute
import numpy as np
import pytest
from PIL import Image, ImageColor

import knightstour as kt
from knightstour.api.output import render
from knightstour.drawing import palette
from knightstour.drawing.figure import Figure
from knightstour.drawing.layout import Layout
from knightstour.drawing.style import Style
from knightstour.drawing.subjects import tour_figure

SVG = "{http://www.w3.org/2000/svg}"


def elements(thing, tag, **style):
    return list(ElementTree.fromstring(render(thing, "svg", **style)).iter(SVG + tag))


def strokes(path):
    """The points of each stroke of a path that is written as `M x y l dx dy ...`."""
    parts = [re.findall(r"-?[0-9.]+", part) for part in path.get("d").split("M")[1:]]
    return [np.array(numbers, float).reshape(-1, 2).cumsum(axis=0) for numbers in parts]


def segments(thing, colour, board):
    """The lines of one colour, as pairs of (row, column) measured in squares from the top left centre."""
    layout = Layout(thing if isinstance(thing, Figure) else tour_figure(thing), Style(title=""))
    assert layout.shape == board.shape
    paths = [
        path for path in elements(thing, "path", gradient=False, title="") if path.get("stroke") == colour
    ]
    lines = [
        ((points - (layout.left, layout.top)) / layout.cell - 0.5) for p in paths for points in strokes(p)
    ]
    return [pair for points in lines for pair in itertools.pairwise(map(tuple, points[:, ::-1].round(2)))]


def colour_at(figure, square, offset=0.42):
    layout = Layout(figure, Style())
    x, y = 2 * (layout.centres([square])[0] + offset * layout.cell)
    return Image.open(io.BytesIO(render(figure, "png"))).getpixel((int(x), int(y)))


@pytest.mark.parametrize(("board", "closed"), [("5x7", False), ("8x8", True), ("150x160", True)])
def test_the_svg_draws_exactly_the_tours_moves(board, closed):
    tour = kt.solve(board, closed=closed)
    assert segments(tour, palette.INK, tour.board) == list(itertools.pairwise([*tour, *tour[:closed]]))


def test_numbers_stand_on_their_squares_and_are_optional():
    tour = kt.solve("5x6")
    numbers = [text for text in elements(tour, "text") if text.get("fill") == palette.PAPER]
    numbers.sort(key=lambda text: (float(text.get("y")), float(text.get("x"))))
    assert [int(text.text) for text in numbers] == tour.grid().ravel().tolist()
    assert "30" not in [text.text for text in elements(tour, "text", numbers=False)]
    assert "400" in [text.text for text in elements(kt.solve("20x20"), "text", numbers=True)]


@pytest.mark.parametrize("topology", ["cylinder", "torus", "mobius", "klein"])
def test_a_move_over_a_seam_leaves_and_comes_back_as_a_knights_move(topology):
    board, graph = kt.Board((7, 7), topology=topology), brute.moves((7, 7), topology=topology)
    crossings = [(a, b) for a in graph for b in graph[a] if b not in brute.moves((7, 7))[a]]
    for origin, goal in crossings[::5]:
        leaving, arriving = segments(Figure(board, path=np.array([origin, goal])), palette.INK, board)
        assert (leaving[0], arriving[1]) == (origin, goal)
        for (square, edge), other in ((leaving, goal), (arriving[::-1], origin)):
            assert {-0.5, 6.5} & set(edge)
            direction = np.subtract(edge, square)
            leap = np.round(2 * direction / np.abs(direction).max()).astype(int)
            assert sorted(np.abs(leap)) == [1, 2]
            assert brute.land(np.add(square, leap), (7, 7), topology) == other


def test_a_box_is_drawn_as_its_layers():
    words = [text.text for text in elements(kt.solve("3x4x4"), "text")]
    assert {"layer 0", "layer 1", "layer 2", *map(str, range(1, 49))} <= set(words)


def test_the_plotter_gets_one_stroke():
    tour = kt.solve("150x160", closed=True)
    (path,) = ElementTree.fromstring(render(tour, "svg", plotter=True))
    (points,) = strokes(path)
    assert path.get("d").endswith("z")
    assert np.array_equal(points[:, ::-1] / points.min() / 2 - 0.5, tour.path())


def test_the_move_graph_has_every_move():
    board = kt.Board((5, 6), holes=["c3"])
    paths = [path for path in elements(board, "path") if path.get("stroke") == palette.INK]
    moves = sum(map(len, brute.moves((5, 6), holes=[(2, 2)]).values())) // 2
    assert sum(len(points) - 1 for path in paths for points in strokes(path)) == moves


def test_a_witness_is_drawn_with_its_reason():
    with pytest.raises(kt.NoTour) as proof:
        kt.solve("5x5", closed=True)
    assert (
        len([dot for dot in elements(proof.value, "circle") if dot.get("fill") == palette.Palette.wrong])
        == 13
    )
    assert proof.value.reason.text in " ".join(text.text for text in elements(proof.value, "text"))


def test_holes_clues_marks_and_heat_have_their_colours():
    board = kt.Board((4, 5), holes=[(0, 1)], clues={7: (1, 3)})
    figure = Figure(board, marked=[(2, 0)], chosen=[(3, 4)])
    expected = {
        (0, 1): palette.Palette.hole,
        (1, 3): palette.Palette.clue,
        (2, 0): palette.Palette.marked,
        (3, 4): palette.Palette.chosen,
    }
    for square, colour in (expected | {(1, 1): palette.Palette.light, (1, 2): palette.Palette.dark}).items():
        assert colour_at(figure, square) == ImageColor.getrgb(colour)
    heat = Figure(kt.Board((1, 2)), heat=np.array([[10**400, 1]], object))
    assert colour_at(heat, (0, 0)) == ImageColor.getrgb(palette.Palette.heat[-1])
    assert "1.00e400" in [text.text for text in elements(heat, "text")]


def test_wrong_moves_are_red_and_gaps_are_not_joined():
    board = kt.Board((4, 4))
    path = np.array([(0, 0), (1, 2), (1, 3), (3, 0)])
    figure = Figure(board, path=path, steps=np.array([1, 2, 3, 9]), wrong_steps=[3])
    assert segments(figure, palette.INK, board) == [((0, 0), (1, 2))]
    assert segments(figure, palette.Palette.wrong, board) == [((1, 2), (1, 3))]


def test_line_sums():
    tour = kt.solve("6x8")
    words = {text.text for text in elements(Figure(tour.board, path=tour.path(), line_sums=True), "text")}
    assert {str(total) for axis in (0, 1) for total in tour.grid().sum(axis=axis)} <= words


def test_users_text_stays_text():
    figure = Figure(kt.Board((1, 2)), labels={(0, 0): "<script>&", (0, 1): "\0"}, title="</title><g>")
    assert {"<script>&", "\ufffd", "</title><g>"} <= {text.text for text in elements(figure, "text")}


def test_png_refuses_letters_that_no_font_has():
    with pytest.raises(kt.InputError, match=r"\.svg"):
        render(Figure(kt.Board((1, 1)), labels={(0, 0): "\U00050000"}), "png")


def test_png_has_the_size_asked_for_and_the_gradient():
    tour = kt.solve("8x8")
    assert max(Image.open(io.BytesIO(render(tour, "png", pixels=300))).size) == 300
    assert colour_at(tour_figure(tour), tour[0], 0.12) == ImageColor.getrgb(palette.GRADIENT[0])
    assert colour_at(tour_figure(tour), tour[-1], 0.16) == ImageColor.getrgb(palette.GRADIENT[-1])


def test_a_gif_grows_a_step_a_frame_and_ends_on_the_picture():
    tour = kt.solve("5x5")
    animation = Image.open(io.BytesIO(render(tour, "gif")))
    assert animation.n_frames == 25
    still = np.asarray(Image.open(io.BytesIO(render(tour, "png", pixels=max(animation.size)))), int)
    distances = []
    for frame in (0, 12, 24):
        animation.seek(frame)
        distances.append(np.abs(np.asarray(animation.convert("RGB")) - still).mean())
    assert distances[0] > distances[1] > distances[2]
    assert distances[2] < 4


def test_notebooks_get_a_picture_unless_it_is_huge():
    tour = kt.solve("8x8")
    assert tour._repr_svg_() == kt.draw(tour)._repr_svg_() == render(tour, "svg").decode()
    assert kt.solve("201x200")._repr_svg_() is None


@pytest.mark.parametrize(
    ("board", "format", "style", "cause"),
    [
        ("8", "png", {"plotter": True}, "plotter"),
        ("8", "png", {"pixels": 16_385}, "16,384"),
        ("8", "svg", {"color": "red"}, "color.*colour"),
        ("8", "bmp", {}, "bmp"),
        ("201x200", "svg", {"numbers": True}, "40,000"),
    ],
)
def test_bad_styles(board, format, style, cause):
    with pytest.raises(kt.InputError, match=cause):
        render(kt.solve(board), format, **style)


def test_draw_command(cli, tmp_path):
    picture, tour = tmp_path / "p.svg", kt.solve("6x6", closed=True)
    kt.save(tour, tmp_path / "t.txt")
    assert cli("draw", tmp_path / "t.txt", "-o", picture).code == 0
    assert picture.read_text() == kt.draw(tour.grid())
    assert cli("draw", "8x8", "--piece", "king", "-o", picture).code == 0
    assert " 210 " in picture.read_text()
    (tmp_path / "board.txt").write_text("...\n.#.\n...\n")
    assert cli("draw", tmp_path / "board.txt", "-o", picture).code == 0
    assert " 8 " in picture.read_text()
    Image.fromarray(np.pad(np.zeros((30, 30), np.uint8), 1, constant_values=255)).save(tmp_path / "mask.png")
    assert cli("draw", tmp_path / "mask.png", "--size", 3, "--topology", "torus", "-o", picture).code == 0
    assert "3x3 torus" in picture.read_text()
    assert cli("draw", "beverley", "-o", picture).code == 0
    assert "Beverley" in picture.read_text()


def test_draw_shows_a_wrong_tours_mistakes_and_says_so(cli, tmp_path):
    (tmp_path / "wrong.txt").write_text("1 4 7 10\n12 9 2 5\n3 6 8 11\n")
    outcome = cli("draw", tmp_path / "wrong.txt", "-o", tmp_path / "p.svg", "--json")
    assert (outcome.code, outcome.json["valid"]) == (1, False)
    assert palette.Palette.wrong in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize(("source", "cause"), [("absent.txt", "absent.txt"), ("300x300", "200,000")])
def test_draw_refuses(cli, tmp_path, source, cause):
    outcome = cli("draw", source, "-o", tmp_path / "p.svg")
    assert outcome.code == 2
    assert cause in outcome.err


def test_drawing_an_svg_loads_nothing_heavy(tmp_path):
    kt.save(kt.solve("8x8"), tmp_path / "t.txt")
    script = (
        "import sys; from knightstour.cli.main import run; assert run(['draw', 't.txt', '-o', 't.svg']) == 0;"
        "assert not {'numba', 'PIL', 'psutil'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
