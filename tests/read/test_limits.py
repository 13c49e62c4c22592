"""Input that is empty, binary, too deep, too large or mangled gets our own error, and nothing else."""

import contextlib
import io
import random
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

import knightstour as kt
from knightstour.read import limits
from knightstour.read.pictures import images
from knightstour.read.source import Source
from knightstour.read.tables import verse as texts
from knightstour.read.tables.verse import read_text_grid
from tests.read.test_samples import SAME_BOARD, SAME_TOUR

SAMPLES = [file.read_bytes() for file in sorted((Path(__file__).parents[1] / "data" / "samples").iterdir())]
SPLINTERS = [
    *"[](){}|,;\t\n\"'\\&#.-_*/:=xSN0 ",
    "\n\n",
    "-1",
    "1e9",
    "9" * 30,
    "a1",
    "ז",
    "♞",
    "\0",
    "²",
    "8x8",
    "0x0",
]


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


HOSTILE = {
    "empty": (lambda: b"", "empty"),
    "blank": (lambda: b" \n\r\n\t", "empty"),
    "binary": (lambda: random.Random(1).randbytes(5000), "binary"),
    "workbook": (lambda: b"PK\x03\x04" + bytes(99), "zip"),
    "nested": (lambda: b"[" * 100_000 + b"1" + b"]" * 100_000, "nested too deeply"),
    "nested objects": (lambda: b'{"a":' * 5000 + b"1" + b"}" * 5000, "nested too deeply"),
    "bytes": (lambda: b"1" * (limits.MAX_FILE_BYTES + 1), "64 MiB"),
    "lines": (lambda: b"1\n" * (limits.MAX_LINES + 1), "lines"),
    "words": (lambda: b"1 " * (limits.MAX_WORDS + 2), "numbers and words"),
    "pickle": (lambda: npy(np.array([{}])), "objects"),
    "cut array": (lambda: npy(np.ones((9, 9)))[:-9], "damaged"),
    "huge array": (
        lambda: npy(np.ones((9, 9))).replace(b"(9, 9), }" + b" " * 10, b"(999999, 999999), }"),
        "limit",
    ),
    "huge shape": (lambda: b'{"shape": [99999, 99999], "path": [[0, 0]]}', "limit"),
}


@pytest.mark.parametrize("name", HOSTILE)
@pytest.mark.parametrize("read", [kt.verify, kt.read_board])
def test_refused_with_the_cause(tmp_path, read, name):
    make, cause = HOSTILE[name]
    (file := tmp_path / "input").write_bytes(make())
    with pytest.raises(kt.InputError, match=cause):
        read(file)
    file.unlink()


@pytest.mark.parametrize("source", ["a1 b9999999 c9999999", "(0,0) (999999,999999) (999998,999998)"])
def test_a_short_list_cannot_ask_for_a_huge_board(source):
    with pytest.raises(kt.LimitError):
        kt.verify(source)


def test_a_huge_tour_or_board_is_refused():
    with pytest.raises(kt.LimitError):
        kt.verify(kt.solve("3000x3000"))
    with pytest.raises(kt.LimitError):
        kt.verify("a1 b3", board="3000x3000")


def test_pictures_past_the_limit_or_damaged():
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    def header(side):
        size = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
        return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", size) + chunk(b"IDAT", b"")

    for side in (int(images.MAX_IMAGE_PIXELS**0.5) + 1, 50_000):
        with pytest.raises(kt.LimitError, match="pixels"):
            kt.read_board(header(side))
    with pytest.raises(kt.InputError, match="damaged"):
        kt.read_board(header(10))


def test_grids_of_text_past_the_limits():
    for text in ("a" * (texts.MAX_TEXT_CHARACTERS + 1), "a b\n" * texts.MAX_TEXT_CELLS):
        with pytest.raises(kt.LimitError):
            read_text_grid(text)


def test_missing_files_and_folders(cli, tmp_path):
    for path, cause in (
        (tmp_path / "none.txt", "No such file"),
        (tmp_path, "no files"),
        ("hw1", "No such file"),
    ):
        outcome = cli("verify", path)
        assert outcome.code == 2
        assert cause in outcome.err


def mangled(rng):
    seeds = SAMPLES + [text.encode() for text in SAME_TOUR + SAME_BOARD]
    data = bytearray(rng.choice(seeds))
    for _ in range(rng.randint(1, 6)):
        at, length = rng.randrange(len(data) + 1), rng.choice([0, 1, 1, 3, 20, 400])
        pieces = [
            b"",
            rng.choice(SPLINTERS).encode(),
            rng.choice(SPLINTERS).encode() * 3,
            rng.choice(seeds)[:30],
        ]
        data[at : at + length] = rng.choice(pieces)
    return bytes(data)


def fuzz(seed):
    rng = random.Random(seed)
    data = mangled(rng)
    choices = {
        "board": ["3x4", "8x8", "2x2x3", "#...\n....\n...."],
        "layout": ["grid", "squares", "pairs", "xy", "indices"],
        "count_from": [0, 1],
        "hole": ["none", "blank", "0", ". -"],
        "labels": [True, False],
        "piece": ["rook", "king", "pawn"],
        "topology": ["torus", "klein"],
        "closed": [True],
        "start": ["a1"],
    }
    options = {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.12}
    read = 0
    with contextlib.suppress(kt.InputError):
        verdict = kt.verify(data, **options)
        assert (
            verdict.valid
            == (verdict.tour is not None)
            == str(verdict.figure() and verdict).startswith("valid")
        )
        read += 1
    with contextlib.suppress(kt.InputError):
        read += kt.read_board(data, hole=options.get("hole")).size > 0
    with contextlib.suppress(kt.InputError):
        read += len(read_text_grid(Source(data).text).cells) > 0
    return read


def test_mangled_files_raise_only_our_own_error():
    assert sum(map(fuzz, range(700))) > 300  # Enough get through to reach the later stages.
