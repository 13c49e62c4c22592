"""The memory and the cores that this process may use."""

import math
import os

from knightstour.outcome.errors import LimitError
from knightstour.runtime import cgroups


def usable_cores() -> int:
    """How many threads are worth running: the cores that this process may use, within any CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, math.ceil(min([cores, *cgroups.cpu_quotas()])))


def available_memory() -> int:
    """Bytes that this process can still take, within the machine, its container and `ulimit -v`."""
    import psutil

    rooms = [psutil.virtual_memory().available, *cgroups.memory_rooms()]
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
