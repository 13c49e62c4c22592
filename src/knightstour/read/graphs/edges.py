"""Edge lists. A stray line taken for an edge would make any tour impossible, so one in doubt is refused."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from knightstour.model.network import require_network_size
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.graphs.drafts import Draft, vertex_name

_COMMENT = re.compile(r"""^["']?(#|%|//|```).*|\s#.*""")
_CONTENT = re.compile(r'[^\s,;|"]+')
_STATED = re.compile(r"(?mi)^[#%] *+(directed|undirected|asym|sym)\b")  # As we, SNAP and KONECT write it.
_DATA = re.compile(r"\{.*\}$")  # NetworkX ends each line with the edge's attributes.
_LINK = re.compile(r"\s*(<->|-?>|→)\s*|\s+(?:--?|[–—])\s+")
_TWO_WORDS = re.compile(r"\w++[ \t]++\w++")
_WORD = re.compile(r'\([^()]*\)(?!\S)|"[^"]*"|\S+')
_NAME = re.compile(r'\([^()]*\)|"[^"]*"|[0-9]+(,[0-9]+)+|([^,;<"()]++|\([^()]*\))+')
_WEIGHT = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_FLOAT = re.compile(r"[0-9]+\.0+|[0-9]\.[0-9]+e\+0[0-9]")
_TAIL = re.compile(r"(?i)(source|from|src|start|tail|origin)[ _]?(node|vertex|id)?|u|(node|vertex)[ _]?[1a]")
_HEAD = re.compile(r"(?i)(target|to|dst|end|head|dest\w*)[ _]?(node|vertex|id)?|v|(node|vertex)[ _]?[2b]")
_SEPARATORS = (" ", "\t", ";", ",", "|")
_SAMPLED_LINES = 20
_LONGEST_EDGE = 2_000  # Characters.


class _EdgeLine(NamedTuple):
    number: int
    line: str
    cells: list[str]
    one_way: bool

    @property
    def names(self) -> list[str]:
        return self.cells[:2]

    @property
    def is_edge(self) -> bool:
        """Two names, and perhaps a weight."""
        named = len(self.cells) in (2, 3) and all(map(_NAME.fullmatch, self.names))
        return named and all(map(_WEIGHT.fullmatch, self.cells[2:]))

    def refusal(self, problem: str) -> InputError:
        return InputError(f"line {self.number} {problem}: {quoted(self.line)}")


def stated_kind(text: str) -> str | None:
    """If a comment says whether the list is directed, "arcs" or "edges"."""
    stated = _STATED.search(text[:2000])
    return stated and ("arcs" if stated[1].lower() in ("directed", "asym") else "edges")


def read_edges(text: str, kind: str | None = None) -> Draft:
    """`kind` is "arcs" or "edges", if the user said which."""
    stripped = (_COMMENT.sub("", line).strip(" ") for line in text.split("\n"))
    lines = [(number, line) for number, line in enumerate(stripped, 1) if _CONTENT.search(line)]
    require_network_size(0, len(lines))
    while lines and lines[-1][1] in ("-1", "EOF"):  # TSPLIB's end marks.
        lines.pop()
    if not lines:
        raise InputError("the graph has no vertices")
    rows = _table(lines)
    is_exact = stated_kind(text) or all(_DATA.search(line) for _, line in lines)  # A program wrote it.
    edges = rows if is_exact and rows[0].is_edge and not _is_header(rows[0]) else _without_heading(rows)
    for row in edges:
        if not row.is_edge:
            raise row.refusal("is not two names, as in 'a b' or 'a > b'")
        if len(row.cells) != len(edges[0].cells):
            raise row.refusal(f"and line {edges[0].number} should both have a weight, or neither")
    if all(row.cells[0] == "e" and len(row.cells) == 3 for row in edges):
        raise InputError("a DIMACS graph needs a line 'p edge VERTICES EDGES'")
    if not (is_exact or kind):
        _refuse_strays(edges)
    draft, directed = Draft("an edge list"), (kind or stated_kind(text)) == "arcs"
    for row in edges:
        one, other = row.names
        draft.join(vertex_name(one.strip('"')), vertex_name(other.strip('"')), directed or row.one_way)
    draft.notes += [f"line {row.number} skipped" for row in rows[: len(rows) - len(edges)]]
    draft.notes += ["weights ignored"] if len(edges[0].cells) > 2 else []
    return draft


def _row(number: int, line: str, separator: str) -> _EdgeLine:
    if len(line) > _LONGEST_EDGE:
        return _EdgeLine(number, line, [], False)
    if separator == " " and _TWO_WORDS.fullmatch(line):  # Most lines of most long files.
        return _EdgeLine(number, line, line.split(), False)
    bare = _DATA.sub("", line).rstrip(" \t,;|")
    one_way = any(link in (">", "->", "→") for link in _LINK.findall(bare)) and separator == " "
    if separator == " ":
        sides = _LINK.split(bare, maxsplit=1)[::2]
        words = [_WORD.findall(side) for side in sides]
        cells = [word for side in words for word in side] if len(words[0]) == 1 or len(sides) == 1 else [bare]
    elif pair := re.fullmatch(rf"(\([^()]*\)) *[{separator}] *(\([^()]*\))", bare):
        cells = list(pair.groups())
    else:
        cells = [cell.strip() for cell in next(csv.reader([bare], delimiter=separator), [])]
        cells = [f'"{cell}"' if f'"{cell}"' in bare and "," in cell else cell for cell in cells[:2]] + cells[
            2:
        ]
    return _EdgeLine(number, line, [*map(_whole, cells[:2]), *cells[2:]], one_way)


