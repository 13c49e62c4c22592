"""The main line of a game in Portable Game Notation."""

import re
from dataclasses import dataclass

from knightstour.outcome.errors import InputError
from knightstour.read.fen import Position, read_fen

_TAG = re.compile(r'\[(\w{1,40}) {1,9}"((?:[^"\\\n]|\\.){0,999})"\]')
_NUMBERED_MOVE = re.compile(r"[0-9]\.+ ?N[a-h1-8]?x?[a-h][1-8]")
_REMARK = re.compile(r"\{[^{}]*\}|\$[0-9]+|(?<!\S)(?:1/2-1/2|1-0|0-1)(?!\S)")
_TAGGED_REMARK = re.compile(rf"(?m){_REMARK.pattern}|;.*|^%.*")


@dataclass(frozen=True)
class Game:
    moves: str
    tagged: bool
    position: Position | None


def read_pgn(text: str) -> Game | None:
    """None if the text is not a game. Comments and variations are left out, since nobody played them."""
    tags = [(name.upper(), value) for name, value in _TAG.findall(text[:20_000])]
    if not tags and not re.search(
        rf"[({{] ?[0-9]*{_NUMBERED_MOVE.pattern}|{_NUMBERED_MOVE.pattern}\S* [({{]", text
    ):
        return None
    if sum(name == "EVENT" for name, _ in tags) > 1:
        raise InputError("the input holds several games: give one tour a file")
    kept, depth = [], 0
    for part in re.split("([()])", (_TAGGED_REMARK if tags else _REMARK).sub(" ", _TAG.sub(" ", text))):
        depth += {"(": 1, ")": -1}.get(part, 0)
        if depth < 0:
            break
        kept.append(part if depth == 0 and part != ")" else " ")
    if depth:
        raise InputError("the brackets round the game's variations do not match")
    return Game("".join(kept), bool(tags), read_fen(dict(tags).get("FEN", "")))
