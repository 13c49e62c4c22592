"""From the keywords that share out the machine to an engine's resources."""

import os
import re
from pathlib import Path
from typing import Any

from knightstour.api.inputs import whole_number
from knightstour.outcome.errors import InputError, quoted
from knightstour.runtime.machine import usable_cores
from knightstour.sweep.engine import Resources
from knightstour.sweep.store import default_memory

MAX_THREADS = 1024
_SIZE = re.compile(r"\s*([0-9]{1,18}(?:\.[0-9]{1,9})?)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)
Folder = str | os.PathLike[str]


def make_resources(
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: Folder | None = None,
    scheduler: Any = None,
) -> Resources:
    if scheduler is not None and (threads, memory) != (None, None):
        raise InputError("on a cluster, set threads and memory when starting the Dask workers")
    if not isinstance(checkpoint, str | os.PathLike | None):
        raise InputError(f"a checkpoint is a folder, not {quoted(checkpoint)}")
    threads = usable_cores() if threads is None else whole_number(threads, "threads", 1, MAX_THREADS)
    cap = default_memory() if memory is None else min(_parse_size(memory), default_memory(share=0.95))
    return Resources(threads, cap, None if checkpoint is None else Path(checkpoint), scheduler)


def _parse_size(size: int | str) -> int:
    if not (match := _SIZE.fullmatch(str(size))):
        raise InputError(f"cannot read {quoted(size)} as an amount of memory: write it like 600MB or 2GiB")
    power = "kmgt".index(match[2].lower()) + 1 if match[2] else 0
    return int(float(match[1]) * (1024 if match[3] else 1000) ** power)
