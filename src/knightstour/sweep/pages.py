"""Layers of states in pages of one size: in memory while there is room, and in a spill file beyond that.

A page that has been read is used again at once, in memory and on disk alike. So a stage needs hardly more
room than the larger of its two layers, and each byte that spills is written once and read once.
"""

import errno
import io
import os
import shutil
import tempfile
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from knightstour.outcome.errors import Undecided
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.sweep import tuning
from knightstour.sweep.records import Block, Sorting, block_of

Page = Ints | int  # The words themselves, or their place in the spill file.


class BucketSource(NamedTuple):
    """Whole records, which can be read once. `take` fills an array with the next of their words."""

    words: int
    take: Callable[[Ints], Ints]

    def blocks(self) -> Iterator[Block]:
        """A few at a time."""
        left, rest = self.words, np.empty(0, np.int64)
        while left:
            more = min(left, tuning.READ_WORDS * (1 + len(rest) // tuning.READ_WORDS))
            words = np.concatenate([rest, self.take(np.empty(more, np.int64))])
            yield (block := block_of(words))
            left, rest = left - more, words[len(block.words) :]


def spill_folder(wanted: Path | None) -> Path:
    """That folder or the temporary one. If they lie in memory, the first of the usual others on a disk."""
    others = tempfile.gettempdir(), "/var/tmp", os.path.expanduser("~"), "."
    folders = [Path(folder) for folder in (wanted, *others) if folder and os.access(folder, os.W_OK)]
    return next(filter(_is_on_disk, folders), folders[0])


def _is_on_disk(folder: Path) -> bool:
    systems = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    inside = folder.resolve()
    system = next((systems[above] for above in (inside, *inside.parents) if above in systems), "")
    return system not in ("tmpfs", "ramfs", "devtmpfs")


def spill_room(folder: Path) -> int:
    return shutil.disk_usage(folder).free if _is_on_disk(folder) else 0


def append_words(path: Path, pages: Iterable[Ints], crc: int, clock: Clock) -> int:
    """Add records to a file for good, in little-endian words. Takes and returns the file's CRC-32."""
    with path.open("ab") as stream:
        for words in pages:
            clock.check()
            data = words.astype("<i8", copy=False).data
            crc = zlib.crc32(data, crc)
            stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    return crc


def checksum(path: Path, clock: Clock) -> int:
    crc = 0
    with path.open("rb") as stream:
        while data := stream.read(8 * tuning.READ_WORDS):
            clock.check()
            crc = zlib.crc32(data, crc)
    return crc


def read_blocks(file: io.BufferedIOBase, begins: int, ends: int, clock: Clock) -> Iterator[Block]:
    """The records that lie between those bytes of a file, in little-endian words."""
    size = 8 * tuning.READ_WORDS
    while begins < ends:
        clock.check()
        file.seek(begins)
        words = np.empty(min(size, ends - begins) // 8, "<i8")
        file.readinto(words.data)
        block = block_of(words)
        if not len(block.starts):  # One record is longer than that.
            assert size < ends - begins, "the last record is cut short"
            size *= 2
        begins += block.words.nbytes
        yield block


class SpillFile:
    """It has no name, so it vanishes however the process ends."""

    def __init__(self, page_bytes: int, folder: Path) -> None:
        self.size = 0
        self._page_bytes, self._folder = page_bytes, folder
        self._file: io.FileIO | None = None
        self.free: list[int] = []
        self._lock = threading.Lock()

    def write(self, page: Ints) -> int:
        try:
            with self._lock:
                if self._file is None:
                    if not _is_on_disk(self._folder):
                        raise OSError(errno.ENOMEM, "it lies in memory too")
                    self._file = tempfile.TemporaryFile(buffering=0, dir=self._folder)  # noqa: SIM115
                    self._advise(0, 0, "POSIX_FADV_RANDOM")  # The next page on disk is another bucket's.
                place = self.free.pop() if self.free else self._grow()
                self._file.seek(place)
                if self._file.write(page.data) != self._page_bytes:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError as error:
            text = f"memory is full, and states cannot go to {self._folder}: {error.strerror}"
            raise Undecided(text, "memory") from None
        return place

    def _grow(self) -> int:
        if shutil.disk_usage(self._folder).free < tuning.DISK_RESERVE:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        self.size += self._page_bytes
        return self.size - self._page_bytes

    def will_read(self, place: int) -> None:
        self._advise(place, self._page_bytes, "POSIX_FADV_WILLNEED")

    def _advise(self, place: int, length: int, advice: str) -> None:
        if self._file and hasattr(os, "posix_fadvise"):
            os.posix_fadvise(self._file.fileno(), place, length, getattr(os, advice))

    def read(self, place: int, into: Ints) -> None:
        assert self._file
        try:
            with self._lock:
                self._file.seek(place)
                if self._file.readinto(into.data) != self._page_bytes:
                    raise OSError(errno.EIO, os.strerror(errno.EIO))
        except OSError as error:
            raise Undecided(
                f"states cannot be read back from {self._folder}: {error.strerror}", "disk"
            ) from None

    def close(self) -> None:
        if self._file:
            self._file.close()


class Pages:
    """The pages of one sweep. They may take `room` bytes, unless `is_full` says that memory is short."""

    def __init__(self, words: int, room: int, folder: Path, is_full: Callable[[], bool]) -> None:
        self.words, self._room = words, room
        self.file = SpillFile(8 * words, folder)
        self._ask_if_full, self._was_full = is_full, False
        self._words_since_asking = tuning.WORDS_BETWEEN_ASKING
        self._free: list[Ints] = []
        self.lock = threading.Lock()  # For adding to any layer.

    def _is_full(self) -> bool:
        self._words_since_asking += self.words
        if self._words_since_asking >= tuning.WORDS_BETWEEN_ASKING:
            self._was_full, self._words_since_asking = self._ask_if_full(), 0
        return self._was_full or self._room <= 0

    def new(self) -> Ints:
        if not self._free:
            pages = 1 if self._is_full() else tuning.PAGES_AT_ONCE
            self._free += list(np.empty((pages, self.words), np.int64))
            self._room -= 8 * pages * self.words
        return self._free.pop()

    def put_away(self, page: Ints, spare_words: int) -> Page:
        """Where a page that is filled will stay. It goes to disk rather than leave fewer words spare."""
        if len(self._free) * self.words > spare_words or not self._is_full():
            return page
        place = self.file.write(page)
        self._free.append(page)
        return place

    def release(self, page: Page) -> None:
        if isinstance(page, int):
            self.file.free.append(page)
        else:
            self._free.append(page)

    def close(self) -> None:
        self._free.clear()
        self.file.close()


class Buckets:
    """A layer as the schedule sees it, wherever its states lie."""

    def __init__(self, sorting: Sorting) -> None:
        self.sorting, buckets = sorting, sorting.groups * sorting.buckets
        self.groups: list[list[int]] = np.arange(buckets).reshape(sorting.groups, -1).tolist()
        self.lengths = [0] * buckets  # In words.
        self.spare_words = 0  # The memory that it should leave to other layers.

    def words_in(self, buckets: Iterable[int]) -> int:
        return sum(self.lengths[bucket] for bucket in buckets)


class Layer(Buckets):
    """For each bucket, its records one after another, cut into pages. The last page is still being filled."""

    def __init__(self, sorting: Sorting, pages: Pages) -> None:
        super().__init__(sorting)
        self._buckets: list[list[Page]] = [[] for _ in self.lengths]
        self._pages = pages

    def extend(self, parts: Iterable[tuple[int, Ints]]) -> None:
        for bucket, words in parts:
            self._add(bucket, words)

    def _add(self, bucket: int, words: Ints) -> None:
        pages, size = self._buckets[bucket], self._pages.words
        with self._pages.lock:
            while len(words):
                used = self.lengths[bucket] % size
                if used == 0:
                    pages.append(self._pages.new())
                last, part = pages[-1], words[: size - used]
                assert not isinstance(last, int)
                last[used : used + len(part)] = part
                self.lengths[bucket] += len(part)
                words = words[len(part) :]
                if used + len(part) == size:  # The next layer will open about as many pages as this one.
                    pages[-1] = self._pages.put_away(last, self.spare_words + size * len(self.lengths))

    def source(self, bucket: int) -> BucketSource:
        return BucketSource(self.lengths[bucket], partial(self.take, bucket))

    def take(self, bucket: int, words: Ints) -> Ints:
        """Fill the array from the bucket, which frees those pages. It must end where a page does."""
        size, held = self._pages.words, self._buckets[bucket]
        pages = [held[number] for number in range(-(-len(words) // size))]
        del held[: len(pages)]
        for page in pages:
            if isinstance(page, int):
                self._pages.file.will_read(page)
        for number, page in enumerate(pages):
            self._read(page, words[number * size : (number + 1) * size])
            self._pages.release(page)
        return words

    def words(self) -> Iterator[Ints]:
        """All the records, a page at a time. Each lasts until the next is asked for."""
        size = self._pages.words
        copy = np.empty(size, np.int64)
        for pages, length in zip(self._buckets, self.lengths, strict=True):
            for number, page in enumerate(pages):
                yield self._read(page, copy[: length - number * size])

    def _read(self, page: Page, into: Ints) -> Ints:
        if isinstance(page, int):
            self._pages.file.read(page, into)
        else:
            into[:] = page[: len(into)]
        return into
