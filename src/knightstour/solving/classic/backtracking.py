"""Backtracking: try a move, go on, and when stuck take the last move back. Nothing is pruned.

It is complete, so when it runs out of choices no tour exists. It is also exponential: one poor move
near the start is only taken back after everything beneath it has been tried.
"""

from collections.abc import Iterator, Sequence

from knightstour.outcome.errors import NoTour
from knightstour.outcome.reason import Reason
from knightstour.solving.classic.puzzle import Puzzle, Run, Signals


def backtracking(puzzle: Puzzle, run: Run, shuffle: bool) -> Signals:
    path, visited = run.path, [False] * puzzle.size
    run.work.update(nodes=0, backups=0)

    def in_order(squares: Sequence[int]) -> Iterator[int]:
        return iter(run.random.sample(squares, len(squares)) if shuffle else squares)

    # The stack stands in for recursion: for each step, the choices that are not yet tried.
    untried = [in_order(puzzle.starts)]
    while untried:
        square = next(untried[-1], None)
        if square is not None:
            path.append(square)
            visited[square] = True
            run.work["nodes"] += 1
            yield "step", square
            if puzzle.is_tour(path):
                return path
            free = [goal for goal in puzzle.moves[square] if not visited[goal]]
            untried.append(in_order(puzzle.allowed(len(path) + 1, free)))
        else:
            untried.pop()
            if path:
                square = path.pop()
                visited[square] = False
                run.work["backups"] += 1
                yield "back-up", square

    text = f"Backtracking tried every path ({run.work['nodes']:,} nodes) and found no {puzzle.request}."
    raise NoTour(Reason("exhaustive", text), puzzle.request)
