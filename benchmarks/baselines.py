"""The usual ways to find a closed tour with a general solver. They share no code with the package.

python -m benchmarks.baselines cadical|cpsat BOARD_FILE
"""

import itertools
import sys
from pathlib import Path

LEAPS = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]


def read_graph(path: str) -> list[list[int]]:
    rows = Path(path).read_text().split()
    squares = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "."]
    number = {square: vertex for vertex, square in enumerate(squares)}
    return [[number[r + a, c + b] for a, b in LEAPS if (r + a, c + b) in number] for r, c in squares]


def loops_of(links: list[set[int]]) -> list[set[int]]:
    unseen, loops = set(range(len(links))), []
    while unseen:
        loop = [unseen.pop()]
        for vertex in loop:
            loop += links[vertex] & unseen
            unseen -= links[vertex]
        loops.append(set(loop))
    return loops


def merge(near: list[list[int]], links: list[set[int]]) -> None:
    """Swap two edges for two wherever that joins two loops, until no such swap is left."""
    members = loops_of(links)
    owner = {vertex: loop for loop in members for vertex in loop}
    merged = True
    while merged:
        merged = False
        for a, b in ((a, b) for a, others in enumerate(near) for b in others if owner[a] is not owner[b]):
            for a2, b2 in itertools.product(links[a], links[b]):
                if b2 in near[a2]:
                    for vertex, old, new in ((a, a2, b), (b, b2, a), (a2, a, b2), (b2, b, a2)):
                        links[vertex] ^= {old, new}
                    small, large = sorted((owner[a], owner[b]), key=len)
                    large |= small
                    owner.update(dict.fromkeys(small, large))
                    merged = True
                    break


def cadical(near: list[list[int]]) -> bool:
    from pysat.solvers import Cadical195

    edges = [(a, b) for a, others in enumerate(near) for b in others if a < b]
    variable = {pair: k for k, edge in enumerate(edges, 1) for pair in (edge, edge[::-1])}
    solver = Cadical195()
    for a, others in enumerate(near):
        mine = [variable[a, b] for b in others]
        solver.append_formula(itertools.combinations(mine, len(mine) - 1))
        solver.append_formula(itertools.combinations([-k for k in mine], 3))
    while solver.solve():
        links: list[set[int]] = [set() for _ in near]
        for a, b in (edges[k - 1] for k in solver.get_model() if k > 0):
            links[a].add(b)
            links[b].add(a)
        merge(near, links)
        if len(loops := loops_of(links)) == 1:
            return True
        for loop in loops:
            solver.add_clause([variable[a, b] for a in loop for b in near[a] if b not in loop])
    return False


def cpsat(near: list[list[int]]) -> bool:
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    model.add_circuit([(a, b, model.new_bool_var("")) for a, others in enumerate(near) for b in others])
    solver.parameters.linearization_level = solver.parameters.cp_model_probing_level = 0
    solver.parameters.cp_model_presolve = False
    return solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE)


if __name__ == "__main__":
    print(
        "found"
        if {"cadical": cadical, "cpsat": cpsat}[sys.argv[1]](read_graph(sys.argv[2]))
        else "impossible"
    )
