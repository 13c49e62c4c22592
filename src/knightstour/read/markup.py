"""Take the markup off a table (LaTeX, HTML, nested lists, R), leaving one line of text a row."""

import html
import itertools
import re
from collections import Counter

GROUP = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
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
_UNSEEN_HTML = re.compile(r"(?is)<!--.*?(?:-->|$)|<(style|script|title)\b.*?(?:</\1>|$)|<[!?][^<>]{0,999}>")
_TAG = re.compile(r"""<(/?)([A-Za-z][\w:-]{0,20})(?:[^<>"']|"[^"]{0,999}"|'[^']{0,999}'){0,999}+>""")
_TAG_TEXT = {
    "td": "\0",
    "th": "\0",
    "br": "\n",
    "/span": " ",
    "/div": " ",
    "/p": " ",
    "li": "\n",
} | dict.fromkeys(["tr", "/tr", "table", "/table", "/caption", "/h1", "/h2", "/h3"], "\n")
_LATEX_SETUP = re.compile(
    r"\\begin\{(?:array|tabular|longtable)\}(?:\[\w\])?\{(?:[^{}]|\{[^{}]{0,80}\}){0,9999}\}"
    r"|\\(?:begin|end|cline|label|caption|documentclass|usepackage|cellcolor|rowcolor|color|textcolor|phantom)"
    r"(?:\[[^\]]{0,80}\])?\{[^{}]{0,200}\}|(?<!\\)%.*"
)


def plain_rows(text: str) -> str:
    """The same table as lines of cells. Empty lines come between the layers of a box."""
    if "&" in text and ("\\\\" in text or "\\begin" in text or "\\cr" in text):
        return _from_latex(text)
    if not any(bracket in text for bracket in "[({"):
        return text
    text = _CALL.sub(_blanked, without_code(text))
    if "[,1]" in text and "[1,]" in text:
        return _from_r(text)
    return _from_nested_lists(text) or text


def without_types(text: str) -> str:
    """Drop NumPy's type names, which would pass for squares: `np.int64(3)`, `dtype=int32`."""
    text = _WRAPPED_NUMBER.sub(r"\1", text) if "np." in text or "numpy." in text else text
    return _ARRAY_OPTION.sub("", text) if "dtype=" in text or "shape=(" in text else text


def without_exponents(text: str) -> str:
    """`1.2e+01` as `12`, in the same width."""

    def whole(match: re.Match[str]) -> str:
        value = float(match[0])
        return str(int(value)).rjust(len(match[0])) if value.is_integer() and abs(value) < 1e15 else match[0]

    return _EXPONENT.sub(whole, text) if _EXPONENT.search(text[:20_000]) else text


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


def without_html(text: str) -> str:
    """Only what a browser would show, with a line for each row of a table and bars between its cells."""
    if not re.search(r"(?i)<t[dh][\s>]|</(?:p|div|span|li|pre|code|b|body|html)>|<br ?/?>", text):
        return text
    text = _UNSEEN_HTML.sub(" ", text)
    if re.search(r"(?i)<t[dh][\s>]", text):
        text = " ".join(re.sub(r"(?i)<br ?/?>", " ", text).split())
    text = _TAG.sub(lambda tag: _TAG_TEXT.get(f"{tag[1]}{tag[2].lower()}", ""), text)
    lines = html.unescape(re.sub(r"(&#[0-9]{8})[0-9]+", r"\1", text)).replace("\xa0", " ").split("\n")
    if not any("\0" in line for line in lines):
        return "\n".join(lines)
    return "\n".join(
        line.replace("\0", "|").strip() + ("|" if "\0" in line else "") for line in lines if line.strip()
    )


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
    groups = [group for group in GROUP.finditer(text) if re.search(r"[^\s,][\s,]+[^\s,]", group[1][:999])]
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
    return "\n".join(lines)


def _digits(text: str) -> int:
    return sum(map(text.count, "0123456789"))
