"""Edge lists. A stray line taken for an edge would make any tour impossible, so one in doubt is refused."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

from knightstour.model.network import require_network_size
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.graphs.drafts import Draft, vertex_name
from knightstour.read.limits import SAMPLE
from knightstour.read.tables.sheets import Row, content_lines, skipped_note, split_cells

AS_EDGES = Advice("For an edge list, give {}", "read_as", "edges")
AS_ARCS = Advice("If its edges are one-way, give {}", "read_as", "arcs")

_STATED = re.compile(r"(?mi)^[#%] *+(directed|undirected|asym|sym)\b")  # As we, SNAP and KONECT write it.
_ONE_WAY_WORD = re.compile(r"(?i)\b(directed|digraph|one-way)\b")
_DATA = re.compile(r"\{.*\}$")  # NetworkX ends each line with the edge's attributes.
_LINK = re.compile(r"\s*(<->|-?>|→)\s*|\s+(?:--?|[–—])\s+")
_TWO_WORDS = re.compile(r"\w++[ \t]++\w++")
_WORD = re.compile(r'\([^()]*\)(?!\S)|"[^"]*"|\S+')
_TWO_TUPLES = re.compile(r"(\([^()]*\)) *[\t;,|] *(\([^()]*\))")
_NAME = re.compile(r'[0-9]+(,[0-9]+)+|([^,;<"()\[\]]++|\([^()]*\)|\[[^][]*\])+(?<!:)')
_WEIGHT = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_FLOAT = re.compile(r"[0-9]+\.0+|[0-9]\.[0-9]+e\+0[0-9]")
_TAIL = re.compile(r"(?i)(source|from|src|start|tail|origin)[ _]?(node|vertex|id)?|u|(node|vertex)[ _]?[1a]")
_HEAD = re.compile(r"(?i)(target|to|dst|end|head|dest\w*)[ _]?(node|vertex|id)?|v|(node|vertex)[ _]?[2b]")
_DELIMITERS = (None, "\t", ";", ",", "|")
_SAMPLED_LINES = 20
_LONGEST_EDGE = 2_000  # Characters.


@dataclass(frozen=True, slots=True)
class EdgeRow(Row):
    one_way: bool = False

    @property
    def names(self) -> list[str]:
        return self.filled[:2]

    @property
    def is_edge(self) -> bool:
        """Two names, and perhaps a weight. Between quotation marks, anything is a name."""
        cells = self.filled
        are_names = all(_NAME.fullmatch(name) or f'"{name}"' in self.line for name in cells[:2])
        return len(cells) in (2, 3) and are_names and all(map(_WEIGHT.fullmatch, cells[2:]))

    def refusal(self, problem: str, *advice: Advice) -> InputError:
        return InputError(f"line {self.number} {problem}: {quoted(self.line)}", *advice)


def stated_kind(text: str) -> str | None:
    """If a comment says whether the list is directed, "arcs" or "edges"."""
    stated = _STATED.search(text[:2000])
    return stated and ("arcs" if stated[1].lower() in ("directed", "asym") else "edges")


def edge_rows(text: str) -> list[EdgeRow]:
    """The lines, split in the way that makes most of them edges. If none does, only the first line."""
    lines = content_lines(text)
    while lines and lines[-1][1] in ("-1", "EOF"):  # TSPLIB's end marks.
        lines.pop()

    def split(some: list[tuple[int, str]], delimiter: str | None) -> list[EdgeRow]:
        return _named_columns([_row(*line, delimiter) for line in some])

    fits = {way: sum(row.is_edge for row in split(lines[:_SAMPLED_LINES], way)) for way in _DELIMITERS}
    if not any(fits.values()):
        return split(lines[:1], None)
    require_network_size(0, len(lines))
    return split(lines, max(_DELIMITERS, key=fits.__getitem__))


def read_edges(text: str, rows: list[EdgeRow], kind: str | None = None) -> Draft:
    """`rows` are those of the text. `kind` is "arcs" or "edges", if the user said which."""
    if not rows:
        raise InputError("the graph has no vertices")
    stated = stated_kind(text)
    is_exact = stated or all(_DATA.search(row.line) for row in rows)  # A program wrote it.
    edges = rows if is_exact and rows[0].is_edge and not _end_columns(rows[0]) else _without_heading(rows)
    for row in edges:
        if not row.is_edge:
            raise row.refusal("is not two names, as in 'a b' or 'a > b'")
        if len(row.filled) != len(edges[0].filled):
            raise row.refusal(f"and line {edges[0].number} should both have a weight, or neither")
    is_weighted = len(edges[0].filled) == 3
    if is_weighted and all(row.names[0] == "e" for row in edges):
        raise InputError("a DIMACS graph needs a line 'p edge VERTICES EDGES'")
    if is_weighted and not is_exact and _lists_neighbours(edges):
        raise InputError(
            "each line may be a vertex and its neighbours: write one edge a line, with no weight"
        )
    if all(re.fullmatch(r"[0-9]+\.", row.names[0]) for row in edges):
        raise edges[0].refusal("is numbered, and may be no edge. Write only the two names")
    if not is_exact:
        _refuse_strays(edges, is_vouched=kind is not None)
    if not (kind or stated or any(row.one_way for row in edges)) and _ONE_WAY_WORD.search(text[:SAMPLE]):
        raise InputError("its words suggest that the edges are one-way", AS_ARCS, AS_EDGES)
    draft = Draft("an edge list")
    for row in edges:
        one, other = map(vertex_name, map(_whole, row.names))
        draft.join(one, other, (kind or stated) == "arcs" or row.one_way)
    draft.notes += skipped_note(row.number for row in rows[: -len(edges)])
    draft.notes += ["weights ignored"] if is_weighted else []
    return draft


def _lists_neighbours(rows: list[EdgeRow]) -> bool:
    pairs = {(row.filled[0], other) for row in rows for other in row.filled[1:]}
    return pairs == {pair[::-1] for pair in pairs}


def _row(number: int, line: str, delimiter: str | None) -> EdgeRow:
    if len(line) > _LONGEST_EDGE:
        return EdgeRow(number, line, [])
    if delimiter is None and _TWO_WORDS.fullmatch(line):  # Most lines of most long files.
        return EdgeRow(number, line, line.split())
    bare = _DATA.sub("", line).rstrip(" \t,;")
    if delimiter is not None:
        tuples = _TWO_TUPLES.fullmatch(bare)
        return EdgeRow(number, line, list(tuples.groups()) if tuples else split_cells(bare, delimiter))
    link = _LINK.search(bare)
    if link and not _WORD.fullmatch(bare[: link.start()].strip()):
        return EdgeRow(number, line, [])
    words = [word.strip('"') for word in _WORD.findall(_LINK.sub(" ", bare, count=1))]
    return EdgeRow(number, line, words, one_way=link is not None and link[1] in (">", "->", "→"))


def _whole(name: str) -> str:
    """NumPy and spreadsheets may write the vertex 7 as 7.0."""
    return f"{float(name):.0f}" if _FLOAT.fullmatch(name) and float(name).is_integer() else name


def _named_columns(rows: list[EdgeRow]) -> list[EdgeRow]:
    """Under a header such as `Id,Source,Target,Type`, only the ends of each edge and its direction count."""
    header = next(filter(_end_columns, rows[:_SAMPLED_LINES]), None)
    if header is None:
        return rows
    ends = _end_columns(header)
    titles = {header.cells[at] for at in ends}
    if any(titles.intersection(row.cells) for row in rows if row.cells != header.cells):
        return rows  # They are vertices, such as u and v.

    def picked(row: EdgeRow) -> EdgeRow:
        # Between spaces, a cell that is missing would shift the others.
        least = max(ends) + 1 if re.search("[\t,;|]", row.line) else len(header.cells)
        cells = [row.cells[at] for at in ends] if least <= len(row.cells) <= len(header.cells) else []
        return replace(row, cells=cells, one_way=row.one_way or "Directed" in row.cells)

    return [row if row.number < header.number else picked(row) for row in rows]


def _end_columns(row: EdgeRow) -> list[int]:
    """If the row is a header, the places of the tail and the head."""
    tails, heads = (
        [at for at, cell in enumerate(row.cells) if end.fullmatch(cell)] for end in (_TAIL, _HEAD)
    )
    return [tails[0], heads[0]] if tails and heads else []


def _without_heading(rows: list[EdgeRow]) -> list[EdgeRow]:
    """Titles and a header go, and then a line of counts."""
    body = [row for row in rows[:_SAMPLED_LINES] if row.is_edge] + rows[_SAMPLED_LINES:]
    uses = Counter(name for names in {tuple(row.names) for row in body} for name in names)
    numbered = 2 * sum(map(str.isdecimal, uses)) > len(uses)
    start = 0
    while start < min(len(rows) - 1, _SAMPLED_LINES) and _is_title(rows[start], uses, numbered):
        start += 1
    first, *rest = rows[start:]
    return rest if rest and _is_counts(first, rest) else [first, *rest]


def _is_title(row: EdgeRow, uses: Counter[str], numbered: bool) -> bool:
    """Words that name no vertex. A damaged edge still shows one of its ends."""
    if row.is_edge:
        is_wordy = numbered and all(re.match(r"[^\W\d]", name) for name in row.names)
        return (is_wordy or bool(_end_columns(row))) and all(uses[name] == 1 for name in row.names)
    words = re.findall(r'[^\s,;|"]+', row.line)
    if not words[0][0].isalpha() or words[0] in uses:
        return False
    if len(words) == 1:
        if _shape(words[0]) in map(_shape, uses):  # It may be a vertex with no edge.
            return False
        return not any(words[0][:cut] in uses for cut in range(1, min(len(words[0]), 100)))
    return not any(word in uses for word in words if not word.isdecimal())


def _form(name: str) -> str:
    """What v1 and v20 have in common."""
    return re.sub("[0-9]+", "9", name)


def _shape(name: str) -> str:
    """What v1 and w20 have in common."""
    return re.sub(r"[^\W\d]", "a", _form(name))


def _is_counts(first: EdgeRow, rest: list[EdgeRow]) -> bool:
    """Whether the line gives the number of vertices, and perhaps of edges, of those that follow."""
    if len(first.filled) not in (1, 2) or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in first.filled):
        return False
    names = {name for row in rest for name in row.names}
    match list(map(int, first.filled)):
        case [vertices] if vertices == len(names) and str(vertices) not in names:
            return True
        case [vertices, edges] if (vertices, edges) == (len(names), len(rest)):
            if str(edges) not in names or vertices == edges or str(vertices) not in names:
                return True
        case [vertices, edges] if edges == len(rest) and vertices > len(names):
            pass  # Some vertices may have no edge.
        case [vertices, edges] if vertices == len(names) < edges and str(edges) not in names:
            raise first.refusal(f"promises {edges:,} edges, and {len(rest):,} follow")
        case _:
            return False
    raise first.refusal("may be an edge (then move it down) or the counts (then put # before it)")


def _refuse_strays(edges: list[EdgeRow], is_vouched: bool) -> None:
    """Likely slips: an outer line that touches no other, the one name of another form, one spelt two ways."""
    uses = Counter(name for row in edges for name in set(row.names))
    once = {name for name, count in uses.items() if count == 1}
    lonely = [row for row in edges if once.issuperset(row.names)]
    if len(edges) <= 2 or len(lonely) > 2:
        return
    for row in (edges[0], edges[-1]):
        if row in lonely:
            raise row.refusal("may be a title (then put # before it) or an edge (then move it inwards)")
    forms = {name: _form(name) for name in uses}
    usual = Counter(forms.values()).most_common(1)[0][0]
    odd = [row for row in edges if any(forms[name] != usual for name in row.names)]
    spellings = Counter(map(_loosely, uses))
    misspelt = {name for name in once if spellings[_loosely(name)] > 1}
    strays = (odd if len(odd) == 1 else []) + [row for row in edges if misspelt.intersection(row.names)]
    if strays and not is_vouched:
        raise strays[0].refusal("is unlike the other edges (if it is none, put # before it)", AS_EDGES)


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".").lstrip("0")
