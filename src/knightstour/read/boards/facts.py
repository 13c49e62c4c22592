"""Boards given as the facts of a logic program: `size(8). forbidden(3,4).`"""

from __future__ import annotations

import itertools
import math
import re
from collections import defaultdict

import numpy as np

from knightstour.model.board import Board
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.boards.headers import KEYS, BoardHeader
from knightstour.read.hints import shape_text
from knightstour.read.limits import require_cells
from knightstour.read.posed import Posed

_FACT = re.compile(r"([a-z]\w{0,30}) ?\(([\w ,;.]{1,9999})\)\s*\.")
_CONSTANT = re.compile(r"#const +(\w{1,30}) *= *([0-9]{1,7}) *\.")
_RANGE = re.compile(r"([0-9]{1,7})(?:\.\.([0-9]{1,7}))?")
_MEANINGS = KEYS | dict.fromkeys(("cell", "square", "pos", "position"), "cell")
_ARGUMENTS = {"size": (1, 2), "rows": (1,), "columns": (1,), "required": (4,), "forbidden": (4,)}
_ARGUMENTS |= dict.fromkeys(("cell", "holes", "start", "end"), (2,))


def read_facts(text: str) -> Posed | None:
    """None if the text is anything but facts."""
    if "(" not in text:
        return None
    text = re.sub(r"(?m)%.*|^#show.*", "", text)
    if not _FACT.search(text) or _FACT.sub("", _CONSTANT.sub("", text)).strip():
        return None
    facts = _facts(text)
    squares = [fact for name in facts.keys() - {"size", "rows", "columns"} for fact in facts[name]]
    base = int(all(min(fact) > 0 for fact in [*squares, *facts["rows"], *facts["columns"]]))
    shape = _shape(facts, base)
    require_cells(shape)
    for fact in squares:
        if (np.reshape(fact, (-1, 2)) - base >= shape).any():
            raise InputError(f"the fact about {fact} is off the board of {shape_text(shape)}, from {base}")
    holes = np.full(shape, bool(facts["cell"]))
    for row, column in facts["cell"]:
        holes[row - base, column - base] = False
    header = BoardHeader(base=base)
    header.values |= {key: facts[key] for key in ("holes", "start", "end")}
    for key in ("required", "forbidden"):
        header.values[key] = (np.reshape(facts[key], (-1, 2, 2)) - base).tolist()
    return header.applied(Posed(Board(shape, holes=holes), f"facts, {shape_text(shape)}"))


def _facts(text: str) -> defaultdict[str, list[tuple[int, ...]]]:
    """The arguments of each kind of fact, with ranges such as `1..8` written out."""
    constants = dict(_CONSTANT.findall(text))
    facts: defaultdict[str, list[tuple[int, ...]]] = defaultdict(list)
    total = 0
    for fact in _FACT.finditer(text):
        written = re.sub(r"[A-Za-z_]\w*", lambda word: constants.get(word[0], "?"), fact[2]).replace(" ", "")
        for group in written.split(";"):
            parts = [_RANGE.fullmatch(part) for part in group.split(",")]
            meaning = _MEANINGS.get(fact[1].lower())
            meaning = "forbidden" if fact[1] == "forbidden" and len(parts) == 4 else meaning
            if meaning is None or None in parts or len(parts) not in _ARGUMENTS.get(meaning, ()):
                raise InputError(f"cannot read the fact {quoted(fact[0])}: use size, hole, cell or start")
            ranges = [range(int(part[1]), int(part[2] or part[1]) + 1) for part in parts if part]
            require_cells((total := total + math.prod(map(len, ranges)),))
            facts[meaning] += itertools.product(*ranges)
    if not facts["size"]:
        facts["size"] = [(int(value),) for name, value in constants.items() if _MEANINGS.get(name) == "size"]
    return facts


def _shape(facts: dict[str, list[tuple[int, ...]]], base: int) -> tuple[int, ...]:
    if facts["rows"] and facts["columns"]:
        # `rows(5)` is a count, and `row(0..4)` names each.
        sides = facts["rows"], facts["columns"]
        return tuple(len(set(side)) if len(side) > 1 else side[0][0] for side in sides)
    if len(set(facts["size"])) == 1:
        return (facts["size"][0] * 2)[:2]
    if facts["cell"] and not facts["size"]:
        return tuple(max(side) + 1 - base for side in zip(*facts["cell"], strict=True))
    raise InputError("the facts must give one size, such as size(8)")
