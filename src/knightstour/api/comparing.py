"""The classic methods side by side."""

from __future__ import annotations

import csv
import io
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any, Unpack

from knightstour.api.board_lists import expanded_boards
from knightstour.api.inputs import BoardLike, checked_seed, make_request, several, whole_number
from knightstour.api.keywords import TourKeywords, takes
from knightstour.api.outcomes import gathered
from knightstour.api.results import Document, aligned
from knightstour.api.solving import METHODS, MethodName
from knightstour.api.watching import TITLES
from knightstour.drawing.charts import chart, duration
from knightstour.drawing.pictures import STILL_FORMATS, write_scene
from knightstour.drawing.svg import svg_text
from knightstour.model.squares import SquareLike, shape_name
from knightstour.outcome.errors import InputError, one_of
from knightstour.outcome.words import counted
from knightstour.runtime.clock import Clock
from knightstour.solving.classic.running import Settings
from knightstour.solving.classic.tie_breaks import TieBreak, check_tie_break, tie_break_name
from knightstour.solving.classic.trials import WORK_UNITS, Score, run_trials

MAX_TRIALS = 1_000_000
_HEADINGS = ("board", "method", "tours", "rate", "impossible", "timed out", "work a trial", "time a trial")


@dataclass(frozen=True)
class Comparison(Document):
    """`methods` has a score for each board and method. It prints as a table, and draws as a chart."""

    methods: tuple[Score, ...]
    title: str
    formats = ("svg", "png", "pdf", "txt", "csv", "json")

    def as_json(self) -> dict[str, Any]:
        return {"methods": [score.as_json() for score in self.methods]}

    def __str__(self) -> str:
        lines = list(aligned([_HEADINGS, *map(_row, self.methods)], left=2))
        lines += [f"On {shape_name(score.shape)}, {score.error}." for score in self.methods if score.error]
        if any(score.starts > 1 for score in self.methods):
            lines.append("Warnsdorff's rule began on a different square in each trial, while they lasted.")
        return "\n".join(lines)

    def _write(self, format: str, stream: IO[bytes]) -> None:
        if format in STILL_FORMATS:
            write_scene(chart(self.methods, self.title), format, None, stream)
        else:
            texts = {"txt": f"{self}\n", "json": json.dumps(self.as_json()) + "\n", "csv": self._csv()}
            stream.write(texts[format].encode())

    def _csv(self) -> str:
        text = io.StringIO()
        counters = sorted({name for score in self.methods for name in score.work})
        rows = [vars(score) | score.work | {"shape": shape_name(score.shape)} for score in self.methods]
        names = list(vars(self.methods[0]))
        names[names.index("work") : names.index("work") + 1] = counters
        table = csv.DictWriter(text, names, extrasaction="ignore", lineterminator="\n")
        table.writeheader()
        table.writerows(rows)
        return text.getvalue()

    def _repr_svg_(self) -> str:
        return "".join(svg_text(chart(self.methods, self.title)))


def _row(score: Score) -> list[str]:
    unit = WORK_UNITS.get(score.method)
    work = f"{score.work.get(unit, 0) / score.trials:,.0f} {unit}" if unit else "-"
    successes = [f"{score.successes}/{score.trials}", f"{score.successes / score.trials:.0%}"]
    failures = [str(score.impossible), str(score.timeouts)]
    time = duration(score.seconds / score.trials)
    return [shape_name(score.shape), score.label, *successes, *failures, work, time]


@takes(TourKeywords)
def compare(
    *boards: BoardLike | Iterable[BoardLike],
    methods: Sequence[MethodName] | MethodName | None = None,
    trials: int = 20,
    start: SquareLike | None = None,
    seed: int | str | None = None,
    time_limit: float | None = None,
    tie_break: TieBreak | Sequence[TieBreak] | None = None,
    merge_loops: bool = False,
    **rules: Unpack[TourKeywords],
) -> Comparison:
    """Run each method `trials` times on each board. `"6..20"` and `"10..100:10"` are ranges of square boards.

    A list holds boards, so `[8, 10]` is two of them, and the tuple `(8, 10)` is one.
    `time_limit` is for one trial: by default 0.25 s, and 1 s more for each 20,000 squares. With no
    `methods`, those of the classic four that can take the request are run. Each `tie_break`, a name or a
    function as for `watch`, gets a row. Any but "random" would make the same run every time, so with no
    `start` the trials of all of them then begin on different squares. A function that fails loses that
    trial, and its row's `error` says why. After Ctrl-C, the interrupt's `finished` is the table so far.

    >>> compare("8x8", methods="blocks", trials=3).methods[0].successes
    3
    """
    requests = [make_request(board, start=start, **rules) for board in expanded_boards(boards)]
    trials = whole_number(trials, "trials", 1, MAX_TRIALS)
    Clock(time_limit)
    given = [methods] if isinstance(methods, str) else several(methods or (), "methods")
    named = [one_of(str(method).lower(), "method", METHODS) for method in given]
    tie_breaks = _named_tie_breaks(tie_break)
    entrants = _entrants(named or list(TITLES), checked_seed(seed), tie_breaks, merge_loops)
    vary_start = any(rule != "random" for rule in tie_breaks.values())
    for request in requests:
        request.board.mask()  # Refuses a board too large to search, before any is run.

    def scores() -> Iterator[Score]:
        for request, (settings, name) in itertools.product(requests, entrants):
            limit = time_limit or 0.25 + request.board.size / 20_000
            try:
                score = run_trials(request, settings, trials, limit, vary_start and name is not None)
                yield replace(score, tie_break=name)
            except InputError:
                if named or settings.method not in ("neural", "blocks"):
                    raise

    kind = f"{'closed ' if requests[0].closed else ''}{requests[0].piece.tour_name}s"
    title = f"The methods on {kind}, {counted(trials, 'trial')} each"
    return gathered(scores(), lambda finished: Comparison(tuple(finished), title))


def _named_tie_breaks(given: TieBreak | Sequence[TieBreak] | None) -> dict[str, TieBreak]:
    rules: Any = given if isinstance(given, list | tuple) else [] if given is None else [given]
    named: dict[str, TieBreak] = {}
    for place, rule in enumerate(rules, 1):
        check_tie_break(rule)
        name = tie_break_name(rule)
        named[name if named.get(name, rule) == rule else f"{name} {place}"] = rule
    return named


def _entrants(
    methods: list[str], seed: int | None, tie_breaks: dict[str, TieBreak], merge_loops: bool
) -> list[tuple[Settings, str | None]]:
    """The settings for each row of the table, with the name of its tie-break if one was asked for."""
    # Settings refuses an option that none of the methods takes.
    for rule in () if "warnsdorff" in methods else tie_breaks.values():
        Settings(methods[0], tie_break=rule)
    if "neural" not in methods:
        Settings(methods[0], merge_loops=merge_loops)
    entrants: list[tuple[Settings, str | None]] = []
    for method in dict.fromkeys(methods):
        if method == "warnsdorff" and tie_breaks:
            entrants += [(Settings(method, seed, rule), name) for name, rule in tie_breaks.items()]
        else:
            entrants.append((Settings(method, seed, merge_loops=merge_loops and method == "neural"), None))
    return entrants
