"""Verses written along tours and read back."""

import csv
import random
from pathlib import Path
from xml.etree import ElementTree

import brute
import pytest

import knightstour as kt
from knightstour.verse.search import MAX_SEARCHED_SQUARES
from knightstour.verse.writing import split_text

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
PADUKA_SAHASRAM_930 = (
    "sthi thA sa ma ya rA ja thpA ga tha rA mA dha kE ga vi "
    "dhu ran ha sAm sa mna thA dhA sA dhyA thA pa ka rA sa rA"
)


def test_vedanta_desikas_first_verse_gives_his_second(cli):
    assert PADUKA_SAHASRAM_930 in cli("verse", "read", "vedanta_desika").out
    result = kt.read_verse(kt.gallery("vedanta_desika").verse, tour="rudrata")
    assert result.readings[0].cells == PADUKA_SAHASRAM_930.split()


def test_rudratas_verse_reads_the_same_both_ways():
    assert kt.read_verse("rudrata").readings[0].cells == kt.gallery("rudrata").verse.split()


def test_the_letter_puzzle(cli, tmp_path):
    puzzle = SAMPLES / "board_letters_3x3.txt"
    unguided = kt.read_verse(puzzle)
    assert (len(unguided.readings), unguided.complete, unguided.unique) == (16, True, False)
    (words := tmp_path / "words.txt").write_text("Notebook\ntoken\nbook\n")
    assert cli("verse", "read", puzzle, "--words", words).out == "notebook\nThe reading is unique.\n"
    assert cli("verse", "read", puzzle, "--phrase", "token").code == 1


@pytest.mark.parametrize(
    ("grid", "title"),
    [
        ("an ei gräbt hin\nfällt dern Gru selbst\nWer ein ne be\n", "My own new verse\n\n"),
        ("note\nbook\nsxyz\n", "Quiz\n\n"),
        ("note\nbook\nsxyz\n", "Rösselsprung\n"),
    ],
)
def test_a_title_that_may_be_a_row_is_refused(grid, title):
    assert len(kt.read_verse(grid).readings) == len(kt.read_verse(grid.replace("\n", "\n\n")).readings) == 16
    with pytest.raises(kt.InputError, match=r"line 1 .* if it is a title"):
        kt.read_verse(title + grid)
    with pytest.raises(kt.InputError, match=r"line [45] .* if it is a title"):
        kt.read_verse(grid + "".join(reversed(title.splitlines(keepends=True))))


def test_the_syllable_puzzle():
    puzzle, proverb = SAMPLES / "board_syllables.txt", "WERanderneineGrubegräbtfälltselbsthinein"
    assert proverb in [verse.text for verse in kt.read_verse(puzzle).readings]
    guided = kt.read_verse(puzzle, phrase="Grube gräbt")
    assert (guided.text, guided.unique) == (proverb, True)


def test_the_search_finds_what_the_brute_force_does():
    rng, solved = random.Random(1), 0
    for shape, piece in [((3, 4), "knight"), ((4, 5), "knight"), ((2, 3), "king"), ((3, 3), "wazir")]:
        graph = brute.moves(shape, piece)
        tours = list(brute.tours(graph))
        for _ in range(12):
            cell = {square: rng.choice(["a", "b", "ab", "c"]) for square in graph}
            grid = "\n".join(
                " ".join(cell[row, column] for column in range(shape[1])) for row in range(shape[0])
            )
            start, closed = rng.choice([None, *graph]), rng.random() < 0.2
            phrase = "".join(rng.choices("abc", k=rng.randint(0, 5)))
            words = rng.choice([None, ["a", "b", "ca", "cb", "bc"]])
            texts = {
                "".join(map(cell.get, tour))
                for tour in tours
                if start in (None, tour[0]) and (not closed or tour[0] in graph[tour[-1]])
            }
            texts = {text for text in texts if phrase in text and (not words or splits(text, words))}
            try:
                options = {"start": start, "closed": closed, "phrase": phrase, "words": words}
                found = kt.read_verse(grid, piece=piece, limit=1000, **options).readings
            except kt.NoTour:
                found = []
            assert sorted(verse.text for verse in found) == sorted(texts)
            solved += bool(texts)
    assert solved > 12


def splits(text, words):
    return not text or any(text.startswith(word) and splits(text[len(word) :], words) for word in words)


def test_a_word_list_solves_a_full_board():
    text = "the knight must visit every square of the board exactly once before it can end"
    grid = "\n".join(map(" ".join, kt.write_verse(text, "8x8", unit="letters", seed=1).grid()))
    readings = kt.read_verse(grid, words=text.split(), limit=1000, phrase="square of").readings
    assert text in map(str, readings)


@pytest.mark.parametrize(
    ("text", "unit", "pieces"),
    [
        ("e\u0301 a, (b)", "letters", ["e\u0301", "a,", "(b)"]),
        ("שָׁלוֹם", "letters", ["שָׁ", "ל", "וֹ", "ם"]),
        ("स्थिरागसां", "syllables", ["स्थि", "रा", "ग", "सां"]),
        ("Gru-be gräbt, hin·ein", "syllables", ["Gru", "be", "gräbt,", "hin", "ein"]),
        ("to be - or not", "words", ["to", "be-", "or", "not"]),
    ],
)
def test_splitting(text, unit, pieces):
    assert split_text(text, unit) == pieces


