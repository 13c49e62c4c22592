"""Graph files that announce their format by their content: TSPLIB, DIMACS, GraphML, GML, DOT, graph6."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.outcome.words import counted
from knightstour.read.graphs.drafts import Draft, positions_of, vertex_name
from knightstour.read.source import blamed_on
from knightstour.read.tables.sheets import content_lines

EDGE_SUFFIXES = (".edges", ".edgelist", ".edge", ".el", ".hcp", ".col")
# The libraries that read these formats are slow, and DOT's doubles its time with each level of braces.
MAX_MARKUP_CHARACTERS = 16_000_000
MAX_GRAPH6_CHARACTERS = 500_000
MAX_DOT_CHARACTERS = 200_000
MAX_DOT_NESTING = 5

_NUMBER = re.compile(r"[0-9]{1,18}")
_SETTING = re.compile(r"([A-Za-z_]+)\s*:?\s*(.*)")
_TSPLIB_SECTIONS = ("EDGE_DATA", "FIXED_EDGES")
_TSPLIB_SETTINGS = ("NAME", "COMMENT", "TYPE", "DIMENSION", "EDGE_DATA_FORMAT", "EOF")
_DOT_NAME = re.compile(r'"((?:\\.|[^"\\])*)"|(<.*>|[^:]*)', re.DOTALL)  # A port may follow.
_DOT_REMARK = re.compile(r'"(?:\\.|[^"\\])*+"|//.*|^#.*|/\*(?s:.*?)(?:\*/|\Z)', re.MULTILINE)
_SIGNS = {
    "GraphML": re.compile(r"<graphml\b"),
    "GML": re.compile(r"(?m)^[ \t]*+graph\s*+\["),
    "DOT": re.compile(r'(?mi)^[ \t]*+(strict\s++)?(di)?graph\b\s*+("[^"\n]*+"|[\w.]++)?\s*+\{'),
    "TSPLIB": re.compile(r"(?mi)^[ \t]*+(EDGE_DATA_SECTION|TYPE *: *(HCP|A?TSP)\b)"),
    "DIMACS": re.compile(r"(?m)^[ \t]*+p[ \t]++([a-z]\w*+[ \t]++)?[0-9]++[ \t]++[0-9]++[ \t,;]*+$"),
}


def graph_format(text: str) -> str | None:
    """The format whose sign comes first. A DOT file may hold `graph [`, and any of them may have comments."""
    head = text[:200_000]
    found = {match.start(): format for format, sign in _SIGNS.items() if (match := sign.search(head))}
    return found[min(found)] if found else "graph6" if _is_graph6(text) else None


def read_graph(text: str, format: str) -> Draft:
    read, most = _READERS[format]
    if len(text) > most:
        raise LimitError(f"the {format} file is past the limit of {most:,} characters: save an edge list")
    draft = Draft(format)
    with blamed_on(f"the {format} file"):
        read(text, draft)
    return draft


def _read_dimacs(text: str, draft: Draft) -> None:
    promised = None
    for number, line in content_lines(text):
        match line.split():
            case ["p", *_, vertices, edges] if promised is None and _NUMBER.fullmatch(edges):
                draft.declare(int(vertices), promised := int(edges))
            case ["e" | "a" as kind, one, other, *weight] if promised is not None and len(weight) < 2:
                draft.edges.append((draft.numbered(one, number), draft.numbered(other, number), kind == "a"))
            case [word, *_] if not word.startswith("c") and word != "n":  # `n` gives a vertex its weight.
                wanted = "p edge VERTICES EDGES" if promised is None else "e VERTEX VERTEX"
                raise InputError(f"line {number} should read '{wanted}': {quoted(line)}")
    # Published files differ on whether an edge that is listed from both ends counts twice.
    if promised not in (len(draft.edges), len({frozenset(edge[:2]) for edge in draft.edges})):
        raise InputError(f"the file promises {counted(promised or 0, 'edge')}, and has {len(draft.edges):,}")


def _read_tsplib(text: str, draft: Draft) -> None:
    settings: dict[str, str] = {}
    sections: dict[str, list[tuple[int, str]]] = {}
    words = None  # Of the section in hand.
    for number, line in content_lines(text):
        if setting := _SETTING.fullmatch(line.strip()):
            key = setting[1].upper().removesuffix("_SECTION")
            settings[key] = setting[2].upper()
            if settings.get("TYPE", "HCP") != "HCP":
                raise InputError("of TSPLIB's files only the TYPE HCP is read, as the others give distances")
            if key not in _TSPLIB_SECTIONS + _TSPLIB_SETTINGS:
                raise InputError(f"line {number} is not part of a TSPLIB graph: {quoted(line)}")
            words = sections.setdefault(key, []) if key in _TSPLIB_SECTIONS else None
            line = setting[2] if words is not None else ""
        if words is not None:
            words += [(number, word) for word in line.split()]
        elif line:
            raise InputError(f"line {number} is outside the EDGE_DATA_SECTION: {quoted(line)}")
    if not _NUMBER.fullmatch(settings.get("DIMENSION", "")) or "EDGE_DATA" not in sections:
        raise InputError("a TSPLIB graph needs a DIMENSION and an EDGE_DATA_SECTION")
    draft.declare(int(settings["DIMENSION"]))
    layouts = {"EDGE_LIST": _listed_pairs, "ADJ_LIST": _adjacent_pairs}
    if (pairs := layouts.get(settings.get("EDGE_DATA_FORMAT", "EDGE_LIST"))) is None:
        raise InputError("a TSPLIB graph has the EDGE_DATA_FORMAT EDGE_LIST or ADJ_LIST")
    draft.edges = [(*pair, False) for pair in pairs(sections["EDGE_DATA"], draft)]
    draft.required = list(_listed_pairs(sections.get("FIXED_EDGES", []), draft))
    if "EOF" not in settings and [word for _, word in sections["EDGE_DATA"][-1:]] != ["-1"]:
        if len({vertex for edge in draft.edges for vertex in edge[:2]}) < len(draft.names):
            raise InputError("the file is cut short: it has no end mark, and some vertices have no edge")
        draft.notes.append("with no end mark")


def _listed_pairs(words: list[tuple[int, str]], draft: Draft) -> Iterator[tuple[int, int]]:
    if words and words[-1][1] == "-1":
        words = words[:-1]
    for at in range(0, len(words), 2):
        (line, one), *rest = words[at : at + 2]
        if not rest or rest[0][0] != line:
            raise InputError(f"line {line} has an edge with only one end")
        yield draft.numbered(one, line), draft.numbered(rest[0][1], line)


def _adjacent_pairs(words: list[tuple[int, str]], draft: Draft) -> Iterator[tuple[int, int]]:
    """Each list is a vertex, its neighbours, and -1."""
    owner = None
    for line, word in words:
        if word == "-1":
            owner = None
        elif owner is None:
            owner = draft.numbered(word, line)
        else:
            yield owner, draft.numbered(word, line)


def _read_graphml(text: str, draft: Draft) -> None:
    import networkx

    if len(re.findall(r"<graph[\s>]", text)) > 1:
        raise InputError("the GraphML file holds several graphs: give one graph a file")
    graph = networkx.parse_graphml(text.strip())
    if len(graph) != len(re.findall(r"<node\s", text)):  # NetworkX makes up a node that an edge names.
        raise InputError("the GraphML file's edges and its list of nodes do not agree")
    _take(graph, list(graph), draft)


def _read_gml(text: str, draft: Draft) -> None:
    import networkx

    graph = networkx.parse_gml(text.encode("ascii", "xmlcharrefreplace").decode(), label=None)
    labels = [str(data["label"]) for data in graph.nodes.values() if "label" in data]
    _take(graph, labels if len(set(labels)) == len(graph) else list(graph), draft)


def _is_graph6(text: str) -> bool:
    """The first letter gives the number of vertices, and that gives the length of the line."""
    line = text[:MAX_GRAPH6_CHARACTERS].lstrip().partition("\n")[0].strip()
    if not re.fullmatch("[B-~][?-~]+", line):
        return line.startswith(">>graph6<<")
    digits = line[1:4] if line[0] == "~" else line[0]
    vertices = sum((ord(digit) - 63) * 64**place for place, digit in enumerate(reversed(digits)))
    is_whole = len(line) == (4 if line[0] == "~" else 1) + math.ceil(math.comb(vertices, 2) / 6)
    return is_whole and (text.strip() == line or not line.isalpha())  # A title is a word too.


def _read_graph6(text: str, draft: Draft) -> None:
    import networkx

    if len(lines := text.split()) > 1:
        raise InputError(f"the graph6 file holds {len(lines):,} graphs: give one graph a file")
    graph = networkx.from_graph6_bytes(lines[0].encode())
    _take(graph, list(graph), draft)


def _take(graph: Any, names: list[Any], draft: Draft) -> None:
    """From a NetworkX graph, with a name for each of its nodes."""
    vertices = {node: draft.vertex(vertex_name(str(name))) for node, name in zip(graph, names, strict=True)}
    draft.edges = [(vertices[one], vertices[other], graph.is_directed()) for one, other in graph.edges()]
    draft.positions = positions_of(data.get("graphics", data) for data in graph.nodes.values())


def _read_dot(text: str, draft: Draft) -> None:
    from pydot.dot_parser import GraphParser

    bare = _DOT_REMARK.sub(" ", text)
    depths = itertools.accumulate((sign == "{") - (sign == "}") for sign in bare)
    if max(depths) > MAX_DOT_NESTING:
        raise LimitError(f"the DOT file's braces are past the limit of {MAX_DOT_NESTING} levels")
    graph, *others = GraphParser.parser.parse_string(text, parse_all=True)
    if others:
        raise InputError("the DOT file holds several graphs: give one graph a file")
    one_way = graph.get_type() == "digraph"
    # pydot lets the wrong kind of edge pass, and a drawn arrow that differs from its edge means either.
    if ("--" if one_way else "->") in bare or re.search(r"\bdir\s*=", bare):
        raise InputError("write a DOT graph's edges as --, or a digraph's as ->, and with no dir=")
    attributes: dict[str, Any] = {}
    _walk_dot(graph.obj_dict, one_way, draft, attributes)
    draft.positions = positions_of(attributes.get(str(name), {}) for name in draft.names)


def _walk_dot(part: Any, one_way: bool, draft: Draft, attributes: dict[str, Any]) -> list[str]:
    """Take in a node or a subgraph, and give its names. NetworkX would leave out the edges of subgraphs."""
    if not isinstance(part, Mapping):
        name = "".join(_DOT_NAME.findall(part)[0])
        draft.vertex(name)
        return [name]
    names = []
    for node, statements in part["nodes"].items():
        if node.lower() not in ("node", "edge", "graph"):  # These set defaults.
            names += _walk_dot(node, one_way, draft, attributes)
            attributes[names[-1]] = statements[-1]["attributes"]
    for ends in part["edges"]:
        tails, heads = (_walk_dot(end, one_way, draft, attributes) for end in ends)
        for tail, head in itertools.product(tails, heads):
            draft.join(tail, head, one_way)
        names += tails + heads
    for subgraph in itertools.chain(*part["subgraphs"].values()):
        names += _walk_dot(subgraph, one_way, draft, attributes)
    return list(dict.fromkeys(names))


# Each format's reader, and the most characters that it takes.
_READERS: dict[str, tuple[Callable[[str, Draft], None], float]] = {
    "TSPLIB": (_read_tsplib, math.inf),
    "DIMACS": (_read_dimacs, math.inf),
    "GraphML": (_read_graphml, MAX_MARKUP_CHARACTERS),
    "GML": (_read_gml, MAX_MARKUP_CHARACTERS),
    "graph6": (_read_graph6, MAX_GRAPH6_CHARACTERS),
    "DOT": (_read_dot, MAX_DOT_CHARACTERS),
}
