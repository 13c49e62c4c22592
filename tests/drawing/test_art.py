"""Tone from one pen, hatched tours, words as shapes, and graphs that have positions."""

import json
from collections import Counter
from xml.etree import ElementTree

import networkx
import numpy as np
import pytest
from PIL import Image, ImageDraw

import knightstour as kt
from knightstour.drawing.palette import Palette
from knightstour.drawing.unused import UnusedStyle
from tests.drawing.test_pictures import elements, strokes

RAMP = Image.linear_gradient("L")  # Black at the top.


def commonest_slope_share(path):
    leaps = np.diff(path, axis=0)
    slopes = Counter((leaps[:, 0] / leaps[:, 1]).tolist())
    return max(slopes.values()) / len(leaps)


@pytest.fixture(scope="module")
def canvas():
    return kt.solve("40x40", closed=True, hatch=True)


@pytest.mark.parametrize("background", [None, "black"])
def test_one_pen_lays_tone_in_one_path_through_every_square(canvas, background):
    svg = kt.draw(canvas, plotter=True, tone=RAMP, width="200mm", background=background)
    (path,) = root = ElementTree.fromstring(svg)
    (points,) = strokes(path)
    cell = float(root.get("viewBox").split()[2]) / 40
    assert root.get("width") == "200mm"
    assert float(path.get("stroke-width")) * 5 / cell == pytest.approx(0.3, rel=0.01)
    rest = iter(map(tuple, (points[:, ::-1] / cell - 0.5).round(4).tolist()))
    assert all(square in rest for square in canvas)  # In order, and with no drift.
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
    ink = np.histogram(points[1:, 1], 4, weights=lengths)[0][:: -1 if background else 1]
    assert (np.diff(ink) < 0).all() and ink[0] > 3 * ink[-1]


def test_what_would_hide_a_tone_is_spoken_of(canvas):
    with pytest.warns(UserWarning, match="pen"):
        kt.draw(canvas, plotter=True, tone=RAMP, stroke="2mm")
    with pytest.warns(UnusedStyle) as warned:
        kt.draw(kt.solve("40x40"), tone=RAMP)
    assert warned[0].message.advice.option == "hatch"


@pytest.mark.parametrize(
    "rules",
    [
        {"closed": True},
        {"start": "20,20", "end": "0,1"},
        {"require": ["20,20-22,21"], "forbid": ["10,10-9,12"]},
        {"holes": ["a1"], "closed": True, "trim": True},
    ],
)
def test_a_hatched_tour_runs_in_lines_and_keeps_the_rules(rules):
    tour = kt.solve("40x40", hatch=True, **rules)
    assert commonest_slope_share(tour.path()) > 0.6
    kept = {name: rules[name] for name in rules.keys() - {"trim", "holes"}}
    assert kt.verify(tour, **kept).valid
    assert len(tour) + len(tour.dropped) == 1600 - len(rules.get("holes", ()))


def test_solve_hatches_for_a_tone_unless_it_is_told_how_to_search(cli, tmp_path):
    RAMP.save(photo := tmp_path / "photo.png")
    for flags, is_hatched in (([], True), (["--method", "blocks"], False), (["--halves"], False)):
        outcome = cli("solve", "24x24", *flags, "--tone", photo, "-o", tmp_path / "p.svg", "--json")
        assert (commonest_slope_share(json.loads(outcome.out)["path"]) > 0.6) == is_hatched


def test_each_piece_of_a_letter_gets_a_tour(cli):
    tours = kt.solve(text="Hi\no", closed=True)
    assert len(tours) == 4  # The dot is a part of its own.
    assert all(tour.closed for tour in tours)
    assert len(tours.dropped) < 0.02 * tours.board.size
    fields = json.loads(cli("solve", "--text", "LT", "--size", 40, "--json").out)
    assert (fields["shape"][1], len(fields["tours"])) == (40, 2)


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"text": " "},
        {"text": 5},
        {"text": "a" * 101},
        {"text": "a", "board": "8x8"},
        {"board": "8x8", "thicken": 3},
        {"board": RAMP, "thicken": 0},
        {"board": "8x8", "hatch": True, "fewest": "turns"},
        {"board": "4x4x4", "hatch": True},
    ],
)
def test_bad_input(keywords):
    with pytest.raises(kt.InputError):
        kt.solve(**keywords)


def test_a_hairline_is_thickened_or_pointed_out(cli, tmp_path):
    """Two blocks, joined by a line that is a square thick, or a third of one."""
    for thickness in (3, 10):
        picture = Image.new("L", (440, 140), "white")
        for box in ((20, 20, 119, 119), (320, 20, 419, 119), (120, 70, 319, 69 + thickness)):
            ImageDraw.Draw(picture).rectangle(box, "black")
        tour = kt.solve(picture, size=40, trim=True, thicken=3)
        assert tour.shape == (10, 40)
        assert len(tour) > 200 + 2 * 20 and not tour.board.mask()[0, 15:25].any()
    picture.save(file := tmp_path / "bar.png")
    assert "--thicken" in cli("solve", file, "--size", 40, "--trim").err


def test_a_graph_is_drawn_at_its_positions():
    graph = networkx.hexagonal_lattice_graph(3, 3)
    tour = kt.solve(graph, closed=True)
    (path,) = elements(tour, "path", style="line")
    drawn = strokes(path)[0][:-1] * (1, -1)
    given = np.array([graph.nodes[node]["pos"] for node in tour])
    drawn, given = ((points - points[0]) / np.ptp(points[:, 0]) for points in (drawn, given))
    assert drawn == pytest.approx(given, abs=0.002)
    assert [text.text for text in elements(tour, "text", title="")] == [str(step) for step in range(1, 31)]


def test_a_graph_shows_its_witness_and_needs_every_position(cli, tmp_path):
    star = 'graph { a [pos="0,0"]; b [pos="1,0"]; c [pos="0,1"]; d [pos="%s"]; a -- b; a -- c; a -- d }'
    for position, code in (("-1,0", 1), ("nan,0", 2), ("", 2)):
        (file := tmp_path / "star.dot").write_text(star % position)
        assert cli("solve", file, "-o", tmp_path / "star.svg").code == code
    assert Palette.marked in (tmp_path / "star.svg").read_text()
