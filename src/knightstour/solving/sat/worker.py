"""CaDiCaL in a process of its own, since only that can be stopped at any moment.

Run as a script. It reads pickled (command, argument) pairs and answers each "solve" with a model or None.
"""

import os
import pickle
import signal
import sys

_CONFLICTS_A_SLICE = 20_000


def serve() -> None:
    from pysat.solvers import Cadical195

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent, solver = os.getppid(), Cadical195()
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        command, argument = pickle.load(sys.stdin.buffer)
        if command == "add":
            solver.append_formula(argument)
        elif command == "prefer":
            solver.set_phases(argument)
        else:
            satisfiable = None
            while satisfiable is None and os.getppid() == parent:
                solver.conf_budget(_CONFLICTS_A_SLICE)
                satisfiable = solver.solve_limited()
            pickle.dump(solver.get_model() if satisfiable else None, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
