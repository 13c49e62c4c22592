"""Every historic tour, against the properties in its sources."""

import csv
import re
from pathlib import Path

import brute
import numpy as np
import pytest

import knightstour as kt

LISTED = list(
    csv.DictReader((Path(__file__).parents[1] / "data/historic.tsv").read_text().splitlines(), delimiter="\t")
)


@pytest.mark.parametrize("row", LISTED, ids=lambda row: row["file"])
def test_each_has_its_listed_properties(cli, row):
    name = row["file"].removesuffix(".txt")
    found, tour = cli("verify", name, "--json").json, kt.gallery(name).tour
    holes = map(tuple, np.argwhere(~tour.board.mask()).tolist())
    assert brute.is_tour(
        brute.moves(tour.shape, row["piece"], holes=holes), list(tour), row["ends"] == "closed"
    )
    assert (found["valid"], found["closed"], found["piece"]) == (True, row["ends"] == "closed", row["piece"])
    assert "x".join(map(str, found["shape"])) == row["board"]
    listed = {
        key: [*map(int, value.split(","))] for key, value in re.findall(r"(\w+)=([\d,]+)", row["properties"])
    }
    sums = found["sums"]
    measured = {"crossings": [found["crossings"]], "diagonals": sums["diagonals"]}
    measured |= {"rows": [*set(sums["rows"])], "cols": [*set(sums["columns"])]}
    assert listed == {key: measured[key] for key in listed}
    assert found["magic"] == ("semi" if "rows" in listed else "none")
    if row["piece"] == "knight" and "rows" not in listed:
        assert ("half-turn" in found["symmetry"]) == ("half-turn" in row["properties"])


def test_the_gallery_is_whole_and_credited(cli):
    entries = cli("gallery", "--json").json["tours"]
    assert {entry["name"] for entry in entries} == {row["file"][:-4] for row in LISTED} | {"vedanta_desika"}
    assert all(entry["author"] and entry["date"] and entry["source"] for entry in entries)
    assert len(cli("gallery").out.splitlines()) == len(entries)


def test_what_the_notes_claim():
    for name in ("euler_half_board", "roget_half_board"):
        assert kt.gallery(name).tour.grid()[4:].max() == 32
    euler, perec = kt.gallery("euler_6x6").tour.grid(), kt.gallery("perec").tour
    assert (abs(euler - np.flip(euler)) == 18).all()
    eulerian, bergholtian = (kt.gallery(name).tour.grid() for name in ("eulerian", "bergholtian"))
    assert len(np.unique((eulerian - np.flip(eulerian)) % 42)) == 1
    assert len(np.unique((bergholtian + np.flip(bergholtian)) % 42)) == 1
    assert perec[65] == (9, 0)
    assert perec[66] not in brute.moves((10, 10))[perec[64]]


def test_names(cli, tmp_path, monkeypatch):
    assert kt.gallery("Al-Adli").name == "al_adli"
    assert "euler_6x6" in cli("gallery", "euler").err
    assert "perec" in cli("gallery", "peerc").err
    monkeypatch.chdir(tmp_path)
    assert cli("draw", "turk", "-o", "turk.svg").code == cli("gallery", "turk", "-o", "turk.json").code == 0
    assert list(kt.verify("turk.json").tour) == list(kt.gallery("turk").tour)
    Path("turk").write_text("1 4 7 10\n12 9 2 5\n3 6 11 8")
    assert kt.verify("turk").shape == (3, 4)  # A file of that name comes first.
