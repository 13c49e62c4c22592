"""Checkpoints: a folder from which a count goes on after any interruption.

`knightstour-checkpoint.json` holds a SHA-256 and the record that it covers: the problem,
the totals of the finished sweeps, and the sweep under way with the name and CRC-32 of its layer file. A save
writes a new layer file and then replaces the record, so one whole checkpoint is on disk at every moment.

In version 2 the layer file is a run of records (see records.py) in little-endian words, and the sweep under
way names its mirror, which decides its slots. Version 1 has no mirror, and its own layout (`_blocks_v1`).
"""

import contextlib
import hashlib
import json
import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import filelock
import numpy as np

from knightstour.outcome.errors import InputError, Undecided
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.sweep import tuning
from knightstour.sweep.pages import read_blocks
from knightstour.sweep.plan import SweepPlan
from knightstour.sweep.records import Block, block_of, packed

VERSION = 2
_LEASE_SECONDS = 10
_RECORD = "knightstour-checkpoint.json"
_OUR_SCRATCH = re.compile(r"knightstour-layer-[0-9]+\.bin|knightstour-checkpoint\.new")


class SavedLayer(NamedTuple):
    """The layer before a step, and the loops that were finished by then."""

    step: int
    states: int
    nbytes: int
    blocks: Iterable[Block]
    totals: Counter[int]
    file: Path | None = None  # If it holds just the words of those blocks.


class Checkpoint:
    """`problem` describes the count in words, and `identity` exactly. Call `close` to free the folder."""

    def __init__(self, folder: Path, problem: str, identity: str, clock: Clock) -> None:
        self._folder, self._clock = folder, clock
        self._record: dict[str, Any] = {"problem": problem, "identity": identity, "saves": 0}
        self._record |= {"finished": {}, "under_way": None}
        self._next_save = 0.0
        self._locks = contextlib.ExitStack()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._locks.enter_context(_locked(folder))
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
        self._locks.close()

    def _read_record(self) -> dict[str, Any]:
        try:
            wrapper = json.loads((self._folder / _RECORD).read_bytes())
            version, record, digest = wrapper["version"], wrapper["record"], wrapper["sha256"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise self._damaged(f"{_RECORD} cannot be read") from None
        if version not in (1, VERSION):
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

    def under_way(self, name: str) -> dict[str, Any] | None:
        """The record of that sweep, if it is the one under way. It has to keep its `order` and `mirror`."""
        sweep = self._record["under_way"]
        return sweep if sweep and sweep["name"] == name else None

    def resume(self, name: str, checksum: Callable[[Path], int]) -> SavedLayer | None:
        if (sweep := self.under_way(name)) is None:
            return None
        path = self._folder / sweep["file"]
        report("checking the checkpoint")
        try:
            crc = checksum(path)
        except OSError as error:
            raise self._damaged(f"{path.name}: {error.strerror}") from None
        if crc != sweep["crc32"]:
            raise self._damaged(f"{path.name} fails its checksum")
        nbytes, totals = path.stat().st_size, _decoded(sweep["totals"])
        file = path if _version(self._record) == VERSION else None
        return SavedLayer(sweep["step"], sweep["states"], nbytes, self._blocks(path, nbytes), totals, file)

    def _blocks(self, path: Path, nbytes: int) -> Iterator[Block]:
        with path.open("rb") as stream:
            if _version(self._record) == 1:
                yield from _blocks_v1(stream, self._clock)
            else:
                yield from read_blocks(stream, 0, nbytes, self._clock)

    def is_due(self) -> bool:
        return time.monotonic() >= self._next_save

    def save(
        self,
        name: str,
        plan: SweepPlan,
        step: int,
        states: int,
        totals: Counter[int],
        write: Callable[[Path], int],
    ) -> None:
        """`write` adds the layer to a new file, and returns its checksum."""
        started, saves = time.monotonic(), self._record["saves"] + 1
        file = f"knightstour-layer-{saves}.bin"
        with self._saving():
            report(f"saving a checkpoint of {states:,} states")
            (self._folder / file).write_bytes(b"")
            crc = write(self._folder / file)
            sweep: dict[str, Any] = {"name": name, "order": plan.order, "mirror": plan.mirror}
            sweep |= {"step": step, "states": states, "totals": _encoded(totals), "file": file, "crc32": crc}
            self._commit(self._record | {"saves": saves, "under_way": sweep})
        self._next_save = started + (1 + tuning.WORK_PER_SAVE) * (time.monotonic() - started)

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
            "version": _version(record),
            "sha256": _digest(record),
            "record": record,
        }
        draft = self._folder / "knightstour-checkpoint.new"
        with draft.open("wb") as stream:
            stream.write(json.dumps(wrapper).encode())
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(self._folder / _RECORD)
        self._record = record
        # The rename should be on disk before the old layer goes. Not every file system can say when it is.
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            folder = os.open(self._folder, os.O_RDONLY)
            stack.callback(os.close, folder)
            os.fsync(folder)
        self._tidy()

    def _tidy(self) -> None:
        needed = (self._record["under_way"] or {}).get("file")
        for path in self._folder.iterdir():
            if _OUR_SCRATCH.fullmatch(path.name) and path.name != needed:
                path.unlink()


def _locked(folder: Path) -> contextlib.AbstractContextManager[object]:
    try:
        return filelock.FileLock(folder / "knightstour.lock", fallback_to_soft=False).acquire(timeout=0)
    except filelock.Timeout:
        raise
    except OSError:  # Shared file systems often have no locks. A lease runs out once nobody renews it.
        lease = filelock.SoftFileLease(folder / "knightstour.lease", lease_duration=_LEASE_SECONDS)
        return lease.acquire(timeout=1.2 * _LEASE_SECONDS)


def _version(record: dict[str, Any]) -> int:
    """A checkpoint stays at version 1 for as long as its layer file does."""
    return 1 if record["under_way"] and "mirror" not in record["under_way"] else VERSION


def _blocks_v1(stream: IO[bytes], clock: Clock) -> Iterator[Block]:
    """Each is four int64 (patterns, states, limbs, bytes a limb), then the four arrays of `packed`."""

    def take(dtype: str, items: int) -> Ints:
        return np.frombuffer(stream.read(items * np.dtype(dtype).itemsize), dtype)

    while head := take("<i8", 4).tolist():
        clock.check()
        patterns, states, limbs, width = head
        columns = take("<i8", patterns), take("<i4", patterns), take("<u4", states)
        yield block_of(packed(*columns, take(f"<u{width}", states * limbs).reshape(states, limbs)))


def _digest(record: object) -> str:
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()


def _encoded(totals: Counter[int]) -> dict[str, str]:
    return {str(label): hex(total) for label, total in totals.items()}


def _decoded(totals: dict[str, str]) -> Counter[int]:
    return Counter({int(label): int(total, 16) for label, total in totals.items()})
