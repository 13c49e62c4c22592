"""Take the markup off a text: HTML, LaTeX, nested lists, and what programming languages print."""

import itertools
import re
from collections import Counter

from knightstour.read.limits import SAMPLE
from knightstour.read.tables.sheets import WORD, find_delimiter, is_rule

# Markdown asks for a header row, so an empty one may be no part of the table.
EMPTY_HEADER = re.compile(r"(?m)(\A|^[^|+\n]*\n)\|[| ]++\n[| :]*+-[-| :]*+$")

_GROUP = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_WRAPPED_NUMBER = re.compile(r"\b(?:np|numpy)\.\w{1,12}\(([^()]{1,40})\)")
_ARRAY_OPTION = re.compile(r"\b(?:dtype=[\w.'<>]{1,20}|shape=\([\d, ]{1,80}\))")
_ASSIGNMENT = re.compile(
    r"^[ \t]{0,40}[A-Za-z_][\w\[\] .]{0,60}(?:=|<-)[ \t]{0,9}(?=[\[{(]|[a-z.0-9]{1,20}\()", re.M
)
_CALL = re.compile(r"\b[A-Za-z_][\w.]{0,20}(?=\([\[(0-9])")
# Such as `Vec2` and MiniZinc's `array1d(1..36,`, whose digits are no part of the data.
_NUMBERED_CALL = re.compile(r"\b[A-Za-z_]{1,20}[0-9]{1,2}[A-Za-z]?(?:\((?:[0-9]+\.\.[0-9]+, ?)+|(?= ?[({]))")
_EXPONENT = re.compile(r"(?<![\w.])-?[0-9](?:\.[0-9]{0,30})?[eE][+-][0-9]{2}\b")
_R_LABEL = re.compile(r"\[(?:\d{1,9},|,\d{1,9})\]")
_R_INDEX = re.compile(r"^ {0,9}\[\d{1,9}\](?= +\d)", re.M)
_CODE_COMMENT = re.compile(r"(?:(?<=[\],}]) {1,40}#|(?<![:/])//) [A-Za-z0-9].*")
_HTML = re.compile(r"(?i)<t[dh][\s>]|</(?:p|div|span|li|pre|code|b|body|html)>|<br ?/?>")
_NAMED_ROW = re.compile(r"(?im)^ {0,20}(?:row|rank|line) ?\d{1,9} ?[:=]?")
_ROW_SUM = re.compile(r"(?im)(?<=[0-9])[ |]{1,9}(?:= |(?:sum|total)[:= ]{1,3})[0-9]{1,18} {0,9}$")
_ARROW = re.compile("[-=]>|[→⟶⇒➔]")
_BRACKETS = str.maketrans("[](){}<>", " " * 8)
_SHORT_MARKDOWN_RULE = re.compile(r"(?m)(\A|^[^|+\n]*\n)(\|.*\n)((?:\| ?- ?){2,}+\|) *$")
_UNDERSCORED_RULE = re.compile(r"(?m)^(?: *_{5,}+|[ |]*+(?:_{3,}+\|){2,}+) *$")
_RANK = re.compile(r"(?m)^ {0,9}[0-9]{1,9} \|(?=[^|\n]*$)")
_FILES = re.compile(r"(?m)^ +a(?: +b(?: +[a-z]+)*+)? *$")
_LATEX_SETUP = re.compile(
    r"\\begin\{(?:array|tabular|longtable)\}(?:\[\w\])?\{(?:[^{}]|\{[^{}]{0,80}\}){0,9999}\}"
    r"|\\(?:begin|end|cline|label|caption|documentclass|usepackage|cellcolor|rowcolor|color|textcolor|phantom)"
    r"(?:\[[^\]]{0,80}\])?\{[^{}]{0,200}\}|(?<!\\)%.*"
)


def plain(text: str) -> str:
    """Without HTML, and without NumPy's type names and exponents: `np.int64(3)`, `dtype=int32`, `1.2e+01`."""
    text = re.sub(r"\Asep=.$", "", text, count=1, flags=re.MULTILINE)  # Excel's name for the delimiter.
    if "<" in text and _HTML.search(text):
        from knightstour.read.tables.web_pages import WebPage

        text = WebPage.shown(text)
    text = _WRAPPED_NUMBER.sub(r"\1", text) if "np." in text or "numpy." in text else text
    text = _ARRAY_OPTION.sub("", text) if "dtype=" in text or "shape=(" in text else text
    return _EXPONENT.sub(_whole_number, text) if _EXPONENT.search(text[:SAMPLE]) else text


def _whole_number(match: re.Match[str]) -> str:
    value = float(match[0])
    return str(int(value)).rjust(len(match[0])) if value.is_integer() and abs(value) < 1e15 else match[0]


