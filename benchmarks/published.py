"""Compute every published count in tests/data/counts.tsv: python -m benchmarks.published [SECONDS]

A row is left out, and listed, if the forecast or the run takes longer than SECONDS (default 120).
"""

import csv
import re
import sys
import time
from collections import Counter
from functools import cache
from pathlib import Path

import knightstour as kt

TABLE = Path(__file__).parent.parent / "tests/data/counts.tsv"


def published_rows() -> list[dict[str, str]]:
    with TABLE.open() as table:
        return list(csv.DictReader(table, delimiter="\t"))


@cache
def _count(
    board: str, piece: str, topology: str, closed: bool, start: str | None, classes: bool, limit: float | None
) -> kt.Count:
    options = {"piece": piece, "topology": topology, "closed": closed, "start": start}
    if (
        limit
        and not board.startswith(("1x", "2x", "3x"))
        and (plan := kt.forecast(board, **options)).seconds > limit
    ):
        raise kt.LimitError(
            f"forecast: {plan.seconds:,.0f} s, {plan.peak_states:.0e} states, "
            f"{plan.disk / 1e9:.0f} GB of disk"
        )
    return kt.count(board, up_to_symmetry=classes, time_limit=limit and 2 * limit, **options)


def computed(row: dict[str, str], limit: float | None = None) -> int:
    start, classes = re.search(r"=(\d+,\d+)", row["convention"]), "classes" in row["kind"]
    result = _count(
        row["board"],
        row["piece"],
        row["topology"],
        "closed" in row["kind"],
        start and start[1],
        classes,
        limit,
    )
    return getattr(result, "classes" if classes else row["convention"].split(";")[0])


def main(limit: float) -> None:
    outcomes: Counter[str] = Counter()
    for row in published_rows():
        started, why = time.perf_counter(), ""
        try:
            outcome = "right" if computed(row, limit) == int(row["value"]) else "WRONG"
        except (kt.LimitError, kt.Undecided) as stop:
            outcome, why = "left out", str(stop)
        outcomes[outcome] += 1
        if outcome != "right" or time.perf_counter() - started > 5:
            print(outcome, *list(row.values())[:4], f"{time.perf_counter() - started:.0f} s", why, flush=True)
    print(dict(outcomes))
    sys.exit(outcomes["WRONG"] > 0)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 120)
