"""Cut a text into the pieces that go on the squares, and find a tour with that many steps."""

from __future__ import annotations

import contextlib
import math
import unicodedata
from typing import Literal, get_args

import numpy as np
import regex

from knightstour.check.tours import checked_tour
from knightstour.model.board import Board
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.request import Request
from knightstour.model.squares import Shape
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour
from knightstour.runtime.clock import Clock
from knightstour.solving.auto import find_tour

UnitName = Literal["letters", "syllables", "words"]
UNITS: tuple[str, ...] = get_args(UnitName)
_SYLLABLE_BREAK = regex.compile(r"(?<=[\p{L}\p{M}])[-‐·‧|\u00ad](?=\p{L})")
_PUNCTUATION = regex.compile(r"[\p{P}\p{Cf}]+")
# In these scripts each character, with its marks, is already a syllable.
_SYLLABIC = regex.compile(r"[\u0900-\u0dff\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Ethiopic}]")
# A virama joins the consonant after it to the same syllable, whichever Unicode version `regex` follows.
_LETTER = regex.compile(r"\X(?:(?<=[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0ccd\u0d4d]\u200d?)(?=\p{L})\X)*")
_FINAL_FORMS = str.maketrans("ךםןףץς", "כמנפצσ")
_SHAPES_TRIED = 30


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


def without_rules(board: Board) -> Board:
    return board.replace(clues={}, required=(), forbidden=())


def tour_for(request: Request, steps: int, clock: Clock, seed: int | None) -> Tour:
    """The first steps of a tour. A rule that the steps left out might be the ones to keep is refused."""
    if steps < request.board.size:
        job = f"a text that fills {steps:,} of the {request.board.size:,} squares"
        request.refuse(job, "required")
        if max(request.board.clues, default=0) > steps:
            raise InputError(f"{job} cannot reach the clue for step {max(request.board.clues):,}")
    return shortened(find_tour(request, clock, seed), steps)


def spelling(text: str) -> str:
    """What a phrase or a word is matched by: no case, spaces or punctuation, and no Hebrew final forms."""
    folded = unicodedata.normalize("NFC", text.casefold()).translate(_FINAL_FORMS)
    return str(regex.sub(r"[\p{P}\p{Z}\p{C}|]", "", folded))


def shortened(tour: Tour, steps: int) -> Tour:
    """The first steps of a tour, as a tour of a board whose other squares are holes."""
    if steps == len(tour):
        return tour
    path, holes = tour.path(0, steps), np.ones(tour.shape, bool)
    holes[tuple(path.T)] = False
    if tour.piece.rides:
        raise InputError(
            f"the text fills {steps} of {len(tour)} squares, and the {tour.piece} cannot pass holes"
        )
    return checked_tour(
        Request(without_rules(tour.board).replace(holes=holes), tour.piece), path, tour.method
    )


def fitted_tour(
    steps: int, piece: Piece, topology: str, closed: bool, clock: Clock, seed: int | None
) -> Tour:
    """A tour of this length on a board that is nearly square and has few holes."""
    if closed and (steps < 4 or (steps % 2 and piece == KNIGHT and topology == "flat")):
        raise InputError(f"a closed tour cannot have {steps} steps: change the length of the text by one")
    for shape in _shapes(steps):
        spare = math.prod(shape) - steps
        holes = np.zeros(shape, bool)
        if shape == (3, 3):
            holes[1, 1] = piece == KNIGHT and steps < 9  # The knight cannot reach the centre.
        elif closed or piece.rides:
            holes.flat[steps:] = True
        if closed and holes.sum() != spare:
            continue
        with contextlib.suppress(NoTour):
            board = Board(shape, holes=holes, topology=topology)
            return shortened(find_tour(Request(board, piece, closed), clock, seed), steps)
    raise InputError(f"no small board has a {piece}'s tour of {steps} steps for this text: give a board")


def _shapes(steps: int) -> list[Shape]:
    side = math.isqrt(steps)
    shapes: list[Shape] = [
        (rows, columns)
        for rows in range(max(3, side // 2), side + 8)
        for least in [max(rows, -(-steps // rows))]
        for columns in range(least, least + 3)
    ]
    return sorted(shapes, key=lambda shape: (math.prod(shape) + 2 * shape[1] / shape[0], shape))[
        :_SHAPES_TRIED
    ]