@pytest.mark.parametrize("format", ["txt", "csv"])
@pytest.mark.parametrize(
    "text",
    [
        "notebook",
        "Hello, world; it's a 'tour', isn't it?",
        "שָׁלוֹם עֲלֵיכֶם מַלְאֲכֵי",
        "床前明月光，疑是地上霜。",
        "=1+1 @x <b>",
    ],
)
def test_what_is_written_reads_back(cli, tmp_path, text, format):
    puzzle, tour = tmp_path / f"puzzle.{format}", tmp_path / "tour.json"
    assert cli("verse", "write", text, "-o", puzzle, "--solution", tour).code == 0
    assert cli("verse", "read", puzzle, "--tour", tour, "--json").json["text"] == text.replace(" ", "")


def test_a_board_is_found_for_any_length():
    for length in range(1, 70):
        verse = kt.write_verse("x" * length)
        assert len(verse.tour) == length
        assert verse.grid().size <= max(12, length + 8)
    assert kt.write_verse("x" * 34, closed=True).tour.closed


def test_a_short_text_on_a_given_tour_reads_back():
    grid = "\n".join(
        " ".join(cell or "#" for cell in row) for row in kt.write_verse("a short one", tour="turk").grid()
    )
    assert kt.read_verse(grid, tour="turk").text == "ashortone"


def test_markup_stays_text(cli, tmp_path):
    words = ["<script>alert(1)</script>", "a&amp;b", '"><g/>', "=SUM(A1)", "+1", "@x", "]]>", "<!--x"]
    sheet, solution, table = tmp_path / "a.svg", tmp_path / "b.svg", tmp_path / "c.csv"
    cli("verse", "write", " ".join(words), "--unit", "words", "-o", sheet, "--solution", solution)
    for picture in (sheet, solution):
        elements = list(ElementTree.parse(picture).iter())
        assert not any("script" in element.tag for element in elements)
        assert set(words) <= {element.text for element in elements}
    cli("verse", "write", " ".join(words), "--unit", "words", "-o", table)
    cells = [cell for row in csv.reader(table.read_text().splitlines()) for cell in row]
    assert not any(cell.startswith(("=", "+", "@")) for cell in cells)
    assert {cell.removeprefix("'") for cell in cells} == {*words, "#"}


def test_a_search_that_is_cut_short_says_so():
    grid = "a a a a a a a a\n" * 8
    assert kt.read_verse(grid, time_limit=0.3).unique is None
    with pytest.raises(kt.Undecided):
        kt.read_verse(grid, time_limit=1e-9)


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (lambda: kt.write_verse("?!"), kt.InputError),
        (lambda: kt.write_verse("x" * 13, "3x4"), kt.InputError),
        (lambda: kt.write_verse("x" * 100_001), kt.LimitError),
        (lambda: kt.write_verse("x", "1000x1000"), kt.LimitError),
        (lambda: kt.write_verse("abc", unit="feet"), kt.InputError),
        (lambda: kt.read_verse("a b\nc d", tour="turk"), kt.InputError),
        (lambda: kt.read_verse("turk"), kt.InputError),
        (lambda: kt.read_verse("a b\nc d", limit=10**6), kt.InputError),
        (lambda: kt.read_verse("a b\n" * MAX_SEARCHED_SQUARES), kt.LimitError),
    ],
)
def test_bad_input(call, kind):
    with pytest.raises(kind):
        call()


def test_the_answer_keeps_its_spaces_and_levelling_hides_only_the_puzzles_hints():
    verse = kt.write_verse("Go  West,\nשלום לך", level=True)
    assert verse.text == "gowest,שלומלכ"
    assert str(verse) == verse.figure().caption == verse.as_json()["sentence"] == "Go West, שלום לך"
    assert str(kt.write_verse("Wer an-dern ei-ne Gru-be")) == "Wer andern eine Grube"


def test_a_verse_keeps_the_boards_rules_or_refuses_them():
    board = kt.Board("5x5", required=["c3-a2"], forbidden=["c3-b1"])
    tour = kt.write_verse("abcdefghijklmnopqrstuvwxy", board).tour
    assert abs(tour.index("c3") - tour.index("a2")) == 1 != abs(tour.index("c3") - tour.index("b1"))
    assert len(kt.write_verse("abcdefgh", board.replace(required=())).tour) == 8
    for ruled, cause in [
        (board, "required"),
        (kt.Board("5x5", clues={25: "c3"}), "clue"),
        ({1: [2]}, "graph"),
    ]:
        with pytest.raises(kt.InputError, match=cause):
            kt.write_verse("ab", ruled)


def test_a_book_has_a_verse_for_each_line(cli, tmp_path):
    text = "Time and tides\n\nTime and tides\n"
    outcome = cli("verse", "write", text, "--lines", "--json", "-o", tmp_path / "book.pdf")
    one, other = outcome.json["verses"]
    assert one["sentence"] == other["sentence"] == "Time and tides"
    assert (tmp_path / "book.pdf").read_bytes().startswith(b"%PDF")
    assert cli("verse", "write", text, "--lines", "-o", tmp_path / "book.svg").code == 2
