"""Backtracking: try a move, go on, and when stuck take the last move back. Nothing is pruned.

It is complete, so when it runs out of choices no tour exists. It is also exponential: one poor move
near the start is only taken back after everything beneath it has been tried.
"""

from collections.abc import Iterator, Sequence

from knightstour.outcome.errors import NoTour
from knightstour.outcome.reason import Reason
from knightstour.solving.classic.terrain import Run, Signals, Terrain


def backtracking(terrain: Terrain, run: Run, shuffle: bool) -> Signals:
    path, visited = run.path, [False] * terrain.size
    run.work.update(nodes=0, backups=0)

    def in_order(squares: Sequence[int]) -> Iterator[int]:
        return iter(run.random.sample(squares, len(squares)) if shuffle else squares)

    # The stack stands in for recursion: for each step, the choices that are not yet tried.
    untried = [in_order(terrain.starts)]
    while untried:
        square = next(untried[-1], None)
        if square is not None:
            path.append(square)
            visited[square] = True
            run.work["nodes"] += 1
            yield "step", square
            if terrain.is_tour(path):
                return path
            free = [goal for goal in terrain.moves[square] if not visited[goal]]
            untried.append(in_order(terrain.allowed(len(path) + 1, free)))
        else:
            untried.pop()
            if path:
                square = path.pop()
                visited[square] = False
                run.work["backups"] += 1
                yield "back-up", square

    text = f"Backtracking tried every path ({run.work['nodes']:,} nodes) and found no {terrain.request}."
    raise NoTour(Reason("exhaustive", text), terrain.request)
