"""The order of the layers, and the public API that every later release has to keep."""

import ast
import inspect
import json
from pathlib import Path

import typer

import knightstour as kt
from knightstour.cli.main import COMMANDS, build_app

LAYERS = ["model", "theory", "solving", "counting", "special", "formats", "drawing", "api", "web", "cli"]
PACKAGE = Path(kt.__file__).parent
PINNED = Path(__file__).parent / "data/public-api.json"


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


def test_the_checker_does_not_use_the_move_graph():
    for name in ("legality", "tour"):
        assert "knightstour.model.graph" not in set(imported_modules(PACKAGE / f"model/{name}.py"))


def public_surface():
    """Every function with its parameters, class with its attributes, and command with its flags."""
    surface = {}
    for name in kt.__all__:
        thing = getattr(kt, name)
        if inspect.isclass(thing):
            members = {*vars(thing), *getattr(thing, "__annotations__", ())}
            surface[name] = sorted(member for member in members if not member.startswith("_"))
        else:
            parameters = inspect.signature(thing).parameters.values()
            surface[name] = [
                str(parameter.replace(annotation=inspect.Parameter.empty)) for parameter in parameters
            ]
    commands = list(typer.main.get_command(build_app(list(COMMANDS))).commands.items())
    for name, command in commands:
        commands += [(f"{name} {inner}", sub) for inner, sub in getattr(command, "commands", {}).items()]
        flags = (flag for option in command.params for flag in (*option.opts, *option.secondary_opts))
        surface[f"knightstour {name}"] = sorted(flag for flag in flags if flag.startswith("-"))
    return surface


def test_the_public_api_is_the_pinned_one():
    """Add to the pinned file when the API grows. Taking anything out of it breaks users' programs."""
    assert public_surface() == json.loads(PINNED.read_text())


def test_type_checkers_see_every_public_name():
    tree = ast.parse((PACKAGE / "__init__.py").read_text())
    assert {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)} - {None} == set(kt.__all__)


def test_a_saved_tour_of_format_1_opens_whole():
    file = Path(__file__).parent / "data/tour-v1.json"
    tour = kt.verify(file).tour
    assert tour.board == kt.Board((4, 5), holes=["a1"], topology="cylinder")
    assert tour.piece == kt.Piece.parse("knight+wazir")
    assert tour.path().tolist() == json.loads(file.read_text())["path"]
