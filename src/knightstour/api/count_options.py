"""The options of a count: which go together, and the share of the machine that they give it."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from knightstour.api.inputs import whole_number
from knightstour.api.results import File
from knightstour.outcome.errors import InputError, quoted
from knightstour.runtime.machine import format_bytes, usable_cores
from knightstour.sweep.engine import Resources
from knightstour.sweep.stores import default_memory

MAX_THREADS = 1024  # Also the most workers that a forecast takes.
_LEAST_MEMORY = 230 * 10**6
_SIZE = re.compile(r"\s*([0-9]{1,18}(?:\.[0-9]{1,9})?)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)
_ONE_MACHINE = {"threads", "memory"}
_MACHINES = {*_ONE_MACHINE, "checkpoint", "scheduler"}
# The options that choose a job, and the others that each takes. The first that is given decides.
_TAKES = {
    "series": {"up_to_symmetry", *_MACHINES},
    "estimate": {"by", "threads", "seed"},
    "plan": {*_ONE_MACHINE, "scheduler", "workers", "check"},
    "bounds": set(),
    "recurrence": {"mod", *_ONE_MACHINE},
    "mod": _ONE_MACHINE,
    "by_move": {"up_to_symmetry", *_ONE_MACHINE},
    "by": {"up_to_symmetry", *_ONE_MACHINE},
    "by_start": {"up_to_symmetry", "check", *_MACHINES},
}


def check_together(options: Mapping[str, object], naming: Callable[[str], str]) -> None:
    """Raise InputError if an option that is given does not go with the job. `naming` words its name."""
    given = [name for name, value in options.items() if value is not None and value is not False]
    if "seed" in given and "estimate" not in given:
        raise InputError(f"{naming('seed')} is only for {naming('estimate')}: all else is exact")
    if "workers" in given and "plan" not in given:
        raise InputError(
            f"{naming('workers')} is only for {naming('plan')}: count with {naming('scheduler')}"
        )
    if job := next((name for name in _TAKES if name in given), None):
        for name in given:
            if name not in (job, "time_limit", *_TAKES[job]):
                raise InputError(f"{naming(job)} does not go with {naming(name)}")


def make_resources(
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: File | None = None,
    scheduler: Any = None,
    workers: int | None = None,
) -> Resources:
    if scheduler is not None and (threads, memory, workers) != (None, None, None):
        raise InputError("on a cluster, the workers, their threads and their memory are set in starting Dask")
    if not isinstance(checkpoint, str | os.PathLike | None):
        raise InputError(f"a checkpoint is a folder, not {quoted(checkpoint)}")
    threads = usable_cores() if threads is None else whole_number(threads, "threads", 1, MAX_THREADS)
    if memory is not None and _parse_size(memory) < _LEAST_MEMORY:
        raise InputError(f"counting needs a memory cap of at least {format_bytes(_LEAST_MEMORY)}")
    cap = default_memory() if memory is None else _parse_size(memory)
    if workers is not None:
        return Resources(threads, cap, workers=whole_number(workers, "workers", 1, MAX_THREADS))
    cap = min(cap, default_memory(share=0.95))
    return Resources(threads, cap, None if checkpoint is None else Path(checkpoint), scheduler)


def _parse_size(size: int | str) -> int:
    if not (match := _SIZE.fullmatch(str(size))):
        raise InputError(f"cannot read {quoted(size)} as an amount of memory: write it like 600MB or 2GiB")
    power = "kmgt".index(match[2].lower()) + 1 if match[2] else 0
    return int(float(match[1]) * (1024 if match[3] else 1000) ** power)
