"""What a class hands in: files, folders and zips, taken apart into the things to check."""

from __future__ import annotations

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from knightstour.api.attempts import gallery_tour, load_source
from knightstour.api.results import as_path
from knightstour.model.parts import TourSet
from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.read.limits import require_bytes
from knightstour.read.saved.parts import read_parts
from knightstour.read.source import Source, names_file
from knightstour.runtime.clock import report

MAX_MARKED_FILES = 10_000
MAX_UNZIPPED_BYTES = 256 * 2**20
MAX_ZIP_DEPTH = 3
MARKS_HEADER = b"file,verdict,right_steps"
_CERTIFICATE_FILES = ("certificate.json", "formula.cnf", "proof.drat")
_NOT_HANDED_IN = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "mimetype"}  # Workbooks and essays are zips too.
_ZIP, _ZIP_ENTRY = b"PK\x03\x04", b"PK\x01\x02"
_ZIP_FAILURES = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)
_PROGRAM = re.compile(
    r"\.(py|pyc|ipynb|java|class|jar|kt|scala|c|h|cc|cpp|cxx|hpp|o|exe|cs|go|rs|swift|js|ts|rb|php|pl|lua"
    r"|r|m|jl|hs|ml|lisp|scm|rkt|pas|vb|f90|asm|sh|bat|ps1|toml|iml|sln)$"
    r"|(^|/)(makefile|cmakelists\.txt|pom\.xml|package\.json|requirements\.txt)$",
    re.IGNORECASE,
)

Named = list[tuple[str, Any]]


def is_program(name: str) -> bool:
    return bool(_PROGRAM.search(name))


def is_readme(name: str) -> bool:
    return PurePosixPath(name.lower()).name.startswith(("readme", "read_me", "license", "licence"))


def detached(error: InputError) -> InputError:
    """A copy to keep. The error's own traceback would keep the whole file in memory."""
    return type(error)(error.text, *error.advice)


def folder_named(source: object) -> Path | None:
    """The folder, if the source names one. A gallery name comes before a folder of that name."""
    if isinstance(source, str) and (not names_file(source) or gallery_tour(source)):
        return None
    return Path(source) if isinstance(source, str | os.PathLike) and os.path.isdir(source) else None


def opened(source: Any, encoding: str | None) -> Any:
    """A file, stdin or text as a Source, or as the TourSet or gallery tour that it stands for."""
    source = load_source(source, encoding)
    return (read_parts(source) or source) if isinstance(source, Source) else source


def holds_several(source: Any) -> bool:
    """Whether what was `opened` is marked like a folder."""
    return isinstance(source, TourSet) or _archive(source) is not None


def folder_files(folder: Path) -> Named:
    """The files in the folder and in its folders, without hidden ones."""
    files = []
    for file in _walk(folder):
        files.append(file)
        if len(files) > MAX_MARKED_FILES:
            raise LimitError(f"{folder} is past the limit of {MAX_MARKED_FILES:,} files")
    return [(file.relative_to(folder).as_posix(), file) for file in sorted(files)]


def _walk(folder: Path) -> Iterator[Path]:
    try:
        entries = [entry for entry in folder.iterdir() if not _is_hidden(entry.name)]
    except OSError:
        yield folder  # It will be listed as unreadable.
        return
    for entry in entries:
        if entry.is_dir() and not entry.is_symlink():
            yield from _walk(entry)
        else:
            yield entry


def _is_hidden(name: str) -> bool:
    return name in _NOT_HANDED_IN or (name.startswith(".") and name not in (".", ".."))


def _archive(source: Any) -> zipfile.ZipFile | None:
    if not (isinstance(source, Source) and isinstance(source.data, bytes) and source.data.startswith(_ZIP)):
        return None
    if source.data.count(_ZIP_ENTRY) > 10 * MAX_MARKED_FILES:  # Even the list of its files would be huge.
        raise LimitError(f"the zip is past the limit of {MAX_MARKED_FILES:,} files")
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    except _ZIP_FAILURES:
        raise InputError("the input is a damaged zip or Office document") from None
    return None if _DOCUMENT_MEMBERS & set(archive.namelist()) else archive


