"""Limits on boards and pieces, and the memory that this process may use."""

from pathlib import Path

from knightstour.model.errors import LimitError

MAX_SQUARES = 2 * 10**18  # Step numbers stay inside 64 bits.
MAX_SIDES = 12
MAX_LEAP = 10**6
MAX_DIRECTIONS = 20_000
MAX_GRAPH_SQUARES = 4_200_000
MAX_GRAPH_MOVES = 120_000_000
MAX_JSON_PATH = 10**6
MAX_WITNESS_SQUARES = 10**6

_CGROUP_FILES = [
    ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.stat", "anon"),
    ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/memory/memory.stat", "total_rss"),
]


def available_memory() -> int:
    """Bytes that this process can still take, within the machine, its container and `ulimit -v`."""
    import psutil

    rooms = [psutil.virtual_memory().available]
    for limit_file, usage_file, field in _CGROUP_FILES:
        try:
            usage = dict(line.split() for line in Path(usage_file).read_text().splitlines())
            rooms.append(int(Path(limit_file).read_text()) - int(usage[field]))
        except (OSError, ValueError, KeyError):
            continue  # Not in that kind of container, or it sets no limit.
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        address_space = process.rlimit(psutil.RLIMIT_AS)[0]
        if address_space != psutil.RLIM_INFINITY:
            rooms.append(address_space - process.memory_info().vms)
    return max(0, int(min(rooms)))


def require_memory(size: int, purpose: str) -> None:
    """Refuse, before allocating, what would get the process killed."""
    if size > 2**26 and size > (room := available_memory()):
        raise LimitError(f"{purpose} needs {format_bytes(size)} of memory, and {format_bytes(room)} is free")


def format_bytes(size: float) -> str:
    for unit in ("B", "kB", "MB", "GB", "TB", "PB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:.3g} EB"
