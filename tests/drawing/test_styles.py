"""The look of pictures: lines, colours, tones, plotter files, marks of rules, charts and parts."""

import io
import json
from dataclasses import fields
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import knightstour as kt
from knightstour.api.output import notebook_svg, render, terminal_text
from knightstour.drawing.figure import BarChart, Figure
from knightstour.drawing.palette import Palette
from knightstour.drawing.style import Style
from knightstour.drawing.unused import UnusedStyle
from knightstour.model.network import Network
from knightstour.model.parts import TourSet
from tests.drawing.test_pictures import SVG, elements, segments, strokes

RAMP = Image.linear_gradient("L")  # Black at the top.


def png(thing, **style):
    return np.asarray(Image.open(io.BytesIO(render(thing, "png", **{"pixels": 300} | style))), int)


@pytest.fixture(scope="module")
def tour():
    return kt.solve("6x6", closed=True)


@pytest.fixture(scope="module")
def parts():
    """A closed tour of 6x6 and an open one of 3x4, with a speck between them."""
    masks = np.zeros((3, 6, 14), bool)
    masks[0, :, :6] = masks[1, :3, 10:] = masks[2, 5, 9] = True
    tours = tuple(kt.solve(kt.Board((6, 14), holes=~mask)) for mask in masks[:2])
    return TourSet(kt.Board((6, 14), holes=~masks.any(axis=0)), tours[0].piece, tours)


def test_the_line_style_is_the_stroke_alone(tour):
    root = ElementTree.fromstring(kt.draw(tour, style="line", colour="rgb(1, 2, 3)", background="none"))
    assert [child.tag.removeprefix(SVG) for child in root] == ["title", "path"]
    (points,) = strokes(root[1])
    assert (root[1].get("stroke"), len(points)) == ("#010203", 37)


def test_colours_and_backgrounds(tour):
    colours = [path.get("stroke") for path in elements(tour, "path", style="line", colour="red, 0000ff")]
    assert (colours[0], len(set(colours))) == ("#ff0000", 36)
    on_black = png(tour, style="line", background="black")
    assert (on_black[0, 0].tolist(), on_black.max()) == ([0, 0, 0], 255)
    clear = png(tour, style="line", colour="red", background="none")
    assert clear[0, 0, 3] == 0
    assert {tuple(pixel) for pixel in clear[clear[..., 3] == 255]} == {(255, 0, 0, 255)}


def test_print_is_black_and_white_with_every_grid_line():
    board = kt.Board((4, 5), clues={7: "b2"}, required=["a1-b3"], forbidden=["c1-e2"], topology="torus")
    figure = Figure(board, marked=[(0, 0)], chosen=[(0, 1)], title="Grey")
    assert np.ptp(png(figure, style="print"), axis=2).max() == 0
    grid = next(path for path in elements(figure, "path", style="print") if path.get("stroke"))
    assert len(strokes(grid)) == 3 + 4


@pytest.mark.parametrize("size", [{"width": "90mm"}, {"paper": "a4"}, {"plotter": True}])
def test_a_stroke_in_millimetres_is_true(tour, size):
    root = ElementTree.fromstring(kt.draw(tour, style="line", stroke="0.7mm", **size))
    scale = float(root.get("width").removesuffix("mm")) / float(root.get("viewBox").split()[2])
    (path,) = root.iter(SVG + "path")
    assert float(path.get("stroke-width")) * scale == pytest.approx(0.7, rel=0.01)


def test_a_tone_puts_ink_where_the_picture_is_dark():
    tour = kt.solve("24x24", closed=True)
    for background in ("white", "black"):  # Light ink must swell where the picture is light.
        bands = png(tour, tone=RAMP, background=background)[18:282, 18:282].reshape(4, -1).mean(axis=1)
        assert (np.diff(bands) > 15).all()

    def length(**style):
        lines = [points for path in elements(tour, "path", **style) for points in strokes(path)]
        return sum(np.linalg.norm(np.diff(points, axis=0), axis=1).sum() for points in lines)

    assert length(tone=RAMP) == pytest.approx(length(style="line"), rel=0.001)


def test_a_plotter_file_has_one_stroke_a_part_at_its_true_size(parts):
    root = ElementTree.fromstring(kt.draw(parts, plotter=True, width="140mm"))
    assert (root.get("width"), root.get("height")) == ("140mm", "60mm")
    cell = float(root.get("viewBox").split()[2]) / 14
    for path, tour in zip(root, parts, strict=True):
        (points,) = strokes(path)
        assert np.array_equal(points[:, ::-1] / cell - 0.5, tour.path())
        assert path.get("d").endswith("z") == tour.closed


def test_parts_are_saved_and_drawn_again(parts, tmp_path):
    kt.save(parts, file := tmp_path / "parts.json")
    assert kt.draw(file) == kt.draw(parts)
    assert np.array_equal(np.load(io.BytesIO(render(parts, "npy"))), parts[0].grid() + parts[1].grid())
    assert terminal_text(parts).count(" 12") == 2
    assert Image.open(io.BytesIO(render(parts, "gif", pixels=60))).n_frames > 20
    saved = json.loads(file.read_text())
    saved["tours"][0]["path"][3:5] = saved["tours"][0]["path"][4:2:-1]
    for damaged in (json.dumps(saved), file.read_text()[:-9]):
        (tmp_path / "bad.json").write_text(damaged)
        with pytest.raises(kt.InputError):
            kt.draw(tmp_path / "bad.json")


