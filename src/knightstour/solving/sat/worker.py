"""CaDiCaL in a process of its own, since only that can be stopped at any moment.

Run as a script, with the parent's process number and the most bytes of proof to keep. It reads pickled
(command, argument) pairs. It answers "solve" with a model or None, and "refute" with a proof; or either with
False, if the proof has outgrown its limit.
"""

import os
import pickle
import signal
import sys
from typing import Any

_CONFLICTS_A_SLICE = 20_000
_TEXT_A_BYTE = 2  # The solver keeps its proof in binary, and the text is at least about this much longer.


def serve(parent_id: int, proof_limit: int) -> None:
    import psutil
    from pysat.solvers import Cadical195

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent, solver = psutil.Process(parent_id), Cadical195(with_proof=proof_limit > 0)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        command, argument = pickle.load(sys.stdin.buffer)
        if command == "add":
            solver.append_formula(argument)
        elif command == "prefer":
            solver.set_phases(argument)
        else:
            satisfiable = None
            while satisfiable is None and not _proof_is_past(solver, proof_limit):
                if not parent.is_running() or parent.status() == psutil.STATUS_ZOMBIE:
                    return
                solver.conf_budget(_CONFLICTS_A_SLICE)
                satisfiable = solver.solve_limited()
            answer: Any = False
            if satisfiable is not None:
                model = solver.get_model() if satisfiable else None
                answer = model if command == "solve" else _proof(solver, proof_limit)
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()


def _proof_is_past(solver: Any, limit: int) -> bool:
    return limit > 0 and _TEXT_A_BYTE * os.fstat(solver.prfile.fileno()).st_size > limit


def _proof(solver: Any, limit: int) -> bytes | bool:
    lines = solver.get_proof()
    if lines[-1:] != ["0"]:
        lines.append("0")  # The empty clause, which is left out when the contradiction needs no search.
    text = "\n".join([*lines, ""]).encode()
    return text if len(text) <= limit else False


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))
