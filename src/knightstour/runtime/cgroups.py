"""The limits that Linux control groups put on this process, as Docker, Slurm and systemd set them.

Groups nest, and the limit of each group above a process binds it too. Version 1 has a tree of groups for
each resource and version 2 has one for all, with other file names. A machine may use both at once.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_PROCESS = Path("/proc/self")
_LIMIT_FILES = {"memory.max": "anon", "memory.high": "anon", "memory.limit_in_bytes": "total_rss"}


def memory_rooms() -> Iterator[int]:
    """The bytes left under each limit.

    Cached files count as free, as the system drops them at need. It cannot drop shared memory or tmpfs.
    """
    for group in _groups("memory"):
        for limit_file, own in _LIMIT_FILES.items():
            with suppress(OSError, ValueError, KeyError):  # The other version, or no limit.
                limit = int((group / limit_file).read_text())
                usage = dict(line.split() for line in _lines(group / "memory.stat"))
                yield limit - int(usage[own]) - int(usage.get("total_shmem") or usage.get("shmem") or 0)


def cpu_quotas() -> Iterator[float]:
    """Each limit on processor time, in cores."""
    for group in _groups("cpu"):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # The other version, or no limit.
                quota, period = (int(word) for file in files for word in (group / file).read_text().split())
                if quota > 0:
                    yield quota / period


def _groups(resource: str) -> Iterator[Path]:
    """The folder of this process's group, and of each group above it that it can see."""
    memberships = [line.split(":", 2) for line in _lines(_PROCESS / "cgroup")]
    for system, options, top, folder in _mounts():
        for _, resources, group in memberships:
            version_1 = system == "cgroup" and resource in options and resource in resources.split(",")
            if version_1 or (system == "cgroup2" and not resources):
                # A container may be shown only its own part of the tree, under another name.
                path = PurePosixPath(group)
                inside = path.relative_to(top) if path.is_relative_to(top) else PurePosixPath()
                yield from (Path(folder, level) for level in (inside, *inside.parents))


def _mounts() -> Iterator[tuple[str, list[str], str, str]]:
    """For each tree of groups: its file system, its options, its top group, and the folder that shows it."""
    for line in _lines(_PROCESS / "mountinfo"):
        place, _, kind = line.partition(" - ")
        if kind.startswith("cgroup"):
            top, folder = map(_unescaped, place.split()[3:5])
            yield kind.split()[0], kind.split()[-1].split(","), top, folder


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), path)


def _lines(file: Path) -> list[str]:
    try:
        return file.read_text(encoding="utf-8", errors="surrogateescape").splitlines()
    except OSError:
        return []