def plain_lines(text: str) -> tuple[list[str], str | None]:
    """A table of numbers or symbols as one line a row, with no decoration; and what parts its cells."""
    if "&" in text and ("\\\\" in text or "\\begin" in text or "\\cr" in text):
        text = _from_latex(text)
    elif any(bracket in text for bracket in "[({"):
        text = _CALL.sub(_blanked, without_code(text))
        text = _from_r(text) if "[,1]" in text and "[1,]" in text else _from_nested_lists(text) or text
    text = _SHORT_MARKDOWN_RULE.sub(r"\1\2---", text) if "|-|" in text or "| - |" in text else text
    text = _UNDERSCORED_RULE.sub("---", text) if "|" in text and "_____" in text else text
    text = _ARROW.sub("  ", text) if ">" in text or not text.isascii() else text
    text = _NAMED_ROW.sub(_blanked, without_ranks(text).translate(_BRACKETS))
    text = _ROW_SUM.sub("", text) if "=" in text or "um" in text or "otal" in text else text
    lines = _one_row_a_line(text.split("\n"))
    delimiter = find_delimiter(lines)
    strays = dict.fromkeys(map(ord, "|;'" if delimiter else "|;',\""), " ")  # Frames, quotes and line ends.
    strays.pop(ord(delimiter or " "), None)
    lines = [line if is_rule(line) else line.translate(strays) for line in lines]
    if delimiter is None:
        return [line.expandtabs() for line in lines], None
    return lines if delimiter == "," else [line.rstrip(" ,") for line in lines], delimiter


def without_ranks(text: str) -> str:
    """Drop the labels of a board that this program printed."""
    return _FILES.sub("---", _RANK.sub(_blanked, text)) if " |" in text and _FILES.search(text) else text


def _one_row_a_line(lines: list[str]) -> list[str]:
    """A matrix on one line has semicolons or slashes between its rows."""
    numeric = [line for line in lines if re.search("[0-9]", line) and not WORD.search(line[:999])]
    for separator in ";/" if len(numeric) == 1 else "":
        parts = numeric[0].strip().rstrip(";").split(separator)
        if len(parts) > 1 and all(re.search(r"\S[ ,]+\S", part) for part in parts):
            return parts
    return lines


def without_code(text: str) -> str:
    """Drop what a programming language prints round its numbers."""
    text = _NUMBERED_CALL.sub(_blanked, _ASSIGNMENT.sub(_blanked, _CODE_COMMENT.sub("", text)))
    indices = _R_INDEX.findall(text)
    if indices and indices[0].strip() == "[1]" and len(indices) == text.count("["):
        # R numbers each line of a vector. One such mark above more rows is a decorated first step.
        numbered = sum(1 for line in text.split("\n") if re.match(r"\s*\[?\d", line))
        text = _R_INDEX.sub("", text) if numbered == len(indices) else text
    return text


def _blanked(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _from_latex(text: str) -> str:
    text = _LATEX_SETUP.sub("\0", text)
    rows = []
    for row in re.split(r"\\\\(?:\[[^\]]{0,20}\])?|\\cr\b|\\tabularnewline", text):
        row = re.sub(r"\\(?:blacksquare|times|ast|bullet)\b|\\#", "#", re.sub(r"\\cdot\b|\\_", ".", row))
        row = re.sub(r"\\[A-Za-z]+|\\.|[{}$~\0]", " ", row)
        cells = [line for line in row.split("\n") if "&" in line or not re.search("[A-Za-z]{3}", line)]
        if "&" in row:
            rows.append("|" + " ".join(cells).replace("&", "|") + "|")
    return "\n".join(rows)


def _from_r(text: str) -> str:
    """R prints a wide matrix in several parts, each with all the rows, and a box as `, , 1` and so on."""
    layers = []
    for layer in re.split(r"(?m)^, , \d+$", text):
        rows: dict[str, list[str]] = {}
        for label, cells in re.findall(r"(?m)^[#> ]{0,12}\[(\d{1,9}),\](.*)", layer):
            rows.setdefault(label, []).append(_R_LABEL.sub("", cells))
        layers.append("\n".join(" ".join(parts) for parts in rows.values()))
    return "\n\n".join(layers)


def _from_nested_lists(text: str) -> str | None:
    """Each innermost pair of brackets is a row, if such rows hold most of the text."""
    groups = [group for group in _GROUP.finditer(text) if re.search(r"[^\s,][\s,]+[^\s,]", group[1][:999])]
    weights: Counter[str] = Counter()
    for group in groups:
        weights[group[0][0]] += len(group[1])
    groups = [group for group in groups if weights[group[0][0]] == max(weights.values())]
    inside = "".join(group[1] for group in groups)
    if len(groups) < 2 or _digits(inside) < 0.6 * _digits(text) or len(inside) * 10 < len(text):
        return None
    lines = [groups[0][1].replace("\n", " ")]
    for before, group in itertools.pairwise(groups):
        between = text[before.end() : group.start()]
        depth = sum(map(between.count, "])}")) or len(re.findall(r"\n[ \t]*\n", between))
        lines += [*[""] * depth, group[1].replace("\n", " ")]
    above = text[: groups[0].start()].split("\n")[:-1]
    below = text[groups[-1].end() :].split("\n")[1:]
    return "\n".join([*above, *lines, *below])


def _digits(text: str) -> int:
    return sum(map(text.count, "0123456789"))
