"""Many tours at once: a mark for each, a total, and which are copies."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from knightstour.api.handed_in import MARKS_HEADER, detached, is_readme
from knightstour.api.results import Document, printable
from knightstour.api.verdict import Verdict
from knightstour.outcome.advice import Naming
from knightstour.outcome.errors import InputError
from knightstour.outcome.words import counted, listed
from knightstour.write.writers import spreadsheet_text

COLUMNS = ("file", "verdict", "right_steps", "squares", "closed", "fault", "same_as", "canonical", "reading")
_SHOWN_COPIES = 10
_COPIES_IN_JSON = 100
_SHORTEST_TOUR = 12  # A README with fewer steps only mentions some squares.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[\s"]*[-=+@])')


@dataclass(frozen=True)
class Mark:
    """`verdict` is None if the file could not be read, and then `error` says why."""

    file: str
    verdict: Verdict | None
    error: InputError | None = None
    _holders: Sequence[str] = field(default=(), repr=False)  # The files with this tour share one list.

    def worded(self, naming: Naming) -> Mark:
        if self.verdict is not None:
            return replace(self, verdict=self.verdict.worded(naming))
        return replace(self, error=self.error and InputError(self.error.worded(naming)))

    @property
    def same_as(self) -> tuple[str, ...]:
        """The other files that hold this tour, perhaps turned or reflected."""
        return self.first_copies(self.copies)

    @property
    def copies(self) -> int:
        """How many those are."""
        return max(0, len(self._holders) - 1)

    def first_copies(self, most: int) -> tuple[str, ...]:
        return tuple(name for name in self._holders[: most + 1] if name != self.file)[:most]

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

    def copies_text(self) -> str:
        return listed(self.first_copies(_SHOWN_COPIES) or [self.file], self.copies) if self.copies else ""


@dataclass(frozen=True, repr=False)
class Marks(Document):
    """What `verify` returns for a folder. `files` holds a mark for each, in the order of their names.

    `not_marked` names the programs and READMEs, which count neither for nor against.
    """

    files: list[Mark]
    not_marked: list[str] = field(default_factory=list)
    formats = ("csv",)

    def worded(self, naming: Naming) -> Marks:
        """A copy whose sentences name options as a front end does."""
        return replace(self, files=[mark.worded(naming) for mark in self.files])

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
        return {"files": len(self.files), **counts, "copies": sum(mark.copies > 0 for mark in self.files)}

    def __str__(self) -> str:
        total = self.total
        text = f"{total['valid']} of {counted(total['files'], 'file')} valid, {total['invalid']} invalid"
        text += f", {total['unreadable']} unreadable"
        return f"{text}; {total['copies']} share a tour with another" if total["copies"] else text

    def __repr__(self) -> str:
        return f"<Marks: {self}>"

    def as_json(self) -> dict[str, Any]:
        """The fields that `verify --json` prints."""
        files = []
        for mark in self.files:
            if mark.verdict is not None:
                fields = mark.verdict.as_json()
                fields |= {"same_as": list(mark.first_copies(_COPIES_IN_JSON)), "copies": mark.copies}
            else:
                fields = {"valid": False, "error": str(mark.error)}
            files.append({"file": mark.file, **fields})
        return {"valid": self.valid, "total": self.total, "files": files, "not_marked": self.not_marked}

    @classmethod
    def check_file(cls, file: Path) -> None:
        """Marks replace nothing but earlier marks, or a slip of the hand could lose a pupil's work."""
        super().check_file(file)
        if file.is_file() and file.stat().st_size and not _holds_marks(file):
            raise InputError(
                f"{file} holds something other than marks, which would be lost: choose another name"
            )

    def _write(self, format: str, stream: IO[bytes]) -> None:
        """A row for each tour, and the total last."""
        text = io.StringIO()
        writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
        writer.writeheader()
        rows = list(map(_row, self.files))
        rows += [{"file": name, "verdict": "not marked"} for name in self.not_marked]
        for row in [*rows, {"file": "Total", "verdict": self}]:
            writer.writerow({column: _cell(str(value)) for column, value in row.items()})
        # Without a byte order mark, Excel garbles names that are not ASCII.
        encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"
        stream.write(text.getvalue().encode(encoding, "replace"))


def _cell(text: str) -> str:
    """In much of Europe a spreadsheet splits rows at semicolons, so a cell may begin after each."""
    return spreadsheet_text(_FORMULA_AFTER_SEMICOLON.sub(";'", printable(text)))


def _row(mark: Mark) -> dict[str, object]:
    row: dict[str, object] = {"file": mark.file, "verdict": mark.status, "right_steps": mark.right_steps}
    if (verdict := mark.verdict) is None:
        return row | {"fault": str(mark.error)}
    return row | {
        "squares": verdict.board.size,
        "closed": "yes" if verdict.closed else "no",
        "fault": "" if verdict.valid else verdict.summary,
        "same_as": mark.copies_text(),
        "canonical": verdict.canonical,
        "reading": verdict.reading,
    }


def _holds_marks(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as stream:
        return MARKS_HEADER in stream.read(64)
    return False


def mark_all(contents: Iterable[tuple[str, Any]], check: Callable[[Any], Verdict]) -> Marks:
    """Mark what an Unpacker gives. A file that cannot be read does not stop the rest."""
    marks, not_marked = [], []
    holders: dict[str, list[str]] = defaultdict(list)
    for name, source in contents:
        outcome = source if source is None or isinstance(source, InputError) else _tried(check, source)
        is_attempt = isinstance(outcome, Verdict) and len(outcome.path) >= _SHORTEST_TOUR
        if outcome is None or (is_readme(name) and not is_attempt):
            not_marked.append(name)
        elif isinstance(outcome, InputError):
            marks.append(Mark(name, None, outcome))
        else:
            holders[outcome.canonical].append(name)
            marks.append(Mark(name, outcome, None, holders[outcome.canonical]))
    if not marks:
        only = f", only programs and READMEs: {printable(listed(not_marked[:3]))}" if not_marked else ""
        raise InputError(f"there are no files to check{only}")
    return Marks(marks, not_marked)


def _tried(check: Callable[[Any], Verdict], source: Any) -> Verdict | InputError:
    try:
        return check(source)
    except InputError as error:
        return detached(error)
