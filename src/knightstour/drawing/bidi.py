"""The order in which a line's letters stand, where Hebrew or Arabic mixes with digits and Latin letters.

This is the Unicode Bidirectional Algorithm (UAX #9) for one line of plain text, and the comments name its
rules. Each letter gets a *level*: even runs rightwards, and odd leftwards. The two direction marks count,
but embedding and isolating controls are passed over.
"""

from __future__ import annotations

import itertools
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TypeVar

RIGHT_TO_LEFT_MARK = "\u200f"
_STRONG = ("L", "R", "AL")
_KINDS = (*_STRONG, "EN", "AN", "ES", "ET", "CS", "NSM")  # All others are neutral: "ON".
_CLOSING = {"(": ")", "[": "]", "{": "}"}

Run = TypeVar("Run")


def runs_leftwards(text: str) -> bool:
    """Whether the first letter with a direction of its own is Hebrew, Arabic or the like (P2)."""
    kinds = map(unicodedata.bidirectional, text)
    return next((kind for kind in kinds if kind in _STRONG), "L") != "L"


def levels(text: str) -> list[int]:
    base = "R" if runs_leftwards(text) else "L"
    kinds = _resolve_weak([_kind(letter) for letter in text], base)
    _resolve_brackets(text, kinds, base)
    _resolve_neutral(kinds, base)
    level = {"L": 0, "R": 1, "EN": 2, "AN": 2} if base == "L" else {"R": 1, "L": 2, "EN": 2, "AN": 2}
    return [level[kind] for kind in kinds]


def from_the_left(runs: Sequence[tuple[int, Run]]) -> list[tuple[int, Run]]:
    """Runs of letters, each with its level, in the order in which they stand (L2)."""
    ordered = list(runs)
    for least in (2, 1):
        for low, high in _stretches([level >= least for level, _ in ordered]):
            ordered[low:high] = reversed(ordered[low:high])
    return ordered


def _kind(letter: str) -> str:
    kind = unicodedata.bidirectional(letter)
    if kind == "BN":  # A joiner goes with the letter before it, as an accent does.
        return "NSM"
    return kind if kind in _KINDS else "ON"


def _stretches(wanted: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """The start and stop of each stretch of true values."""
    low = 0
    for value, group in itertools.groupby(wanted):
        high = low + len(list(group))
        if value:
            yield low, high
        low = high


def _resolve_weak(given: list[str], base: str) -> list[str]:
    """Accents, digits and their signs. Afterwards every kind is L, R, EN, AN or ON."""
    kinds, last_strong = [base], base  # The line's two ends count as letters of its own direction.
    for kind in given:
        last_strong = kind if kind in _STRONG else last_strong
        if kind == "NSM":  # W1
            kind = kinds[-1]
        elif kind == "EN" and last_strong == "AL":  # W2
            kind = "AN"
        kinds.append("R" if kind == "AL" else kind)  # W3
    kinds.append(base)
    for place in range(1, len(kinds) - 1):  # W4: 1-2 and 1,000 are each one number.
        before, sign, after = kinds[place - 1 : place + 2]
        if before == after and (before, sign) in (("EN", "ES"), ("EN", "CS"), ("AN", "CS")):
            kinds[place] = before
    for low, high in _stretches([kind == "ET" for kind in kinds]):  # W5: and so is 50%.
        if "EN" in (kinds[low - 1], kinds[high]):
            kinds[low:high] = ["EN"] * (high - low)
    for place, kind in enumerate(kinds):
        if kind in _STRONG:
            last_strong = kind
        elif kind in ("ES", "ET", "CS"):  # W6
            kinds[place] = "ON"
        elif kind == "EN" and last_strong == "L":  # W7
            kinds[place] = "L"
    return kinds[1:-1]


def _direction(kind: str) -> str:
    """To the neutral letters round them, numbers count as right to left."""
    return "R" if kind in ("EN", "AN") else kind


def _resolve_brackets(text: str, kinds: list[str], base: str) -> None:
    """The two brackets of a pair get one direction (N0)."""
    for opening, closing in _bracket_pairs(text):
        inside = set(map(_direction, kinds[opening:closing])) - {"ON"}
        before = next((_direction(kind) for kind in reversed(kinds[:opening]) if kind != "ON"), base)
        if inside:
            kinds[opening] = kinds[closing] = base if base in inside else before


def _bracket_pairs(text: str) -> list[tuple[int, int]]:
    pairs: list[tuple[int, int]] = []
    unclosed: list[int] = []
    for place, letter in enumerate(text):
        if letter in _CLOSING:
            unclosed.append(place)
        elif depths := [depth for depth, at in enumerate(unclosed) if _CLOSING[text[at]] == letter]:
            pairs.append((unclosed[depths[-1]], place))
            del unclosed[depths[-1] :]
    return sorted(pairs)


def _resolve_neutral(kinds: list[str], base: str) -> None:
    """Spaces and stops take the direction on both their sides (N1), or else that of the line (N2)."""
    for low, high in _stretches([kind == "ON" for kind in kinds]):
        before = _direction(kinds[low - 1]) if low else base
        after = _direction(kinds[high]) if high < len(kinds) else base
        kinds[low:high] = [before if before == after else base] * (high - low)
