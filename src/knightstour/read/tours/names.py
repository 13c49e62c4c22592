"""A tour of a user's own graph: the names of its vertices, in order."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from knightstour.check.faults import Attempt
from knightstour.model.board import Board
from knightstour.model.squares import parse_moves
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.hints import Reading, UnknownLayout
from knightstour.read.saved.objects import json_object, tour_texts
from knightstour.read.tables.sheets import skipped_note

_FRAME_WORDS = {"tour_section", "eof", "-1", "tour", "path", "name", "vertex", "node"}
_ARROWS = {"->", "=>", "-", "--", ">", "→"}


def read_names(text: str, graph: Board) -> Reading:
    """A JSON list, the JSON of `solve`, or names between spaces, commas, arrows or line ends."""
    if (fields := json_object(text)) is not None:
        if not isinstance(fields.get("path"), list):
            return read_names(next(tour_texts(fields), ""), graph).as_claimed(fields)
        rules: dict[str, Any] = {
            name: getattr(graph, name) + parse_moves(fields.get(name) or (), graph.square)
            for name in ("required", "forbidden")
        }
        return names_reading(fields["path"], graph.replace(**rules)).as_claimed(fields)
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(text), list):
            return names_reading(listed, graph)
    lines = {number: _words(line, graph) for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    listing = [number for number, words in lines.items() if not _is_caption(words, graph)]
    if not listing:
        raise UnknownLayout(f"the layout was not understood: no line lists vertices of the {graph}")
    names = [word for number, words in lines.items() if listing[0] <= number <= listing[-1] for word in words]
    if len(names) > 2 and len(names) % 2 == 0 and names[1:-1:2] == names[2::2]:  # Each move with both ends.
        names = names[:1] + names[1::2]
    skipped = [number for number in lines if not listing[0] <= number <= listing[-1]]
    return names_reading(names, graph).noted(skipped_note(skipped))


def names_reading(names: Sequence[Any], graph: Board) -> Reading:
    """A name that the graph lacks stands off the board, each in a place of its own."""
    squares = [_square(name, graph) for name in names]
    strangers = {place: quoted(names[place]) for place, square in enumerate(squares) if square is None}
    if 2 * len(strangers) >= len(names):
        example = f", such as {next(iter(strangers.values()))}," if strangers else ""
        raise UnknownLayout(
            f"the layout was not understood: most of its names{example} are not in the {graph}"
        )
    path = np.array([square or (1, place) for place, square in enumerate(squares)], np.int64)
    attempt = replace(Attempt.from_path(graph, path), strangers=strangers)
    return Reading(attempt, ("a list of vertices", *(["back to the start"] if attempt.returns else [])))


def _square(name: Any, graph: Board) -> tuple[int, ...] | None:
    with contextlib.suppress(InputError):
        return graph.square(name)
    return None


def _words(line: str, graph: Board) -> list[str]:
    """A name that the graph has is taken whole. Others lose the punctuation round them."""
    for whole in (line.strip(), line.strip().removeprefix('"').removesuffix('"').removeprefix("'")):
        if _square(whole, graph):
            return [whole]
    title, colon, rest = line.partition(": ")
    if colon and len(rest.split()) > 2 and not _square(title, graph):
        line = rest
    words = []
    for word in line.split():
        if _square(word, graph) or word == "-1":
            words.append(word)
        elif _square(word.rstrip(",;"), graph):
            words.append(word.rstrip(",;"))
        elif word not in _ARROWS:
            words += filter(None, (part.strip("\"'[]()") for part in re.split("[,;→]|->|=>", word)))
    return words


def _is_caption(words: list[str], graph: Board) -> bool:
    unknown = [word for word in words if not _square(word, graph)]
    if len(words) == 1:
        return bool(unknown) and (words[0].lower() in _FRAME_WORDS or words[0].endswith(":"))
    return 2 * len(unknown) >= len(words)