@dataclass(frozen=True)
class _Zipped:
    archive: zipfile.ZipFile
    member: zipfile.ZipInfo

    def unpack(self) -> bytes:
        require_bytes(self.member.file_size)
        if self.member.flag_bits & 1:
            raise InputError("it is locked with a password")
        # With any other method, the library unpacks a block whole, however large it turns out.
        if self.member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is zipped by an unusual method: unpack the zip first")
        try:
            with self.archive.open(self.member) as stream:
                return stream.read(self.member.file_size + 1)
        except _ZIP_FAILURES:
            raise InputError("its place in the zip is damaged") from None


class Unpacker:
    """Opens one file at a time. All zips share one allowance, and none is unpacked to the disk."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._files_left, self._bytes_left = MAX_MARKED_FILES, MAX_UNZIPPED_BYTES

    def contents(self, files: Named, within: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
        """Each name with what to check: None for a program, and the InputError for what does not open."""
        for done, (own_name, file) in enumerate(files):
            if not within:
                report("checking", done / len(files))
            name = within + own_name
            try:
                source = None if is_program(name) else self._open(file)
                if isinstance(source, TourSet):
                    yield from self.contents(self.inside(source), f"{name}, ")
                elif source is not None and holds_several(source):
                    if depth == MAX_ZIP_DEPTH:
                        raise LimitError(f"it is past the limit of {MAX_ZIP_DEPTH} zips inside each other")
                    yield from self.contents(self.inside(source), f"{name}/", depth + 1)
                elif not _is_marks(source):
                    yield name, source
            except InputError as error:
                yield name, detached(error)

    def inside(self, source: Source | TourSet) -> Named:
        """The parts of a shape, or the files in a zip."""
        if isinstance(source, TourSet):
            return [(f"part {number}", tour) for number, tour in enumerate(source, 1)]
        archive = _archive(source)
        assert archive is not None
        members = [
            member
            for member in sorted(archive.infolist(), key=lambda member: member.filename.split("/"))
            if not member.filename.endswith("/") and not any(map(_is_hidden, member.filename.split("/")))
        ]
        size = sum(member.file_size for member in members)
        if {PurePosixPath(member.filename).name for member in members} >= {"certificate.json", "SHA256SUMS"}:
            raise InputError("the zip holds a certificate: unpack it, and give its folder")
        if not members:
            raise InputError("the zip has no files to check")
        if len(members) > self._files_left:
            raise LimitError(f"the zip is past the limit of {MAX_MARKED_FILES:,} files")
        if size > self._bytes_left:
            raise LimitError(f"the zip would unpack past the limit of {MAX_UNZIPPED_BYTES // 2**20} MiB")
        self._files_left -= len(members)
        self._bytes_left -= size
        return [(member.filename, _Zipped(archive, member)) for member in members]

    def _open(self, file: Any) -> Any:
        if isinstance(file, Path) and not file.is_file():
            raise InputError("it is not a plain file")
        return opened(file.unpack() if isinstance(file, _Zipped) else file, self._encoding)


def _is_marks(source: Any) -> bool:
    """Whether it is the table of an earlier run."""
    return isinstance(source, Source) and isinstance(source.data, bytes) and MARKS_HEADER in source.data[:64]


def holds_certificate(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _CERTIFICATE_FILES)


def named_files(names: Iterable[Any]) -> Named:
    """The files that were listed one by one, with those of each folder among them."""
    files: dict[str, Any] = {}
    for given in names:
        name = given if isinstance(given, str) else str(as_path(given))
        if (is_program(name) or is_readme(name)) and not Path(name).exists():
            raise InputError(f"there is no file {quoted(name)}")  # It would otherwise just be set apart.
        if (folder := folder_named(given)) is None:
            files[name] = given
        elif holds_certificate(folder):
            raise InputError(f"{name} holds a certificate, which is checked on its own")
        elif inside := folder_files(folder):
            files |= {str(file): file for _, file in inside}
        else:
            raise InputError(f"{name} is a directory with no files to check")
    return list(files.items())
