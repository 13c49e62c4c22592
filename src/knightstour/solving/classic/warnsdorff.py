"""Warnsdorff's rule (1823): always move to the square with the fewest onward moves, and never back up.

Each square's count of onward moves is kept up to date, so a step costs the same on any board.
"""

from collections.abc import Generator, Sequence

from knightstour.solving.classic.terrain import Failure, Run, Signal, Signals, Terrain
from knightstour.solving.classic.tie_breaks import TieBreak, own_choice


def warnsdorff(terrain: Terrain, run: Run, tie_break: TieBreak, attempts: int) -> Signals:
    for attempt in range(1, attempts + 1):
        run.work["attempts"] += 1
        # The same choices would end the same way, so a retry leaves the last ties to chance.
        yield from _walk(terrain, run, tie_break, by_chance=tie_break == "random" or attempt > 1)
        if terrain.is_tour(run.path):
            return run.path
        if attempt < attempts:
            yield "restart", str(_failure(terrain, run.path))
    raise _failure(terrain, run.path)


def _walk(terrain: Terrain, run: Run, tie_break: TieBreak, by_chance: bool) -> Generator[Signal, None, None]:
    path = run.path = []
    moves, visited = terrain.moves, [False] * terrain.size
    onward = list(map(len, moves))

    def pohl(square: int) -> int:
        """The rule again, one move deeper."""
        return sum(onward[goal] for goal in moves[square] if not visited[goal])

    def centre(square: int) -> int:
        """The farthest from the centre comes first."""
        return -terrain.remoteness[square]

    second_rule = {"pohl": pohl, "centre": centre}.get(tie_break) if isinstance(tie_break, str) else None
    own_rule = own_choice(tie_break, terrain, path) if callable(tie_break) else None
    square = terrain.starts[0] if run.start is None else run.start
    while True:
        path.append(square)
        visited[square] = True
        for origin in terrain.arrivals[square]:
            onward[origin] -= 1
        run.work["steps"] += 1
        yield "step", square

        choices: Sequence[int] = [goal for goal in moves[square] if not visited[goal]]
        if terrain.clues:
            choices = terrain.allowed(len(path) + 1, choices)
        if not choices:
            return
        degrees = [onward[goal] for goal in choices]
        yield "candidates", (choices, degrees)

        fewest = min(degrees)
        if degrees.count(fewest) == 1:
            square = choices[degrees.index(fewest)]
            continue
        tied = [goal for goal in choices if onward[goal] == fewest]
        if own_rule:
            tied = [own_rule(tied)]
        elif second_rule:
            least = min(map(second_rule, tied))
            tied = [goal for goal in tied if second_rule(goal) == least]
        square = run.random.choice(tied) if by_chance else tied[0]


def _failure(terrain: Terrain, path: list[int]) -> Failure:
    last = terrain.name(path[-1])
    if len(path) == terrain.size:
        return Failure("not-closed", f"Warnsdorff's rule ended on {last}, which is no move from its start")
    progress = f"{len(path):,} of {terrain.size:,} squares"
    return Failure("dead-end", f"Warnsdorff's rule met a dead end on {last}, after {progress}")
