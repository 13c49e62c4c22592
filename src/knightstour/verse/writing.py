"""Cut a text into the pieces that go on the squares, and spell them alike for matching."""

import unicodedata
from typing import Literal, get_args

import regex

from knightstour.outcome.errors import InputError

UnitName = Literal["letters", "syllables", "words"]
UNITS: tuple[str, ...] = get_args(UnitName)
_SYLLABLE_BREAK = regex.compile(r"(?<=[\p{L}\p{M}])[-‐·‧|\u00ad](?=\p{L})")
_PUNCTUATION = regex.compile(r"[\p{P}\p{Cf}]+")
# In these scripts each character, with its marks, is already a syllable.
_SYLLABIC = regex.compile(r"[\u0900-\u0dff\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Ethiopic}]")
# A virama joins the consonant after it to the same syllable, whichever Unicode version `regex` follows.
_LETTER = regex.compile(r"\X(?:(?<=[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0ccd\u0d4d]\u200d?)(?=\p{L})\X)*")
_FINAL_FORMS = str.maketrans("ךםןףץς", "כמנפצσ")


def letters(word: str) -> list[str]:
    """Letters as a reader sees them: each with its combining marks."""
    return list(_LETTER.findall(word))


def split_text(text: str, unit: str) -> list[str]:
    """Spaces are dropped, and punctuation shares a square with its neighbour."""
    words = text.split()
    if unit == "letters":
        words = [letter for word in words for letter in letters(word)]
    elif unit == "syllables":
        parts = [part for word in words for part in _SYLLABLE_BREAK.split(word)]
        words = [cut for part in parts for cut in (letters(part) if _SYLLABIC.search(part) else [part])]
    pieces: list[list[str]] = [[]]
    opened = False  # Whether the last piece has more than punctuation.
    for word in words:
        if opened and (not _PUNCTUATION.fullmatch(word) or unicodedata.category(word[0]) in ("Ps", "Pi")):
            pieces.append([])
            opened = False
        pieces[-1].append(word)
        opened = opened or not _PUNCTUATION.fullmatch(word)
    if not opened and len(pieces) == 1:
        raise InputError("the text has no letters")
    if not opened:
        pieces[-2:] = [pieces[-2] + pieces[-1]]
    return ["".join(piece) for piece in pieces]


def choose_unit(text: str, squares: int | None) -> str:
    """The unit that fills the board exactly, if any does; else letters, unless syllables are marked."""
    marked = len(_SYLLABLE_BREAK.findall(text))
    for unit in ("letters", "words", "syllables"):
        if squares is not None and len(split_text(text, unit)) == squares:
            return unit
    return "syllables" if marked > 1 and 3 * marked >= len(text.split()) else "letters"


def sentence(text: str, unit: str) -> str:
    """The text as the answer shows it: on one line, with its spaces, and without the marks of syllables."""
    return " ".join((_SYLLABLE_BREAK.sub("", text) if unit == "syllables" else text).split())


def levelled(cell: str) -> str:
    """With no capitals and no final forms, which would give away where words begin and end."""
    return cell.lower().translate(_FINAL_FORMS)


def spelling(text: str) -> str:
    """What a phrase or a word is matched by: no case, spaces or punctuation, and no Hebrew final forms."""
    folded = unicodedata.normalize("NFC", text.casefold()).translate(_FINAL_FORMS)
    return str(regex.sub(r"[\p{P}\p{Z}\p{C}|]", "", folded))
