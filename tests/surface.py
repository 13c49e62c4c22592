"""The public surface, as found by using it: names, signatures, results, JSON fields and exit codes.

`python tests/surface.py` adds whatever is new to data/public-api.json. It never takes anything out.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import re
import shlex
import tempfile
from collections import defaultdict
from pathlib import Path

import typer

import knightstour as kt
from knightstour.api.styles import make_style
from knightstour.cli.main import COMMANDS, build_app, run

PINNED = Path(__file__).parent / "data/public-api.json"
DOCS = Path(__file__).parent.parent / "docs"
BUILT_BY_USERS = ("Board", "Piece", "Reason", "InputError", "LimitError", "NoTour", "Undecided")
VERSE = "abcdefghijkl"

# Between them, these give every kind of result and every kind of reason.
CALLS = [
    lambda: kt.solve("5x5"),
    lambda: kt.solve("..#..\n..#..", piece="wazir", parts=True),
    lambda: kt.solve("5x5", closed=True),
    lambda: kt.solve("5x5", closed=True, method="warnsdorff"),
    lambda: kt.solve("0x5"),
    lambda: kt.locate("5x5", steps=[1]),
    lambda: kt.verify(kt.solve("6x6", closed=True)),
    lambda: kt.verify("a1 b3 b3 c4"),
    lambda: kt.verify(kt.solve("5x5", piece="king").grid()),
    lambda: kt.draw(kt.solve("3x4")),
    lambda: kt.count("3x4", by_start=True, up_to_symmetry=True),
    lambda: kt.count("3x4", by_move=True),
    lambda: kt.count("2x4", piece="wazir", closed=True, recurrence=True),
    lambda: kt.estimate("3x4", by="turns"),
    lambda: kt.estimate("2x2"),
    lambda: kt.forecast("2x2"),
    lambda: kt.bounds("3x4"),
    lambda: kt.starts("3x4"),
    lambda: kt.graph("3x4"),
    lambda: kt.watch("3x4"),
    lambda: kt.compare("5x5", trials=1),
    lambda: list(kt.watch("3x4", method="backtracking")),
    lambda: list(kt.watch("5x5", method="warnsdorff")),
    lambda: list(kt.watch("10x10", method="blocks")),
    lambda: kt.uncrossed("4x4"),
    lambda: kt.magic("1x1"),
    lambda: kt.write_verse(VERSE, board="3x4"),
    lambda: kt.read_verse("a d g j\nl i b e\nc f k h", words=[VERSE]),
    lambda: kt.gallery(),
    lambda: kt.verify(Path("homework")),
    lambda: kt.verify(Path("proof")),
    lambda: kt.make_puzzles("5x5"),
    lambda: kt.grade_puzzle("1 . . .\n. . . .\n. . 11 ."),
]
FILES = {
    "clues.txt": "1 . . .\n. . . .\n. . 11 .\n",
    "parts.txt": "..#..\n..#..\n",
    "verse.txt": "a d g j\nl i b e\nc f k h\n",
    "words.txt": f"{VERSE}\n",
    "traps.edges": "a > b\nc > b\n",
    "homework/one.txt": "1 4 7 10\n12 9 2 5\n3 6 11 8\n",
}
LINES = [
    "solve 5x5",
    "solve 5x5 --closed",
    "solve 5x5 --closed --trim",
    "solve 5x5 --closed --method warnsdorff",
    "solve 5x5 --require a1-b3 --forbid b2-d3",
    "solve 3x4 --fewest turns",
    "solve parts.txt --piece wazir --parts",
    "solve 300 --piece zebra --time-limit 1e-9",
    "solve 0x5",
    "solve 5x5 --no-such-flag",
    "solve 3x3",
    "solve 1x2 --closed",
    "solve 3x8 --closed",
    "solve 3x5",
    "solve 8x8 --closed --piece zebra",
    "solve 8x8 --piece zebra",
    "solve 12x20 --piece zebra --closed",
    "solve 4x5 --piece wazir --closed --forbid a1-a2",
    "solve 5x5 --path 'a1 a2'",
    "solve 4x1 --piece pawn --closed",
    "solve 8x8 --closed --symmetry mirror",
    "solve 6x6 --halves",
    "solve 8x8 --require a1-b3 --forbid a1-b3",
    "solve traps.edges",
    "solve 4x4 --certificate proof",
    "locate 5x5 --step 1",
    "locate 1000000000x1000000000 --step 123456789012345678",
    "starts 3x4",
    "starts 4x4",
    "graph 3x4",
    "verify homework/one.txt",
    "verify homework",
    "verify proof",
    "verify 'a1 b3 b3 c4'",
    "verify 'a1 b3 c1' --board 5x5",
    "count 3x4 --by-start --up-to-symmetry",
    "count 3x4 --series",
    "count 2x2 --estimate",
    "count 2x2 --plan",
    "count 3x4 --bounds",
    "count 3x4 --by-move",
    "count 3x4 --by turns",
    "count 3x4 --by turns --estimate",
    "count 3x10 --closed --recurrence",
    "count 3x10 --closed --mod 7",
    "list 3x4 --limit 1",
    "compare 5x5 --trials 1",
    "uncrossed 4x4",
    "magic 1x1",
    "magic 5x5",
    f"verse write {VERSE} --board 3x4",
    "verse read verse.txt --words words.txt",
    "puzzle make 5x5",
    "puzzle grade clues.txt",
    "gallery",
    "gallery beverley",
]


def parameters(function):
    """Each with its default. A positional one also has its place."""
    found = set()
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        text = str(each.replace(annotation=inspect.Parameter.empty))
        if not inspect.isfunction(each.default):  # Such a default is for our own front ends.
            found.add(text if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else f"{place}:{text}")
    return found


def is_ours(thing):
    kind = type(thing)
    return kind.__module__.startswith("knightstour.") and kind.__name__ not in (
        "Request",
        "Clues",
        "Figure",
        "Advice",
    )


def add_members(surface, thing, seen):
    """The members of a result, and of the results that it holds."""
    if id(thing) in seen:
        return
    seen[id(thing)] = thing
    if isinstance(thing, list | tuple):
        for item in {type(item): item for item in thing}.values():
            add_members(surface, item, seen)
    if not is_ours(thing):
        return
    name = "Board" if isinstance(thing, kt.Board) else type(thing).__name__
    bases = [base for base in (tuple, list, dict, str, Exception) if isinstance(thing, base)]
    inherited = {member for base in bases for member in dir(base)}
    surface["result types"].add(name)
    for member in {member for member in dir(thing) if not member.startswith("_")} - inherited:
        surface[name].add(member)
        if inspect.ismethod(value := getattr(thing, member)):
            surface[f"{name}.{member}"] |= parameters(value)
        else:
            add_members(surface, value, seen)


def json_fields(value, prefix=""):
    """The dotted name of each field. The values of those that programs branch on come too."""
    if isinstance(value, list):
        return {field for item in value if isinstance(item, dict) for field in json_fields(item, prefix)}
    fields = set()
    for name, inner in value.items() if isinstance(value, dict) else ():
        fields |= {f"{prefix}{name}", *json_fields(inner, f"{prefix}{name}.")}
        if name in ("status", "kind", "solutions") and isinstance(inner, str):
            fields.add(f"{prefix}{name}={inner}")
    return fields


def add_library(surface):
    surface["names"] |= set(kt.__all__)
    for name in kt.__all__:
        thing = getattr(kt, name)
        if inspect.isfunction(thing) or name in BUILT_BY_USERS:
            with contextlib.suppress(ValueError):  # A built-in constructor has no signature.
                surface[f"{name}()"] |= parameters(thing)
    surface["style keywords"] |= {field.name for field in dataclasses.fields(make_style())}
    seen = {}
    for call in CALLS:
        try:
            result = call()
        except (kt.NoTour, kt.Undecided, kt.InputError) as ending:
            result = ending
        add_members(surface, result, seen)


def add_commands(surface):
    commands = list(typer.main.get_command(build_app(list(COMMANDS))).commands.items())
    for name, command in commands:
        commands += [(f"{name} {inner}", sub) for inner, sub in getattr(command, "commands", {}).items()]
        flags = (flag for option in command.params for flag in (*option.opts, *option.secondary_opts))
        surface[f"knightstour {name}"] |= {flag for flag in flags if flag.startswith("-")}
    for line in LINES:
        with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()):
            code = run([*shlex.split(line), "--json"])
        surface[f"$ {line}"] |= {f"exit {code}", *json_fields(json.loads(out.getvalue()))}


def whole_surface():
    surface = defaultdict(set)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, text in FILES.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        add_commands(surface)
        add_library(surface)
    return surface


def promised(surface):
    """All but the members of results that the manual does not mention."""
    code = re.findall(
        r"```.*?```|`[^`]+`", "".join(page.read_text("utf-8") for page in DOCS.rglob("*.md")), re.DOTALL
    )
    words = set(re.findall(r"\w+", " ".join(code)))
    types = surface["result types"]
    return {
        name: facts & words if name in types else facts
        for name, facts in surface.items()
        if name.split(".")[0] not in types or name in types or name.split(".")[1] in words
    }


def pin(facts):
    pinned = json.loads(PINNED.read_text("utf-8"))
    lines = [
        f" {json.dumps(name)}: {json.dumps(sorted({*pinned.get(name, ()), *facts.get(name, ())}))}"
        for name in sorted({*pinned, *facts})
        if pinned.get(name) or facts.get(name)
    ]
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    pin(promised(whole_surface()))
