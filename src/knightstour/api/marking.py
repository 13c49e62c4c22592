"""Many tours at once: a mark for each, a total, and which are copies."""

from __future__ import annotations

import csv
import io
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from knightstour.api.verdict import Verdict
from knightstour.model.advice import Naming, as_keyword
from knightstour.model.clock import report
from knightstour.model.errors import InputError, LimitError
from knightstour.model.words import counted, listed
from knightstour.write.destination import check_writable, whole_file
from knightstour.write.writers import spreadsheet_text

MAX_MARKED_FILES = 10_000
COLUMNS = ("file", "verdict", "right_steps", "squares", "closed", "fault", "same_as", "canonical", "reading")
_SHOWN_COPIES = 10
_NOT_HANDED_IN = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Mark:
    """`verdict` is None if the file could not be read, and then `error` says why."""

    file: str
    verdict: Verdict | None
    error: InputError | None = None
    same_as: tuple[str, ...] = ()  # The other files that hold this tour, perhaps turned or reflected.

    @property
    def status(self) -> str:
        if self.verdict is None:
            return "unreadable"
        return "valid" if self.verdict.valid else "invalid"

    @property
    def right_steps(self) -> int:
        """The steps before the first fault. A fault of the whole tour, such as its board, leaves none."""
        if self.verdict is None:
            return 0
        if self.verdict.valid:
            return len(self.verdict.path)
        first = self.verdict.errors[0]
        if first.kind in ("not-closed", "required-move"):
            return len(self.verdict.path)
        return min(len(self.verdict.path), (first.step or 1) - 1)

    def copies(self) -> str:
        return listed(self.same_as[:_SHOWN_COPIES], len(self.same_as)) if self.same_as else ""


@dataclass(frozen=True, repr=False)
class Marks:
    """What `verify` returns for a folder. `files` holds a mark for each, in the order of their names."""

    files: list[Mark]

    @property
    def valid(self) -> bool:
        return all(mark.status == "valid" for mark in self.files)

    def __bool__(self) -> bool:
        return self.valid

    @property
    def total(self) -> dict[str, int]:
        """The number of `files`, of those that are `valid`, `invalid` and `unreadable`, and of `copies`."""
        statuses = Counter(mark.status for mark in self.files)
        counts = {status: statuses[status] for status in ("valid", "invalid", "unreadable")}
        return {"files": len(self.files), **counts, "copies": sum(bool(mark.same_as) for mark in self.files)}

    def __str__(self) -> str:
        total = self.total
        text = f"{total['valid']} of {counted(total['files'], 'file')} valid, {total['invalid']} invalid"
        text += f", {total['unreadable']} unreadable"
        return f"{text}; {total['copies']} share a tour with another" if total["copies"] else text

    def __repr__(self) -> str:
        return f"<Marks: {self}>"

    def as_json(self, naming: Naming = as_keyword) -> dict[str, Any]:
        """The fields that `verify --json` prints."""
        files = []
        for mark in self.files:
            if mark.verdict is not None:
                fields = mark.verdict.worded(naming).as_json() | {"same_as": list(mark.same_as)}
            else:
                fields = {"valid": False, "error": mark.error and mark.error.worded(naming)}
            files.append({"file": mark.file, **fields})
        return {"valid": self.valid, "total": self.total, "files": files}

    def save(self, file: str | os.PathLike[str], naming: Naming = as_keyword) -> None:
        """Write a .csv file with a row for each tour, and the total last."""
        check_marks_file(file)
        text = io.StringIO()
        writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
        writer.writeheader()
        for row in [*(_row(mark, naming) for mark in self.files), {"file": "Total", "verdict": self}]:
            writer.writerow({column: spreadsheet_text(str(value)) for column, value in row.items()})
        # Without a byte order mark, Excel garbles names that are not ASCII.
        encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"
        with whole_file(Path(file)) as stream:
            stream.write(text.getvalue().encode(encoding, "replace"))


def _row(mark: Mark, naming: Naming) -> dict[str, object]:
    row: dict[str, object] = {"file": mark.file, "verdict": mark.status, "right_steps": mark.right_steps}
    if mark.verdict is None:
        return row | {"fault": mark.error and mark.error.worded(naming)}
    verdict = mark.verdict.worded(naming)
    return row | {
        "squares": verdict.board.size,
        "closed": "yes" if verdict.closed else "no",
        "fault": "" if verdict.valid else verdict.summary,
        "same_as": mark.copies(),
        "canonical": verdict.canonical,
        "reading": verdict.reading,
    }


def check_marks_file(file: str | os.PathLike[str]) -> None:
    """Marks replace nothing but earlier marks, or a slip of the hand could lose a pupil's work."""
    path = Path(file)
    if path.suffix.lower() != ".csv":
        raise InputError(f"the marks of several tours are saved as .csv, and {path} is not such a name")
    check_writable(path)
    if path.is_file() and path.stat().st_size and not _holds_marks(path):
        raise InputError(f"{path} holds something other than marks, which would be lost: choose another name")


def _holds_marks(file: Path) -> bool:
    try:
        with file.open("rb") as stream:
            return ",".join(COLUMNS[:3]).encode() in stream.read(64)
    except OSError:
        return False


def mark_folder(folder: Path, check: Callable[[Any], Verdict]) -> Marks:
    files = {file.relative_to(folder).as_posix(): file for file in handed_in(folder)}
    return mark_files(files, check)


def handed_in(folder: Path) -> list[Path]:
    """The files in the folder and in its folders, without hidden ones and earlier marks."""
    files = []
    for file in _walk(folder):
        files.append(file)
        if len(files) > MAX_MARKED_FILES:
            raise LimitError(f"{folder} is past the limit of {MAX_MARKED_FILES:,} files")
    if not files:
        raise InputError(f"{folder} is a directory with no files to check")
    return sorted(files)


def _walk(folder: Path) -> Iterator[Path]:
    try:
        entries = [
            entry for entry in folder.iterdir() if entry.name[0] != "." and entry.name not in _NOT_HANDED_IN
        ]
    except OSError:
        yield folder  # It will be listed as unreadable.
        return
    for entry in entries:
        if entry.is_dir() and not entry.is_symlink():
            yield from _walk(entry)
        elif not (entry.is_file() and _holds_marks(entry)):
            yield entry


def mark_files(files: Mapping[str, Any], check: Callable[[Any], Verdict]) -> Marks:
    """`files` gives each source a name. One that cannot be read does not stop the rest."""
    marks = []
    holders = defaultdict(list)
    for done, (name, source) in enumerate(files.items()):
        report("checking", done / len(files))
        try:
            if isinstance(source, Path) and not source.is_file():
                raise InputError("it is not a plain file")
            verdict = check(source)
        except InputError as error:
            marks.append(Mark(name, None, error))
        else:
            marks.append(Mark(name, verdict))
            holders[verdict.canonical].append(name)

    def with_copies(mark: Mark) -> Mark:
        names = [] if mark.verdict is None else holders[mark.verdict.canonical]
        return replace(mark, same_as=tuple(name for name in names if name != mark.file))

    return Marks([with_copies(mark) for mark in marks])
