"""A newcomer can read the modules in some order, and a class's name says which class it is."""

import ast
import graphlib
from collections import defaultdict
from pathlib import Path

import pytest

import knightstour as kt

PACKAGE = Path(kt.__file__).parent


@pytest.fixture(scope="module")
def modules():
    """The syntax tree of each module, by its name."""
    names = {file: file.relative_to(PACKAGE.parent).with_suffix("").parts for file in PACKAGE.rglob("*.py")}
    return {
        ".".join(parts).removesuffix(".__init__"): ast.parse(file.read_bytes())
        for file, parts in names.items()
    }


def imports(tree, modules):
    """The package's modules that it imports, even inside a function or only for their types."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in modules)
        elif isinstance(node, ast.ImportFrom) and node.module in modules:
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in modules else node.module


def test_no_modules_import_each_other_in_a_circle(modules):
    needs = {name: set(imports(tree, modules)) for name, tree in modules.items()}
    # A kernel loads the compiler when it first runs, and the compiler has to know the kernels' instructions.
    needs["knightstour.runtime.kernels"].remove("knightstour.runtime.compiler")
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]), pytrace=False)


def test_no_two_classes_share_a_name(modules):
    homes = defaultdict(list)
    for name, tree in modules.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(name)
    homes["Source"].remove("knightstour.runtime.sources")  # Private there, and about the package's own files.
    assert {name: found for name, found in homes.items() if len(found) > 1} == {}
