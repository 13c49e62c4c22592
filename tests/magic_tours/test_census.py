"""The complete search against a brute force and published counts, and the running of its pieces."""

import functools
import pickle

import brute
import distributed
import numpy as np
import pytest

import knightstour as kt
from knightstour.api.inputs import make_request
from knightstour.magic_tours import census, openings, search
from knightstour.runtime.clock import Clock

AXES = {"rows": [1], "columns": [0], "both": [0, 1]}
SMALL = [
    ((1, 1), "knight", "flat", ()),
    ((1, 2), "wazir", "flat", ()),
    ((3, 3), "king", "flat", ()),
    ((3, 3), "queen", "flat", ((1, 1),)),
    ((3, 3), "knight", "torus", ()),
    ((2, 4), "queen", "flat", ()),
    ((2, 4), "rook", "cylinder", ()),
    ((2, 6), "king", "flat", ()),
    ((2, 4), "knight", "klein", ()),
    ((4, 4), "wazir", "flat", ()),
    ((4, 4), "wazir", "flat", ((0, 0),)),
    ((2, 6), "0,1+1,2", "flat", ()),
    ((3, 3), "0,1+1,2", "flat", ()),
    ((3, 4), "0,1+1,2", "flat", ((0, 1),)),
    ((3, 4), "0,1+1,2", "flat", ((0, 0), (2, 3), (1, 1))),
    ((3, 4), "king", "flat", ((0, 0), (0, 3), (2, 0), (2, 3))),
    ((4, 1), "pawn", "torus", ()),
    ((3, 7), "knight", "flat", ()),
    ((3, 4), "knight", "flat", ()),
]


@functools.cache
def all_grids(shape, piece, topology, holes, closed):
    grids = []
    for path in brute.tours(brute.moves(shape, piece, topology, holes), closed):
        grids.append(np.zeros(shape, int))
        grids[-1][tuple(zip(*path, strict=True))] = range(1, len(path) + 1)
    return grids


def class_of(grid, lines):
    """The board's own symmetries need no test: an image that moves the holes is no tour of this board."""
    sides = (grid, grid.T) if lines == "both" else (grid,)
    turned = [side[::down, ::across] for side in sides for down in (1, -1) for across in (1, -1)]
    images = turned + [np.where(image > 0, grid.max() + 1 - image, 0) for image in turned]
    return min(image.tolist() for image in images if np.array_equal(image == 0, grid == 0))


def compare(grids, lines, **question):
    grids = [grid for grid in grids if all(len(set(grid.sum(axis))) == 1 for axis in AXES[lines])]
    classes = sorted({str(class_of(grid, lines)) for grid in grids})
    count = kt.magic(**question, lines=lines, count=True)
    assert (count.complete, count.numberings, count.classes) == (True, len(grids), len(classes))
    for job in ({}, {"all": True}):
        if not grids:
            with pytest.raises(kt.NoTour):
                kt.magic(**question, lines=lines, **job)
            continue
        found = kt.magic(**question, lines=lines, **job)
        assert found.complete and sorted(str(class_of(tour.grid(), lines)) for tour in found) == classes
    return len(classes)


@pytest.mark.parametrize("lines", AXES)
@pytest.mark.parametrize(("shape", "piece", "topology", "holes"), SMALL)
def test_small_boards_match_a_brute_force(shape, piece, topology, holes, lines):
    board = kt.Board(shape, holes=holes, topology=topology)
    for closed in (False, True):
        compare(
            all_grids(shape, piece, topology, holes, closed), lines, board=board, piece=piece, closed=closed
        )


@pytest.mark.parametrize("bits", [64, 128])
def test_wider_words_give_the_same(bits, monkeypatch):
    word = openings.word_type(bits)
    monkeypatch.setattr(openings, "word_type", lambda _: word)
    assert compare(all_grids((2, 6), "king", "flat", (), False), "both", board="2x6", piece="king")
    assert kt.magic("4x8", lines="columns", count=True).numberings == 4 * 16


@pytest.mark.parametrize(("length", "piece"), [(32, "0,1+0,30"), (63, "wazir"), (64, "wazir"), (65, "wazir")])
def test_steps_at_the_top_of_a_word(length, piece):
    count = kt.magic((1, length), piece=piece, lines="rows", count=True)
    assert count.numberings == len(all_grids((1, length), piece, "flat", (), False))


@pytest.mark.parametrize(("length", "published"), [(7, 9), (8, 16), (10, 104), (11, 267), (12, 608)])
def test_columns_alone_match_oeis_a309273(length, published):
    assert kt.magic((4, length), lines="columns", count=True).numberings == 4 * published


def test_the_gallerys_4x18_tour_is_found_in_its_piece():
    problem = search.posed(make_request("4x18"), Clock(), "both", False)
    images = problem.numberings(kt.gallery("kumar").tour.grid().ravel().argsort())
    path = min((image for image in images if image.index(0) % 2 == 0), key=lambda image: image.index(0))
    pieces = pickle.loads(pickle.dumps(openings.ByOpenings(problem)))
    piece = pieces._openings.index((path.index(0), path.index(18)))
    assert any(np.array_equal(found, path) for found in pieces.paths(piece))


@pytest.mark.parametrize("job", ["count", "all"])
def test_a_checkpoint_resumes_without_running_a_piece_twice(job, tmp_path, monkeypatch):
    question, ran, run = (
        {"board": "4x10", "lines": "columns", "threads": 1, job: True},
        [],
        census.Census._run,
    )
    whole = kt.magic(**question)

    def stopping(self, piece, *others):
        ran.append(piece)
        if len(ran) == 300:
            raise kt.Undecided("a test")
        return run(self, piece, *others)

    monkeypatch.setattr(census.Census, "_run", stopping)
    assert not kt.magic(**question, checkpoint=tmp_path).complete
    saved, before = set(ran[:299]), len(ran)
    again = kt.magic(**question, checkpoint=tmp_path)
    assert again.as_json() == whole.as_json() and not saved & set(ran[before:])
    with pytest.raises(kt.InputError, match="another problem"):
        kt.magic(**question, closed=True, checkpoint=tmp_path)


def test_a_cluster_gives_the_same_tours():
    options = {
        "n_workers": 1,
        "processes": False,
        "protocol": "tcp://",
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as local, distributed.Client(local) as client:
        found = kt.magic("2x4", piece="queen", all=True, scheduler=client)
    assert found.as_json() == kt.magic("2x4", piece="queen", all=True).as_json()


def test_the_command_counts_and_says_when_it_is_cut_short(cli):
    whole = cli("magic", "4x7", "--lines", "columns", "--count", "--json")
    assert (whole.code, whole.json["numberings"], whole.json["complete"]) == (0, "36", True)
    assert cli("magic", "6x6", "--count", "--json").json["classes"] == "0"
    for flag, code in [("--count", 3), ("--all", 3), ("--plan", 0)]:
        short = cli("magic", "4x28", flag, "--time-limit", "0.3", "--json")
        assert (short.code, short.json["status"]) == (code, "undecided")