def _whole(name: str) -> str:
    """NumPy and spreadsheets may write the vertex 7 as 7.0."""
    return f"{float(name):.0f}" if _FLOAT.fullmatch(name) and float(name).is_integer() else name


def _table(lines: list[tuple[int, str]]) -> list[_EdgeLine]:
    """The rows, split in the way that makes most of them edges, with the two names first."""

    def split(some: list[tuple[int, str]], separator: str) -> list[_EdgeLine]:
        return _named_columns(_without_margin([_row(*line, separator) for line in some]))

    sample = lines[:_SAMPLED_LINES]
    fits = {separator: sum(row.is_edge for row in split(sample, separator)) for separator in _SEPARATORS}
    if not any(fits.values()):
        raise _row(*lines[0], " ").refusal("is not two names, as in 'a b' or 'a > b'")
    return split(lines, max(_SEPARATORS, key=fits.__getitem__))


def _without_margin(rows: list[_EdgeLine]) -> list[_EdgeLine]:
    """A spreadsheet's empty first columns. A title may stand in them."""
    if not any(row.cells[:1] == [""] for row in rows[:_SAMPLED_LINES]):
        return rows
    wide = [row for row in rows if sum(map(bool, row.cells)) > 1]
    margin = min((list(map(bool, row.cells)).index(True) for row in wide), default=0)
    return [row._replace(cells=row.cells[margin:]) for row in rows] if margin else rows


def _named_columns(rows: list[_EdgeLine]) -> list[_EdgeLine]:
    """Under a header such as `Id,Source,Target,Type`, only the ends of each edge and its direction count."""
    header = next((row for row in rows[:_SAMPLED_LINES] if len(row.cells) > 2 and _is_header(row)), None)
    if header is None:
        return rows
    titles = [cell.strip('"') for cell in header.cells]
    ends = [next(at for at, cell in enumerate(titles) if end.fullmatch(cell)) for end in (_TAIL, _HEAD)]

    def picked(row: _EdgeLine) -> _EdgeLine:
        if row.number < header.number:
            return row
        cells = [row.cells[at] for at in ends] if max(ends) < len(row.cells) <= len(header.cells) else []
        is_short = len(row.cells) < len(header.cells) and not re.search("[\t,;|]", row.line)
        return _EdgeLine(
            row.number, row.line, [] if is_short else cells, row.one_way or "Directed" in row.cells
        )

    return list(map(picked, rows))


def _is_header(row: _EdgeLine) -> bool:
    return all(any(end.fullmatch(cell.strip('"')) for cell in row.cells) for end in (_TAIL, _HEAD))


def _without_heading(rows: list[_EdgeLine]) -> list[_EdgeLine]:
    """Titles and a header go, and then a line of counts."""
    body = [row for row in rows[:_SAMPLED_LINES] if row.is_edge] + rows[_SAMPLED_LINES:]
    uses = Counter(name for row in body for name in row.names)
    numbered = 2 * sum(map(str.isdecimal, uses)) > len(uses)
    start = 0
    while start < min(len(rows) - 1, _SAMPLED_LINES) and _is_title(rows[start], uses, numbered):
        start += 1
    first, *rest = rows[start:]
    return rest if rest and _is_counts(first, rest) else [first, *rest]


def _is_title(row: _EdgeLine, uses: Counter[str], numbered: bool) -> bool:
    """Words that name no vertex. A damaged edge still shows one of its ends."""
    if row.is_edge:
        is_wordy = numbered and all(re.match(r"[^\W\d]", name) for name in row.names)
        return (is_wordy or _is_header(row)) and all(uses[name] == 1 for name in row.names)
    words = _CONTENT.findall(row.line)
    if not words[0][0].isalpha() or words[0] in uses:
        return False
    if len(words) == 1:
        return not any(words[0][:cut] in uses for cut in range(1, min(len(words[0]), 100)))
    return not any(word in uses for word in words if not word.isdecimal())


def _is_counts(first: _EdgeLine, rest: list[_EdgeLine]) -> bool:
    """Whether the line gives the number of vertices, and perhaps of edges, of those that follow."""
    if len(first.cells) not in (1, 2) or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in first.cells):
        return False
    names = {name for row in rest for name in row.names}
    match list(map(int, first.cells)):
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


def _refuse_strays(edges: list[_EdgeLine]) -> None:
    """Likely slips: the one name of another form, one spelt two ways, and an outer line that touches none."""
    uses = Counter(name for row in edges for name in row.names)
    forms = {name: re.sub("[0-9]+", "9", name) for name in uses}
    usual = Counter(forms.values()).most_common(1)[0][0]
    unusual = {name for name, form in forms.items() if form != usual}
    once = {name for name, count in uses.items() if count == 1}
    odd = [row for row in edges if not unusual.isdisjoint(row.names)]
    lonely = [row for row in edges if once.issuperset(row.names)]
    strays = odd if len(odd) == 1 else [row for row in lonely if row in (edges[0], edges[-1])]
    spellings = Counter(map(_loosely, uses))
    misspelt = {name for name in once if spellings[_loosely(name)] > 1}
    strays += [row for row in edges if not misspelt.isdisjoint(row.names)]
    if len(edges) > 2 and strays and len(lonely) < 3:
        text = strays[0].refusal("is unlike the other edges").text
        raise InputError(text, Advice("Put # before it, or if it is an edge give {}", "read_as", "edges"))


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")
