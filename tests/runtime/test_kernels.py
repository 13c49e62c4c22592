"""Compiled kernels are kept, but never used when stale or damaged; small boards need none."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import knightstour as kt
from knightstour.runtime.kernels import kernel, lowest_bit, popcount, put_word_at_byte, word_at_byte
from knightstour.runtime.sources import sources

PACKAGE = Path(kt.__file__).parent
# A small engine in three files, as the real ones take too long to compile again and again.
ENGINE = {
    "leap.py": "SQUARED_LENGTH = 5\n",
    "step.py": """
from knightstour import leap
from knightstour.runtime.kernels import bare_kernel

@bare_kernel
def is_move(a, b):
    return (a // 4 - b // 4) ** 2 + (a % 4 - b % 4) ** 2 == leap.SQUARED_LENGTH
""",
    "tally.py": """
from knightstour.runtime.kernels import bare_kernel
from knightstour.step import is_move

@bare_kernel
def tours(last, visited):
    if visited == 2**12 - 1:
        return 1
    total = 0
    for square in range(12):
        if visited == 0 or (not visited >> square & 1 and is_move(last, square)):
            total += tours(square, visited | 1 << square)
    return total
""",
}
RAMP = """
import numpy as np
from knightstour.runtime.kernels import kernel

@kernel
def ramp(length):
    return np.arange(length)
"""
KNIGHT_TOURS, WAZIR_TOURS = 16, 124  # Directed, on 3x4: OEIS A118067, and twice A003685.


class Install:
    """A copy of the package, to run in processes of their own."""

    def __init__(self, folder):
        self.package = folder / "knightstour"
        for layer in ("outcome", "runtime"):
            shutil.copytree(PACKAGE / layer, self.package / layer)
        for name, text in {"__init__.py": "", **ENGINE}.items():
            (self.package / name).write_text(text)

    def run(self, code):
        settings = {"PYTHONPATH": str(self.package.parent), "PYTHONDONTWRITEBYTECODE": "1"}
        environment = os.environ | settings | {"NUMBA_CACHE_DIR": ""}
        run = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
        assert run.returncode == 0 and not run.stderr, run.stderr
        return run.stdout.split()

    def count(self, after_importing=""):
        """The number of tours, and whether the kernel came from the cache."""
        count, hits = self.run(
            f"from knightstour.tally import tours\n{after_importing}\n"
            "print(tours(0, 0), len(tours.compiled.stats.cache_hits))"
        )
        return int(count), hits != "0"

    def cache(self):
        return sorted((self.package / "__pycache__").iterdir())


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


def test_a_constant_changed_in_another_file_changes_the_count(install):
    assert install.count() == (KNIGHT_TOURS, False)
    before = install.cache()
    (install.package / "unrelated.py").write_text("SQUARED_LENGTH = 2\n")
    assert install.count() == (KNIGHT_TOURS, True)

    (install.package / "leap.py").write_text("SQUARED_LENGTH = 1\n")
    (install.package / "__pycache__/tally.tours-5.py311.nbi").touch()  # As Numba names its own files.
    assert install.count() == (WAZIR_TOURS, False)
    assert len(install.cache()) == len(before) and not set(install.cache()) & set(before)


def test_a_process_that_is_upgraded_while_it_runs_leaves_no_old_code_under_the_new_name(install):
    upgrade = (
        "import pathlib, time; time.sleep(0.05)\n"  # Files' times are coarse.
        f"pathlib.Path({str(install.package / 'leap.py')!r}).write_text('SQUARED_LENGTH = 1')"
    )
    assert install.count(upgrade) == (KNIGHT_TOURS, False)
    assert install.count() == (WAZIR_TOURS, False)


def test_a_stored_kernel_allocates_without_loading_the_compiler(install):
    (install.package / "ramp.py").write_text(RAMP)
    code = "import sys; from knightstour.ramp import ramp; print(*ramp(3), 'numba.np.linalg' in sys.modules)"
    assert [install.run(code) for _ in range(2)] == [["0", "1", "2", "True"], ["0", "1", "2", "False"]]


def test_damaged_files_are_compiled_again(install):
    install.count()
    for file in install.cache():
        stored = bytearray(file.read_bytes())
        stored[len(stored) // 2] ^= 0xFF
        file.write_bytes(b"" if file.name.startswith("step") else stored)
    assert install.count() == (KNIGHT_TOURS, False)
    assert install.count() == (KNIGHT_TOURS, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_means_running_uncached(install):
    fill = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert install.count(fill) == (KNIGHT_TOURS, False)
    assert {file.stat().st_size for file in install.cache()} == {100}
    assert install.count() == (KNIGHT_TOURS, False)


def test_a_fingerprint_follows_the_text_and_not_the_folder_or_line_ends(tmp_path):
    here, there = Install(tmp_path / "here"), Install(tmp_path / "there")
    ask = "from knightstour.runtime.sources import fingerprint; print(fingerprint('knightstour.tally'))"
    (there.package / "leap.py").write_bytes(b"SQUARED_LENGTH = 5\r\n")
    assert here.run(ask) == there.run(ask)
    (there.package / "leap.py").write_bytes(b"SQUARED_LENGTH = 1\r\n")
    assert here.run(ask) != there.run(ask)


def test_the_quick_search_for_imports_finds_all_that_the_parser_does():
    files = {
        ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts): file
        for file in PACKAGE.rglob("*.py")
    }
    files = {module.removesuffix(".__init__"): file for module, file in files.items()}
    for module, file in files.items():
        imported = set()
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                imported |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
            elif isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
        assert imported & set(files) <= set(sources(module)), module


def test_bits_are_counted_alike_with_and_without_the_compiler():
    both = kernel(lambda bits: (popcount(bits), lowest_bit(bits)))
    for bits, right in {0: (0, 64), 12: (2, 2), -8: (61, 3), -(2**63): (1, 63)}.items():
        assert both(bits) == both.py_func(np.int64(bits)) == right


def test_words_are_reached_at_any_byte_with_and_without_the_compiler():
    @kernel
    def copy(words):
        put_word_at_byte(words, 11, word_at_byte(words, 3))

    for run in (copy, copy.py_func):
        words = np.frombuffer(bytearray(range(240, 256)) + bytes(8), np.int64)
        run(words)
        assert list(words.tobytes()) == [*range(240, 251), *range(243, 251), *bytes(5)]
