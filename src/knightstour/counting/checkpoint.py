"""Checkpoints: a folder from which a count goes on after any interruption.

Format version 1. `knightstour-checkpoint.json` holds a SHA-256 and the record that it covers: the problem,
the totals of the finished sweeps, and the sweep under way with the name and CRC-32 of its layer file. That
file is a run of blocks (see states.py). A save writes a new layer file and then replaces the record, so one
whole checkpoint is on disk at every moment.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import time
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

import filelock

from knightstour.counting.states import Block, read_block, write_block
from knightstour.model.clock import Clock, report
from knightstour.model.errors import InputError, Undecided

VERSION = 1
_RECORD = "knightstour-checkpoint.json"
_OUR_SCRATCH = re.compile(r"knightstour-layer-[0-9]+\.bin|knightstour-checkpoint\.new")
_WORK_PER_SAVE = 4  # Saving takes at most about a fifth of the time.


@dataclass(frozen=True)
class Saved:
    step: int
    states: int
    totals: Counter[int]
    blocks: Iterable[Block]


class _Summed:
    """A stream that keeps the CRC-32 of what is written to it."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.crc = 0

    def write(self, data: bytes) -> None:
        self.crc = zlib.crc32(data, self.crc)
        self._stream.write(data)


class Checkpoint:
    """`problem` describes the count in words, and `identity` exactly. Call `close` to free the folder."""

    def __init__(self, folder: Path, problem: str, identity: str, clock: Clock) -> None:
        self._folder, self._clock = folder, clock
        self._record: dict[str, Any] = {"problem": problem, "identity": identity, "saves": 0}
        self._record |= {"finished": {}, "under_way": None}
        self._next_save = 0.0
        self._lock = filelock.FileLock(folder / "knightstour.lock", timeout=0)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            if (folder / _RECORD).exists():
                self._record = self._read_record()
            self._commit(self._record)
        except filelock.Timeout:
            raise InputError(f"the checkpoint folder {folder} is in use by another run") from None
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise InputError(f"cannot keep a checkpoint in {folder}: {error.strerror}") from None
            raise

    def close(self) -> None:
        self._lock.release()

    def _read_record(self) -> dict[str, Any]:
        try:
            wrapper = json.loads((self._folder / _RECORD).read_bytes())
            version, record, digest = wrapper["version"], wrapper["record"], wrapper["sha256"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise self._damaged(f"{_RECORD} cannot be read") from None
        if version != VERSION:
            raise InputError(
                f"the checkpoint in {self._folder} has format version {version}: upgrade knightstour"
            )
        if digest != _digest(record):
            raise self._damaged(f"{_RECORD} fails its checksum")
        if record["identity"] != self._record["identity"]:
            raise InputError(
                f"the checkpoint in {self._folder} belongs to another problem: {record['problem']}"
            )
        return cast(dict[str, Any], record)

    def _damaged(self, cause: str) -> InputError:
        return InputError(
            f"the checkpoint in {self._folder} is damaged: {cause}. Use an empty folder to start again"
        )

    def finished(self, name: str) -> Counter[int] | None:
        totals = self._record["finished"].get(name)
        return None if totals is None else _decoded(totals)

    def order(self, name: str) -> list[int] | None:
        """The order of the squares in the sweep under way, which a resumed sweep has to keep."""
        sweep = self._record["under_way"]
        return sweep["order"] if sweep and sweep["name"] == name else None

    def resume(self, name: str) -> Saved | None:
        if self.order(name) is None:
            return None
        sweep = self._record["under_way"]
        path, crc = self._folder / sweep["file"], 0
        report("checking the checkpoint")
        try:
            with path.open("rb") as stream:
                while data := stream.read(1 << 22):
                    self._clock.check()
                    crc = zlib.crc32(data, crc)
        except OSError as error:
            raise self._damaged(f"{path.name}: {error.strerror}") from None
        if crc != sweep["crc32"]:
            raise self._damaged(f"{path.name} fails its checksum")
        return Saved(sweep["step"], sweep["states"], _decoded(sweep["totals"]), self._blocks(path))

    def _blocks(self, path: Path) -> Iterator[Block]:
        with path.open("rb") as stream:
            while stream.peek(1):
                self._clock.check()
                yield read_block(stream)

    def is_due(self) -> bool:
        return time.monotonic() >= self._next_save

    def save(
        self, name: str, order: list[int], step: int, totals: Counter[int], blocks: Iterable[Block]
    ) -> None:
        started, saves, states = time.monotonic(), self._record["saves"] + 1, 0
        file = f"knightstour-layer-{saves}.bin"
        with self._saving(), (self._folder / file).open("wb") as stream:
            summed = _Summed(stream)
            for block in blocks:
                self._clock.check()
                report(f"saving a checkpoint: {states:,} states")
                write_block(block, cast(IO[bytes], summed))
                states += block.states
            _sync(stream)
            sweep = {"name": name, "order": order, "step": step, "states": states, "totals": _encoded(totals)}
            self._commit(
                self._record | {"saves": saves, "under_way": sweep | {"file": file, "crc32": summed.crc}}
            )
        self._next_save = started + (1 + _WORK_PER_SAVE) * (time.monotonic() - started)

    def finish(self, name: str, totals: Counter[int]) -> None:
        finished = self._record["finished"] | {name: _encoded(totals)}
        with self._saving():
            self._commit(self._record | {"finished": finished, "under_way": None})

    @contextlib.contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            text = f"cannot save a checkpoint in {self._folder}: {error.strerror}. The last good one is kept"
            raise Undecided(text, "disk") from None
        finally:
            self._tidy()

    def _commit(self, record: dict[str, Any]) -> None:
        wrapper = {
            "format": "knightstour-checkpoint",
            "version": VERSION,
            "sha256": _digest(record),
            "record": record,
        }
        draft = self._folder / "knightstour-checkpoint.new"
        with draft.open("wb") as stream:
            stream.write(json.dumps(wrapper).encode())
            _sync(stream)
        draft.replace(self._folder / _RECORD)
        self._record = record
        if os.name == "posix":  # The rename must be on disk before the old layer goes.
            folder = os.open(self._folder, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)
        self._tidy()

    def _tidy(self) -> None:
        needed = (self._record["under_way"] or {}).get("file")
        for path in self._folder.iterdir():
            if _OUR_SCRATCH.fullmatch(path.name) and path.name != needed:
                path.unlink()


def _sync(stream: IO[bytes]) -> None:
    stream.flush()
    os.fsync(stream.fileno())


def _digest(record: object) -> str:
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()


def _encoded(totals: Counter[int]) -> dict[str, str]:
    return {str(label): hex(total) for label, total in totals.items()}


def _decoded(totals: dict[str, str]) -> Counter[int]:
    return Counter({int(label): int(total, 16) for label, total in totals.items()})
