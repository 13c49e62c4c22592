"""PDF pages and books, read back by Poppler, and text that runs from right to left."""

import io
import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageFilter

import knightstour as kt
from knightstour.api.output import check_destination, render
from knightstour.drawing.figure import Book, BookItem, BookSection, Figure
from knightstour.drawing.fonts import font_in, runs_from_the_left, typeset
from knightstour.puzzles.values import Puzzle

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")


def poppler(program, data, *options):
    return subprocess.run([program, *options], input=data, capture_output=True, check=True).stdout


def pages(data):
    return poppler("pdftotext", data, "-layout", "-", "-").decode().split("\f")[:-1]


def page_image(data, width):
    options = ("-png", "-singlefile", "-scale-to-x", str(width), "-scale-to-y", "-1", "-")
    return Image.open(io.BytesIO(poppler("pdftoppm", data, *options))).convert("RGB")


def page_size(data):
    """In millimetres."""
    sides = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", data).groups()
    return tuple(round(float(side) * 25.4 / 72, 1) for side in sides)


def puzzles(count, board="6x6"):
    tours = [kt.solve(board, seed=seed) for seed in range(count)]
    boards = [tour.board.replace(clues={step: tour[step - 1] for step in (7, 20)}) for tour in tours]
    return [Puzzle(board, tour.piece, False, tour, "hard") for board, tour in zip(boards, tours, strict=True)]


def shaped(text):
    try:
        return typeset(text, False, "ascii")
    except kt.InputError:
        pytest.skip("no installed font has these letters")


@needs_poppler
@pytest.mark.parametrize("style", [{}, {"style": "print"}, {"style": "line", "background": "navy"}])
def test_the_pdf_shows_what_the_png_shows(style):
    tour = kt.solve(kt.Board((6, 7), holes=["a1"], topology="cylinder"))
    png = Image.open(io.BytesIO(render(tour, "png", pixels=500, title="", **style)))
    data = render(tour, "pdf", title="", **style)
    images = (png, page_image(data, png.width).resize(png.size))
    one, other = (np.asarray(image.filter(ImageFilter.BoxBlur(4)), int) for image in images)
    assert np.abs(one - other).mean() < 6 < one.std()
    assert b"/Subtype /Image" not in data
    assert data == render(tour, "pdf", title="", **style)


def test_true_sizes():
    tour = kt.solve("5x12")
    assert page_size(render(tour, "pdf", width="120mm"))[0] == 120
    assert page_size(render(tour, "pdf", width="4in", paper="letter")) == (215.9, 279.4)
    assert page_size(render(tour, "pdf", paper="A4")) == (297, 210)
    assert page_size(render(tour, "pdf", paper="a3")) == (420, 297)
    assert page_size(render(tour, "pdf", paper="6 x 9 in")) == (152.4, 228.6)
    assert page_size(render(tour, "pdf", paper="21cm×99mm")) == (210, 99)
    assert max(page_size(render(kt.solve("3x6000"), "pdf"))) <= 5080
    assert b'width="120mm"' in render(tour, "svg", width="12cm")
    png = Image.open(io.BytesIO(render(tour, "png", width="2in")))
    assert (png.width, round(png.info["dpi"][0])) == (600, 300)
    with pytest.raises(kt.InputError, match="A4"):
        render(tour, "pdf", width=290, paper="a4")


@needs_poppler
def test_a_book_has_numbered_puzzles_and_then_their_answers():
    made = puzzles(7)
    data = render(made, "pdf")
    first, second, answers = pages(data)
    assert page_size(data) == (210, 297)
    assert made[0].rules in " ".join(first.split())
    assert re.findall(r"(\d+)\s+hard", first + second) == list("1234567")
    assert (first.count("20"), second.count("20"), first.count("21")) == (6, 1, 0)
    assert "Answers" in answers
    for puzzle in made:
        for row in puzzle.solution.grid():
            assert f" {' '.join(map(str, row))} " in f" {' '.join(answers.split())} "


@needs_poppler
def test_a_books_words_can_be_replaced_and_stay_text():
    title, rules = r"Class 5) Tj \ <b>&", "Hüpfe wie ein Springer — 1 bis 36."
    data = render(
        puzzles(3), "pdf", title=title, rules=rules, per_page=2, answers_title="Lösungen", paper="letter"
    )
    first, second, answers = pages(data)
    assert all(title in page and rules in page for page in (first, second))
    assert "Lösungen" in answers
    assert len(pages(render(puzzles(3), "pdf", per_page=1, answers=False))) == 3


@needs_poppler
def test_a_books_grid_has_the_width_asked_for_in_black_and_white():
    pixels = np.asarray(page_image(render(puzzles(1), "pdf", width="100mm", title="", rules=""), 840), int)
    inked = np.flatnonzero((pixels[:1000] < 100).any(axis=(0, 2)))
    assert (inked[-1] - inked[0]) / 4 == pytest.approx(100, abs=1)
    assert np.ptp(pixels, axis=2).max() <= 1


@needs_poppler
def test_a_verse_answer_shows_its_sentence_and_steps():
    shaped("שלום")
    tour, sentence = kt.solve("3x4"), "בראשית ברא אלה"
    labels = dict(zip(tour, sentence.replace(" ", ""), strict=True))
    answer = Figure(tour.board, path=tour.path(), labels=labels, caption=sentence)
    puzzle, solved = pages(
        render(Book([BookSection([BookItem(Figure(tour.board, labels=labels), answer)], "")], "חידות"), "pdf")
    )
    assert "חידות" in puzzle
    assert sentence in solved and sentence not in puzzle
    assert set(map(str, range(1, 13))) <= set(re.findall(r"\d+", solved))


