"""The network of Takefuji and Lee (1992): one neuron for each move, which is on if the move is used.

Each neuron is pushed up when its two squares have fewer than four active moves between them, and down
when they have more. Nothing changes once every square has two, and that is a set of loops: a closed tour
only if it is a single loop.
"""

from collections.abc import Generator

import numpy as np

from knightstour.solving.classic.terrain import Failure, Run, Signal, Signals, Terrain

LEAST_PATIENCE = 1_000  # Sweeps before an attempt is given up. A large board gets two for each square.


def neural(terrain: Terrain, run: Run, attempts: int, merge_loops: bool) -> Signals:
    moves = [(a, b) for a in range(terrain.size) for b in terrain.moves[a] if a < b]
    patience = max(LEAST_PATIENCE, 2 * terrain.size)
    for attempt in range(1, attempts + 1):
        run.work["attempts"] += 1
        links = yield from _settle(terrain.size, moves, patience, run)
        if links is None:
            failure = Failure("unsettled", f"the network had not settled after {patience:,} sweeps")
        elif len(loops := _loops(links)) == 1:
            return loops[0]
        elif merge_loops and (tour := _merged(terrain, links, run)):
            run.work["merged_loops"] = len(loops)
            yield "join", (loops, tour)
            return tour
        else:
            failure = Failure("loops", f"the network settled on {len(loops):,} separate loops")
        run.work["unsettled" if links is None else "ended_in_loops"] += 1
        if attempt < attempts:
            yield "restart", str(failure)
    raise failure


def _settle(
    size: int, moves: list[tuple[int, int]], patience: int, run: Run
) -> Generator[Signal, None, list[list[int]] | None]:
    """Run the network from a random start. Returns each square's two neighbours, or None."""
    state = [0] * len(moves)  # U in the paper.
    active = [run.random.random() < 0.5 for _ in moves]  # V in the paper.
    degree = [0] * size
    switched = [move for move, on in zip(moves, active, strict=True) if on]
    for a, b in switched:
        degree[a] += 1
        degree[b] += 1
    yield "sweep", (switched, [])

    for _ in range(patience):
        turned_on, turned_off = [], []
        for neuron, (a, b) in enumerate(moves):
            if push := 4 - degree[a] - degree[b]:
                state[neuron] += push
                if state[neuron] > 3 and not active[neuron]:
                    turned_on.append((a, b))
                elif state[neuron] < 0 and active[neuron]:
                    turned_off.append((a, b))
                else:
                    continue
                active[neuron] = not active[neuron]
                degree[a] += 1 if active[neuron] else -1
                degree[b] += 1 if active[neuron] else -1
        run.work["sweeps"] += 1
        yield "sweep", (turned_on, turned_off)
        if degree.count(2) == size:
            links: list[list[int]] = [[] for _ in range(size)]
            for a, b in (move for move, on in zip(moves, active, strict=True) if on):
                links[a].append(b)
                links[b].append(a)
            return links
    return None


def _loops(links: list[list[int]]) -> list[list[int]]:
    loops, unseen = [], [True] * len(links)
    for square in range(len(links)):
        loop = []
        while unseen[square]:
            loop.append(square)
            unseen[square] = False
            left, right = links[square]
            square = left if unseen[left] else right
        if loop:
            loops.append(loop)
    return loops


def _merged(terrain: Terrain, links: list[list[int]], run: Run) -> list[int]:
    """No part of the network: the solver's own joining of loops. Empty if it fails."""
    from knightstour.solving.cover.merging import merge_cover

    order = merge_cover(terrain.graph, np.array(links, np.int32), run.clock, run.random.getrandbits(31))
    return [] if order is None else [int(square) for square in order]
