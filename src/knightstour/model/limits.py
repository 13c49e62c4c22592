"""Limits on boards and pieces, and the memory and cores that this process may use."""

import math
import os

from knightstour.model import cgroups
from knightstour.model.errors import LimitError

MAX_SQUARES = 9 * 10**18  # The size fits 64 bits,
MAX_TOURED_SQUARES = 2 * 10**18  # and so does the arithmetic on a tour's step numbers.
MAX_SIDES = 12
MAX_LEAP = 10**6
MAX_DIRECTIONS = 20_000
MAX_GRAPH_SQUARES = 4_200_000
MAX_GRAPH_MOVES = 120_000_000
MAX_JSON_PATH = 10**6
MAX_WITNESS_SQUARES = 10**6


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