@pytest.mark.parametrize(
    ("board", "name", "options", "cause"),
    [
        ((6, 6), "b.svg", {"sheets": 2}, r"\.pdf, \.html"),
        ((6, 6), "b.html", {}, r"\.svg"),
        ((6, 6), "b.pdf", {"sheets": 9, "per_page": 6, "width": 120}, "7. mm"),
        ((9, 6), "b.svg", {"width": 270, "paper": "a4"}, "A4"),
        ((6, 6), "b.png", {"title": "a\U0010fffd"}, "font"),
        ((6, 6), "b.pdf", {"paper": "6x9"}, "unit"),
        ((6, 6), "b.pdf", {"paper": "6x9mm"}, "40"),
        ((6, 6), "b.pdf", {"sheets": 1, "paper": "2x3in"}, "too small"),
        ((70, 70), "b.pdf", {"sheets": 1}, "3 mm"),
        ((6, 6), "b.pdf", {"sheets": 9, "per_page": 0}, "24"),
    ],
)
def test_what_cannot_be_printed_is_refused_beforehand(tmp_path, board, name, options, cause):
    with pytest.raises(kt.InputError, match=cause):
        check_destination(tmp_path / name, kt.Board(board), **options)


def test_one_puzzle_is_a_picture_or_a_grid_without_its_answer():
    (puzzle,) = puzzles(1)
    assert ">20<" in kt.draw(puzzle) and ">21<" not in kt.draw(puzzle)
    assert kt.read_board(render(puzzle, "txt").decode()).clues == puzzle.board.clues


def test_saved_puzzles_are_printed_again(cli, tmp_path):
    assert cli("puzzle", "make", "5x5", "--count", 2, "--seed", 1, "-o", tmp_path / "first.pdf").code == 0
    assert cli("puzzle", "make", "5x5", "--count", 2, "--seed", 1, "-o", tmp_path / "set.json").code == 0
    assert cli("draw", tmp_path / "set.json", "-o", tmp_path / "again.pdf").code == 0
    assert (tmp_path / "again.pdf").read_bytes() == (tmp_path / "first.pdf").read_bytes()
    kt.save(puzzles(1), tmp_path / "loose.txt")
    assert "more than one solution" in cli("draw", tmp_path / "loose.txt", "-o", tmp_path / "p.pdf").err


@pytest.mark.parametrize(
    ("typed", "standing"),
    [
        ("levels: [1] CAR", "levels: [1] RAC"),
        ("car means CAR.", "car means RAC."),
        ("CAR MEANS car.", ".car SNAEM RAC"),
        ("THE 1,000 OR 50% OF IT", "TI FO 50% RO 1,000 EHT"),
        ("he said ABC 12 DE, and left", "he said ED 12 CBA, and left"),
        ("AB(CD[&ef]!)gh", "gh)!]ef&[DC(BA"),
        ("smith (fabrikam ARABIC) HEBREW", "smith (fabrikam CIBARA) WERBEH"),
    ],
)
def test_the_order_of_mixed_text(typed, standing):
    """Capitals stand for Hebrew, as in Unicode's own examples. Brackets are mirrored later, by the shaper."""
    hebrew = {ord("A") + place: ord("א") + place for place in range(26)}
    runs = runs_from_the_left(typed.translate(hebrew))
    assert "".join(run[::-1] if level % 2 else run for level, run in runs) == standing.translate(hebrew)


@pytest.mark.parametrize(
    ("typed", "standing"), [("(אב) 12", "12 (בא)"), ("بيت لا", "\ufefb \ufe96\ufef4\ufe91")]
)
def test_hebrew_is_reversed_and_arabic_is_joined(typed, standing):
    glyphs = shaped(typed).glyphs
    pairs = zip(glyphs, standing, strict=True)
    numbers = [font_in(glyph.file).get_nominal_glyph(ord(letter)) for glyph, letter in pairs]
    if not all(numbers):
        pytest.skip("this font has no letters for the joined forms")
    assert [glyph.number for glyph in glyphs] == numbers


@pytest.mark.parametrize("format", ["png", pytest.param("pdf", marks=needs_poppler)])
def test_the_first_hebrew_letter_is_on_the_right(format):
    """Lamed rises above all other letters, so the top of the ink shows where it stands."""
    shaped("למ")
    data = render(Figure(kt.Board((1, 1)), title="לממממממ"), format)
    image = page_image(data, 864) if format == "pdf" else Image.open(io.BytesIO(data))
    _, columns = np.nonzero(np.asarray(image.convert("L")) < 128)
    assert columns[0] > image.width / 2 + 30
    assert 'direction="rtl"' in kt.draw(kt.Board((1, 1)), title="למ.")


@pytest.mark.parametrize("text", ["骑士 ♞", "Knight ♞\ufe0f שלום ♚ 骑士"])
def test_each_letter_finds_a_font_of_its_own(text):
    for letter in text.replace(" ", "").replace("\ufe0f", ""):
        shaped(letter)
    glyphs = typeset(text, False, "ascii").glyphs
    assert len(glyphs) == len(text.replace("\ufe0f", "")) and all(glyph.number for glyph in glyphs)


@needs_poppler
def test_a_font_that_cannot_be_embedded_is_drawn_as_outlines(monkeypatch):
    shaped("שלום")
    figure = Figure(kt.Board((1, 1)), labels={(0, 0): "שם"})
    embedded = np.asarray(page_image(render(figure, "pdf"), 600), int)
    monkeypatch.setattr("knightstour.drawing.pdf._letters_of", lambda file: {})
    outlined = np.asarray(page_image(render(figure, "pdf"), 600), int)
    assert (np.abs(embedded - outlined) > 150).sum() < 0.1 * (embedded < 100).sum()
