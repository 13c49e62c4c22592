"""Which of `count`'s options go together, for the command and the library alike."""

from collections.abc import Callable, Mapping

from knightstour.outcome.errors import InputError

_ONE_MACHINE = {"threads", "memory"}
_MACHINES = {*_ONE_MACHINE, "checkpoint", "scheduler"}
# The options that choose a job, and the others that each takes. The first that is given decides.
_TAKES = {
    "series": {"up_to_symmetry", *_MACHINES},
    "estimate": {"by", "threads", "seed"},
    "plan": _ONE_MACHINE,
    "bounds": set(),
    "recurrence": {"mod", *_ONE_MACHINE},
    "mod": _ONE_MACHINE,
    "by_move": {"up_to_symmetry", *_ONE_MACHINE},
    "by": {"up_to_symmetry", *_ONE_MACHINE},
    "by_start": {"up_to_symmetry", *_MACHINES},
}


def check_together(options: Mapping[str, object], naming: Callable[[str], str]) -> None:
    """Raise InputError if an option that is given does not go with the job. `naming` words its name."""
    given = [name for name, value in options.items() if value is not None and value is not False]
    if "seed" in given and "estimate" not in given:
        raise InputError(f"{naming('seed')} is only for {naming('estimate')}: all else is exact")
    if job := next((name for name in _TAKES if name in given), None):
        for name in given:
            if name != job and name not in _TAKES[job]:
                raise InputError(f"{naming(job)} does not go with {naming(name)}")