def test_saved_parts_of_version_1_open():
    text = """{"format": "knightstour-parts", "version": 1, "shape": [1, 6], "topology": "flat",
    "piece": "wazir", "dropped": [[0, 5]],
    "tours": [{"closed": false, "path": [[0, 1], [0, 0]]}, {"closed": false, "path": [[0, 3]]}]}"""
    assert "wazir" in kt.draw(text.encode()).lower()
    assert kt.draw(text.encode(), plotter=True).count("<path") == 2


def test_required_and_forbidden_moves_are_marked():
    board = kt.Board((5, 5), required=["a1-b3"], forbidden=["c5-e4"])
    assert segments(Figure(board), Palette.required, board) == [((2, 1), (4, 0))]
    ends = np.array(segments(Figure(board), Palette.wrong, board))
    assert ends.mean(axis=(0, 1)) == pytest.approx((0.5, 3), abs=0.01)
    assert "forbidden" in notebook_svg(board)


def test_weighted_lines_are_as_wide_as_their_counts():
    links = np.array([[(0, 0), (1, 2)], [(0, 1), (2, 2)], [(0, 2), (1, 0)]])
    figure = Figure(kt.Board((3, 3)), links=links, link_weights=[4 * 10**400, 10**400, 0])
    *_, unused, light, heavy = (path for path in elements(figure, "path") if path.get("stroke"))
    assert float(heavy.get("stroke-width")) / float(light.get("stroke-width")) == pytest.approx(4, rel=0.02)
    assert len(strokes(unused)) > 1


def test_a_bar_chart_has_its_heights_and_intervals():
    chart = BarChart(
        {3: 10**30, 4: 0, 6: 4 * 10**30}, "Turns", "turns", intervals={6: (3 * 10**30, 5 * 10**30)}
    )
    low, high = (
        float(bar.get("height")) for bar in elements(chart, "rect") if bar.get("fill") == Palette.bar
    )
    whisker = next(strokes(path)[0] for path in elements(chart, "path") if len(strokes(path)) == 3)
    assert (high / low, np.ptp(whisker[:, 1]) / low) == pytest.approx((4, 2))
    assert {"3", "4", "5", "6", "5e30", "turns"} <= {text.text for text in elements(chart, "text")}


def test_a_users_graph_is_not_drawn():
    network = Network(["a", "b"], np.array([(0, 1), (1, 0)]))
    for attempt in (lambda: kt.draw(network), lambda: render(Figure(network), "pdf")):
        with pytest.raises(kt.InputError):
            attempt()
    assert notebook_svg(network) is None


@pytest.mark.parametrize("size", [3, 2_600])
def test_a_graphs_tour_is_shown_and_saved_by_its_names(cli, tmp_path, size):
    (graph := tmp_path / "g.edges").write_text("".join(f"v{k} > v{k + 1}\n" for k in range(size - 1)))
    assert "v0 v1 v2" in cli("solve", graph).out
    for name in ("t.txt", "t.csv", "t.json"):
        assert cli("solve", graph, "-o", tmp_path / name).code == 0
        assert cli("verify", tmp_path / name, "--board", graph).code == 0
    assert cli("draw", graph, "-o", tmp_path / "g.svg").code == 2 and not (tmp_path / "g.svg").exists()


GIVEN = {
    "numbers": True,
    "plotter": True,
    "pixels": 99,
    "title": "T",
    "style": "print",
    "colour": "red",
    "background": "tan",
    "stroke": 0.4,
    "tone": RAMP,
    "width": 50,
    "paper": "a4",
    "rules": "R",
    "per_page": 2,
    "answers": False,
    "answers_title": "A",
    "coordinates": True,
    "bound": True,
    "author": "A",
}


@pytest.mark.parametrize("format", ["svg", "txt"])
@pytest.mark.parametrize("base", [{}, {"style": "line"}, {"plotter": True}])
def test_each_keyword_changes_the_file_or_is_spoken_of(format, base, recwarn):
    assert {*GIVEN, "gradient"} == {field.name for field in fields(Style)}
    tour = kt.solve("3x52")
    chart = BarChart({1: 2}, "Chart", "score")
    for thing in (tour, kt.Board((3, 4)), Figure(tour.board, chosen=[(0, 0)]), chart):
        plain = None
        for name in GIVEN.keys() - base.keys():
            try:
                plain = plain or render(thing, format, **base)
                recwarn.clear()
                styled = render(thing, format, **base, **{name: GIVEN[name]})
            except kt.InputError:
                continue
            warned = any(warning.message.advice.option == name for warning in recwarn)
            assert warned != (styled != plain), (thing, name)


def test_the_command_says_which_flag_has_no_effect(cli, tmp_path, tour):
    kt.save(tour, tmp_path / "t.txt")
    outcome = cli("draw", tmp_path / "t.txt", "-o", tmp_path / "p.pdf", "--pixels", 300, "--style", "line")
    assert (outcome.code, "--pixels" in outcome.err) == (0, True)
    with pytest.warns(UnusedStyle) as warned:
        kt.draw(tour, style="line", numbers=True)
    assert [warning.message.advice.option for warning in warned] == ["numbers"]


@pytest.mark.parametrize(
    ("style", "cause"),
    [
        ({"style": "fancy"}, "fancy"),
        ({"paper": "b9"}, "b9"),
        ({"width": "wide"}, "wide"),
        ({"width": "0mm"}, "0mm"),
        ({"width": float("nan")}, "nan"),
        ({"stroke": 2}, "stroke"),
        ({"colour": '"><script>'}, "colour"),
        ({"background": "#ff000080"}, "#ff000080"),
        ({"tone": b"text"}, "tone"),
        ({"tone": "absent.jpg"}, "absent.jpg"),
        ({"title": "x" * 2001}, "2,000"),
    ],
)
def test_bad_keywords(tour, style, cause):
    with pytest.raises(kt.InputError, match=cause):
        kt.draw(tour, **style)
