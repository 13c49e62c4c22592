"""The order of the layers, and the public API that every later release has to keep."""

import ast
import json
import re
from pathlib import Path

import pytest
import surface

import knightstour as kt

LAYERS = [
    *("outcome", "runtime", "model", "check", "reduce", "theory", "solving", "sweep", "counting"),
    *("puzzles", "verse", "magic_tours", "uncrossed_paths", "history"),
    *("write", "read", "drawing", "api", "web", "cli"),
]
PACKAGE = Path(kt.__file__).parent


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_each_layer_imports_only_from_those_before_it():
    for place, layer in enumerate(LAYERS):
        for path in (PACKAGE / layer).rglob("*.py"):
            used = {name.split(".")[1] for name in imported_modules(path) if name.startswith("knightstour.")}
            assert used <= set(LAYERS[: place + 1]), path


def test_every_package_has_its_place_and_hides_no_public_name():
    """Importing `knightstour.solve.x` would put the package in the place of the function `solve`."""
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)
    assert not set(LAYERS) & set(kt.__all__)


def test_the_checker_does_not_use_the_move_graph():
    for name in ("legality", "tours", "faults"):
        assert "knightstour.model.graph" not in set(imported_modules(PACKAGE / f"check/{name}.py"))


@pytest.fixture(scope="module")
def found():
    return surface.whole_surface()


def test_nothing_that_was_promised_is_gone(found):
    """Taking anything out of the pinned file would break users' programs."""
    pinned = json.loads(surface.PINNED.read_text("utf-8"))
    # An argument that was required may gain a default.
    kept = {
        name: found[name] | {fact.partition("=")[0] for fact in found[name] if ":" in fact} for name in pinned
    }
    assert {name: gone for name, facts in pinned.items() if (gone := set(facts) - kept[name])} == {}


def test_all_that_the_manual_promises_is_pinned(found):
    """When the API grows, `python tests/surface.py` adds to the pinned file."""
    pinned = json.loads(surface.PINNED.read_text("utf-8"))
    promised = surface.promised(found).items()
    assert {name: new for name, facts in promised if (new := facts - set(pinned.get(name, ())))} == {}


def test_every_type_of_result_is_exported(found):
    assert found["result types"] <= set(kt.__all__)


def test_every_documented_kind_of_reason_is_pinned():
    table = (surface.DOCS / "solving.md").read_text("utf-8").split("| `kind` |")[1].split("\n\n")[0]
    kinds = [kind for row in table.splitlines()[2:] for kind in re.findall("`(.*?)`", row.split("|")[1])]
    assert len(kinds) > 10
    assert [kind for kind in kinds if f'"reason.kind={kind}"' not in surface.PINNED.read_text("utf-8")] == []


def test_a_saved_tour_of_format_1_opens_whole():
    file = Path(__file__).parent / "data/tour-v1.json"
    tour = kt.verify(file).tour
    assert tour.board == kt.Board((4, 5), holes=["a1"], topology="cylinder")
    assert tour.piece == kt.Piece.parse("knight+wazir")
    assert tour.path().tolist() == json.loads(file.read_text())["path"]
