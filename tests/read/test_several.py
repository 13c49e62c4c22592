"""Right tours that programs and books write in their own ways: several in a file, or modulo 100."""

import random
from pathlib import Path

import layouts
import numpy as np
import pytest

import knightstour as kt
from knightstour.api.attempts import read_attempts
from knightstour.read.hints import Hints

FAILING = Path(__file__).parents[1] / "data" / "failing"


def printed(grid, gap="0"):
    return "\n".join(" ".join(f"{step or gap:>3}" for step in row) for row in grid.tolist())


def paths_in(text):
    return [reading.attempt.squares.tolist() for reading in read_attempts(f"{text}\n", Hints())]


@pytest.mark.parametrize(
    ("file", "flags", "code"),
    [
        ("two-digit.txt", [], 0),
        ("empty-board-then-tour.txt", [], 0),
        ("empty-board-then-tour.txt", ["--board", "8x8"], 0),
        ("two-tours.txt", [], 0),
        ("two-tours.txt", ["--board", "8x8"], 0),
        ("reading-order.txt", ["--board", "8x8"], 1),
    ],
)
def test_files_that_got_the_wrong_answer(cli, file, flags, code):
    assert cli("verify", FAILING / file, *flags).code == code


@pytest.mark.parametrize("gap", ["0", ".", "-1", "None"])
@pytest.mark.parametrize("between", ["\n\n", "\nStep {}:\n", "\n\nMove {}\n\n"])
def test_a_board_printed_at_every_step(gap, between):
    tour = kt.solve("5x5", seed=3)
    stages = [
        between.format(step) + printed(np.where(tour.grid() > step, 0, tour.grid()), gap)
        for step in range(26)
    ]
    assert paths_in("".join(stages)) == [tour.path().tolist()]
    assert paths_in("".join(stages[:20])) == [tour.path().tolist()[:19]]
    assert not kt.verify("".join(stages[:20])).valid


def test_each_of_several_tours_is_judged():
    for seed in range(40):
        rng = random.Random(seed)
        tours = [kt.solve(shape, seed=seed) for shape in rng.sample([(5, 5), (5, 6), (6, 6), (4, 5)], 3)]
        paths = [tour.path().tolist() for tour in tours]
        if is_wrong := seed % 2:
            path = rng.choice(paths)
            path[7], path[8] = path[8], path[7]
        texts = []
        for tour, path in zip(tours, paths, strict=True):
            grid = np.zeros(tour.shape, int)
            grid[tuple(np.array(path).T)] = range(1, len(path) + 1)
            texts.append(rng.choice([printed(grid), layouts.list_text(path, tour.shape, rng)]))
        text = "".join(f"Method {name}\n{text}\n\n" for name, text in zip("ABC", texts, strict=True))
        assert paths_in(text) == paths, text
        assert kt.verify(text).valid != is_wrong


@pytest.mark.parametrize("item", ["{name}", "({row},{column})", "{index}"])
@pytest.mark.parametrize("form", ["{grid}\n\nPath: {list}", "Path: {list}\n\n{grid}"])
@pytest.mark.parametrize("side", [5, 6, 8])
def test_a_garbled_tour_beside_a_right_one_is_not_a_caption(item, form, side):
    tour = kt.solve((side, side), seed=3)
    items = [
        item.format(name=tour.board.name((row, column)), row=row, column=column, index=side * row + column)
        for row, column in tour
    ]
    grid, garbled_grid = printed(tour.grid()), printed(np.sort(tour.grid(), axis=1))
    assert kt.verify(form.format(grid=grid, list=" ".join(items))).valid
    for written, listed in [(grid, sorted(items)), (garbled_grid, items)]:
        with pytest.raises(kt.InputError, match="not understood"):
            kt.verify(form.format(grid=written, list=" ".join(listed)))
    assert kt.verify(f"{grid}\n\nChoices: {' '.join('2343432343234342343234321')}").valid


def test_what_list_prints_is_checked_line_by_line(cli):
    lines = cli("list", "3x4").out
    assert len(paths_in(lines)) == 16
    assert kt.verify(lines).valid


def test_the_layers_of_a_box_are_not_tours():
    first = kt.solve("5x5", start="a1").grid()
    above = next(tour for start in ("c1", "c3", "b2", "d2") if (tour := kt.solve("5x5", start=start)))
    assert kt.verify(f"{printed(first)}\n\n{printed(above.grid() + 25)}").shape == (2, 5, 5)


@pytest.mark.parametrize("shape", [(10, 10), (10, 11), (12, 12), (16, 16), (24, 24)])
def test_steps_modulo_100(shape):
    for seed in range(3):
        grid = kt.solve(shape, seed=seed).grid()
        text = "\n".join(" ".join(f"{step % 100:02}" for step in row) for row in grid)
        verdict = kt.verify(text)
        assert verdict.valid, verdict.reading
        assert verdict.closed or (verdict.tour.grid() % 100 == grid % 100).all()
        assert not kt.verify(text.replace("37", "xx").replace("38", "37").replace("xx", "38")).valid


def test_every_tour_and_claim_in_another_programs_json_is_judged():
    right = kt.solve("5x5").path().tolist()
    wrong = [*right[:9], right[10], right[9], *right[11:]]
    assert kt.verify({"name": "a1", "path": right, "degrees": [2, 3, 4, 3, 2, 3, 4, 6]}).valid
    for beside in ({"start": right[0], "size": [5, 5]}, {"grid": kt.verify(right).tour.grid()}):
        verdict = kt.verify({"steps": right} | beside)
        assert verdict.valid and not verdict.tours
    assert not kt.verify({"path": right, "closed": True}).valid
    for fields in ({"mine": right, "yours": wrong}, {"mine": {"path": right}, "yours": {"path": wrong}}):
        assert [verdict.valid for verdict in kt.verify(fields).tours] == [True, False]
