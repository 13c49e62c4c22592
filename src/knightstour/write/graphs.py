"""Graph files: TSPLIB's .hcp, DIMACS's .col, and .edges, which has two names a line."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from knightstour.model.board import Board
from knightstour.model.errors import InputError, quoted
from knightstour.model.graph import MoveGraph
from knightstour.model.network import Network, require_network_size
from knightstour.model.words import counted, listed

_Lines = Iterator[tuple[int, str]]
_NUMBER = re.compile(r"[0-9]{1,18}")
_HEADER = re.compile(r"([A-Za-z_]+)\s*:?\s*(.*)")


@dataclass
class _Draft:
    """A graph as far as it has been read. Vertices count from 0."""

    names: dict[Hashable, int] = field(default_factory=dict)
    edges: list[tuple[int, int, bool]] = field(default_factory=list)  # From, to, and whether it is one-way.
    required: list[tuple[int, int]] = field(default_factory=list)

    def vertex(self, name: Hashable) -> int:
        return self.names.setdefault(name, len(self.names))

    def declare(self, vertices: int, edges: int = 0) -> None:
        require_network_size(vertices, edges)
        self.names = {str(number + 1): number for number in range(vertices)}

    def numbered(self, word: str, line: int) -> int:
        if not _NUMBER.fullmatch(word) or not 1 <= int(word) <= len(self.names):
            raise InputError(
                f"line {line}: {quoted(word)} is not a vertex, as they run from 1 to {len(self.names)}"
            )
        return int(word) - 1

    def network(self) -> Network:
        edges = np.array(self.edges, np.int64).reshape(-1, 3)
        arcs = np.concatenate([edges[:, :2], edges[edges[:, 2] == 0, 1::-1]])
        return Network(
            list(self.names), arcs, required=[((0, one), (0, other)) for one, other in self.required]
        )

    def summary(self) -> str:
        moves = [
            (a, b, True) if one_way else (min(a, b), max(a, b), False)
            for a, b, one_way in self.edges
            if a != b
        ]
        distinct = set(moves)
        vertices = counted(len(self.names), "vertex", "vertices")
        text = f"a graph with {vertices} and {counted(len(distinct), 'edge')}"
        if one_way := sum(move[2] for move in distinct):
            text += f", {one_way:,} of them one-way"
        spare = {"self-loop": len(self.edges) - len(moves), "repeated edge": len(moves) - len(distinct)}
        if left_out := [counted(number, noun) for noun, number in spare.items() if number]:
            text += f", leaving out {listed(left_out)}"
        return text


def read_graph(text: str, format: str) -> tuple[Network, str]:
    """The graph, and how it was read."""
    lines = text.splitlines()
    require_network_size(0, len(lines) - 1000)  # Before the work of reading them, with room for a header.
    draft = _Draft()
    _READERS[format](((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()), draft)
    require_network_size(len(draft.names), len(draft.edges))
    return draft.network(), draft.summary()


def graph_from_neighbours(neighbours: Mapping[Hashable, Iterable[Hashable]]) -> Network:
    """A graph given as the nodes that are one move from each node."""
    require_network_size(len(neighbours))
    draft = _Draft({node: number for number, node in enumerate(neighbours)})
    for node, others in neighbours.items():
        if isinstance(others, str) or not isinstance(others, Iterable):
            raise InputError(f"the neighbours of {quoted(node)} must be a list, not {quoted(others)}")
        try:
            draft.edges += [(draft.names[node], draft.vertex(other), True) for other in others]
        except TypeError:
            raise InputError(
                f"a neighbour of {quoted(node)} cannot be a node, as it is not hashable"
            ) from None
        require_network_size(len(draft.names), len(draft.edges) // 2)
    return draft.network()


def _read_edges(lines: _Lines, draft: _Draft) -> None:
    for number, line in lines:
        line = re.sub(r"(^|\s)#.*|\s\{\}$", "", line)  # NetworkX ends each line with {}.
        sides = re.split("-?>", line)
        names = [name for side in sides for name in side.split()]
        if len(names) == 2 and len(sides) <= 2 and all(side.strip() for side in sides):
            draft.edges.append((draft.vertex(names[0]), draft.vertex(names[1]), len(sides) == 2))
        elif line.strip():
            raise InputError(f"line {number} is not two names, as in 'a b' or 'a > b': {quoted(line)}")


def _read_dimacs(lines: _Lines, draft: _Draft) -> None:
    promised = None
    for number, line in lines:
        match line.split():
            case ["p", _, vertices, edges] if promised is None and all(
                map(_NUMBER.fullmatch, (vertices, edges))
            ):
                draft.declare(int(vertices), promised := int(edges))
            case ["e", one, other] if promised is not None:
                draft.edges.append((draft.numbered(one, number), draft.numbered(other, number), False))
            case [word, *_] if not word.startswith("c"):
                wanted = "p edge VERTICES EDGES" if promised is None else "e VERTEX VERTEX"
                raise InputError(f"line {number} should read '{wanted}': {quoted(line)}")
    if promised is None:
        raise InputError("a .col file needs a line 'p edge VERTICES EDGES'")
    distinct = len({frozenset(edge[:2]) for edge in draft.edges})
    # Published files differ on whether an edge that is listed from both ends counts twice.
    if promised not in (len(draft.edges), distinct, 2 * distinct):
        raise InputError(f"the file promises {counted(promised, 'edge')}, and has {len(draft.edges):,}")


def _read_tsplib(lines: _Lines, draft: _Draft) -> None:
    settings: dict[str, str] = {}
    sections: dict[str, list[tuple[int, str]]] = {}
    words = None  # Of the section in hand.
    for number, line in lines:
        if header := _HEADER.fullmatch(line):
            key = header[1].upper().removesuffix("_SECTION")
            settings[key] = header[2].strip()
            words = sections.setdefault(key, []) if key in ("EDGE_DATA", "FIXED_EDGES") else None
            line = header[2] if words is not None else ""
            if key == "DIMENSION" and _NUMBER.fullmatch(settings[key]):
                draft.declare(int(settings[key]))
            elif key not in (
                "NAME",
                "COMMENT",
                "TYPE",
                "EDGE_DATA_FORMAT",
                "EDGE_DATA",
                "FIXED_EDGES",
                "EOF",
            ):
                raise InputError(f"line {number} is not part of a .hcp file: {quoted(header[0])}")
        if words is not None:
            words += [(number, word) for word in line.split()]
        elif line:
            raise InputError(f"line {number} is outside the EDGE_DATA_SECTION: {quoted(line)}")
    layout = settings.get("EDGE_DATA_FORMAT", "EDGE_LIST").upper()
    if settings.get("TYPE", "HCP").upper() != "HCP" or layout not in ("EDGE_LIST", "ADJ_LIST"):
        raise InputError("a .hcp file has the TYPE HCP, and the EDGE_DATA_FORMAT EDGE_LIST or ADJ_LIST")
    if not draft.names or "EDGE_DATA" not in sections:
        raise InputError("a .hcp file needs a DIMENSION of at least 1, and an EDGE_DATA_SECTION")
    if "EOF" not in settings and [word for _, word in sections["EDGE_DATA"][-1:]] != ["-1"]:
        raise InputError("the file may be cut short: its edges end with neither -1 nor EOF")
    pairs = _adjacent_pairs if layout == "ADJ_LIST" else _listed_pairs
    draft.edges = [(*pair, False) for pair in pairs(sections["EDGE_DATA"], draft)]
    draft.required = list(_listed_pairs(sections.get("FIXED_EDGES", []), draft))


def _listed_pairs(words: list[tuple[int, str]], draft: _Draft) -> Iterator[tuple[int, int]]:
    if words and words[-1][1] == "-1":
        words = words[:-1]
    for at in range(0, len(words), 2):
        (line, one), *rest = words[at : at + 2]
        if not rest or rest[0][0] != line:
            raise InputError(f"line {line} has an edge with only one end")
        yield draft.numbered(one, line), draft.numbered(rest[0][1], line)


def _adjacent_pairs(words: list[tuple[int, str]], draft: _Draft) -> Iterator[tuple[int, int]]:
    """Each list is a vertex, its neighbours, and -1."""
    owner = None
    for line, word in words:
        if word == "-1":
            owner = None
        elif owner is None:
            owner = draft.numbered(word, line)
        else:
            yield owner, draft.numbered(word, line)


_READERS: dict[str, Callable[[_Lines, _Draft], None]] = {
    "hcp": _read_tsplib,
    "col": _read_dimacs,
    "edges": _read_edges,
}


def graph_lines(board: Board, graph: MoveGraph, title: str, format: str) -> Iterator[str]:
    """The lines of the file. In .hcp and .col the squares are numbered from 1, in reading order."""
    if format == "edges":
        yield f"# {title}"
        yield from _named_edges(board, graph)
        return
    if graph.one_way:
        raise InputError(f"a .{format} file cannot hold one-way moves: use .edges")
    edges = (graph.edges() + 1).tolist()
    if format == "col":
        yield from (f"c {title}", f"p edge {len(graph)} {len(edges)}")
        yield from (f"e {one} {other}" for one, other in edges)
    else:
        yield from ("NAME : knightstour", f"COMMENT : {title}", "TYPE : HCP", f"DIMENSION : {len(graph)}")
        yield from ("EDGE_DATA_FORMAT : EDGE_LIST", "EDGE_DATA_SECTION")
        yield from (f"{one} {other}" for one, other in edges)
        yield from ("-1", "EOF")


def _named_edges(board: Board, graph: MoveGraph) -> Iterator[str]:
    names = list(map(board.name, board.squares().tolist()))
    sources, targets = graph.sources, graph.targets
    both_ways = graph.has(targets, sources) if graph.one_way else np.ones(len(targets), bool)
    for one, other, mutual in zip(sources.tolist(), targets.tolist(), both_ways.tolist(), strict=True):
        if not mutual:
            yield f"{names[one]} > {names[other]}"
        elif one < other:
            yield f"{names[one]} {names[other]}"
    for lonely in np.flatnonzero(graph.undirected().degrees == 0).tolist():
        yield f"{names[lonely]} {names[lonely]}"  # A self-loop, only so that the square is not lost.
