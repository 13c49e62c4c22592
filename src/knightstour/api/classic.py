"""The classic methods: watch one at work, or compare them."""

from __future__ import annotations

import csv
import io
import itertools
import json
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any, Unpack

from knightstour.api import solving
from knightstour.api.inputs import (
    DEFAULT_PIECE,
    BoardKeywords,
    BoardLike,
    PieceLike,
    make_request,
    several,
    whole_number,
)
from knightstour.api.outcomes import failure
from knightstour.api.output import File, check_destination, make_style
from knightstour.check.rules import SymmetryName
from knightstour.drawing.animation import replay
from knightstour.drawing.charts import chart, duration
from knightstour.drawing.figure import Figure
from knightstour.drawing.layout import numbered_by_default
from knightstour.drawing.pictures import write_animation, write_scene
from knightstour.drawing.svg import svg_text
from knightstour.model.board import TopologyName, parse_shape
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike, SquareLike, shape_name
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, NoTour, Undecided, one_of
from knightstour.outcome.words import counted
from knightstour.runtime.clock import Clock
from knightstour.solving.classic.blocks import block_events
from knightstour.solving.classic.events import Event
from knightstour.solving.classic.running import Settings, check_request, classic_events
from knightstour.solving.classic.tie_breaks import TieBreak, check_tie_break, tie_break_name
from knightstour.solving.classic.trials import WORK_UNITS, Score, run_trials
from knightstour.write.destination import whole_file

# Of `solving.METHODS`, those that can be watched.
TITLES = {
    "backtracking": "Backtracking",
    "warnsdorff": "Warnsdorff's rule",
    "neural": "The Takefuji-Lee network",
    "blocks": "Divide and conquer",
}
DEFAULT_TRIALS = 20
MAX_TRIALS = 1_000_000
MAX_COMPARED_BOARDS = 200
_COMPARISON_FORMATS = ("txt", "csv", "json", "svg", "png", "pdf")
_FILE_NAME = re.compile(r"\w\.[A-Za-z]{3,5}$")
_RANGE = re.compile(r"([0-9]{1,9})\.\.([0-9]{1,9})(?::([1-9][0-9]{0,8}))?")


def watch(
    board: BoardLike,
    method: solving.MethodName = "warnsdorff",
    *,
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    path: str | Sequence[SquareLike] = (),
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    symmetry: SymmetryName | None = None,
    halves: bool = False,
    seed: int | None = None,
    time_limit: float | None = None,
    tie_break: TieBreak | None = None,
    attempts: int | None = None,
    merge_loops: bool = False,
    **on_board: Unpack[BoardKeywords],
) -> Iterator[Event]:
    """The events of the run that `solve` makes with the same arguments, computed as they are read.

    The last is `found`, `impossible` or `undecided`. The time limit includes the reader's own time.
    `tie_break` is a name, or a function that is given the tied squares (and the path, if it takes two
    arguments) and returns one of them. A rule that the method cannot keep is refused, as by `solve`.

    >>> [event.kind for event in watch("5x5", "backtracking")][-2:]
    ['step', 'found']
    """
    request = make_request(
        board, piece=piece, topology=topology, closed=closed, start=start, end=end, path=path,
        require=require, forbid=forbid, symmetry=symmetry, halves=halves, **on_board,
    )  # fmt: skip
    settings = Settings(_watchable(method), _seed(seed), tie_break, attempts, merge_loops)
    check_request(request, settings.method)
    return _events(request, settings, Clock(time_limit), [])


@dataclass(frozen=True)
class Animation:
    """A method at work, and how its run ended."""

    frames: Sequence[Figure]
    outcome: Tour | NoTour | Undecided

    def save(self, file: File, **style: Any) -> None:
        last = self.frames[-1]
        if check_destination(file, last.board, **style) != "gif":
            raise InputError(f"an animation is a .gif file, not {file}")
        look = make_style(**style)
        if look.numbers is None and last.path is not None:  # Decided once, so that all frames have one size.
            look = replace(look, numbers=numbered_by_default(last.board))
        with whole_file(Path(file)) as stream:
            write_animation(self.frames, look, stream)


def animate(request: Request, search: solving.Search) -> Animation:
    """Solve by a method that can be watched. A failure is recorded too, and not raised."""
    tuning = search.tie_break, search.attempts, search.merge_loops
    settings = Settings(_watchable(search.method), _seed(search.seed), *tuning)
    check_request(request, settings.method)
    outcome: list[Tour | NoTour | Undecided] = []
    events = _events(request, settings, Clock(search.time_limit), outcome)
    frames = replay(request, f"{TITLES[settings.method]} on the {request.board}", events)
    return Animation(frames, outcome[0])


def _events(
    request: Request, settings: Settings, clock: Clock, outcome: list[Tour | NoTour | Undecided]
) -> Generator[Event, None, None]:
    try:
        if settings.method == "blocks":
            tour = yield from block_events(request, settings.seed, clock)
        else:
            tour = yield from classic_events(request, settings, clock)
    except (NoTour, Undecided) as stop:
        outcome.append(stop)
        yield Event(failure(stop).status, stop.reason.squares, text=stop.reason.text)
    else:
        outcome.append(tour)
        yield Event("found", tuple(tour))


@dataclass(frozen=True)
class Comparison:
    """`methods` has a score for each board and method. It prints as a table, and draws as a chart."""

    methods: tuple[Score, ...]
    title: str

    def as_json(self) -> dict[str, Any]:
        return {"methods": [score.as_json() for score in self.methods]}

    def __str__(self) -> str:
        rows = [
            ["board", "method", "tours", "rate", "impossible", "timed out", "work a trial", "time a trial"]
        ]
        for score in self.methods:
            unit = WORK_UNITS.get(score.method)
            work = f"{score.work.get(unit, 0) / score.trials:,.0f} {unit}" if unit else "-"
            tours, rate = f"{score.successes}/{score.trials}", f"{score.successes / score.trials:.0%}"
            others = [
                str(score.impossible),
                str(score.timeouts),
                work,
                duration(score.seconds / score.trials),
            ]
            rows.append([shape_name(score.shape), score.label, tours, rate, *others])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        line = "  ".join(f"{{:{'<' if place < 2 else '>'}{width}}}" for place, width in enumerate(widths))
        lines = [line.format(*row) for row in rows]
        lines += [f"On {shape_name(score.shape)}, {score.error}." for score in self.methods if score.error]
        if any(score.starts > 1 for score in self.methods):
            lines.append("Warnsdorff's rule began on a different square in each trial, while they lasted.")
        return "\n".join(lines)

    def save(self, file: File) -> None:
        """The chart as .svg, .png or .pdf, or the figures as .txt, .csv or .json."""
        format = check_comparison_destination(file)
        with whole_file(Path(file)) as stream:
            if format in ("svg", "png", "pdf"):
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


def check_comparison_destination(file: File) -> str:
    if Path(file).suffix.lower()[1:] not in _COMPARISON_FORMATS:
        raise InputError(
            f"cannot write {file}: a comparison's extension is .svg, .png, .pdf, .txt, .csv or .json"
        )
    return check_destination(file)


def compare(
    *boards: BoardLike | Iterable[BoardLike],
    methods: Sequence[solving.MethodName] | solving.MethodName | None = None,
    trials: int = DEFAULT_TRIALS,
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    tie_break: TieBreak | Sequence[TieBreak] | None = None,
    merge_loops: bool = False,
    **on_board: Unpack[BoardKeywords],
) -> Comparison:
    """Run each method `trials` times on each board. `"6..20"` and `"10..100:10"` are ranges of square boards.

    A list holds boards, so `[8, 10]` is two of them, and the tuple `(8, 10)` is one.
    `time_limit` is for one trial: by default 0.25 s, and 1 s more for each 20,000 squares. With no
    `methods`, those of the classic four that can take the request are run. Each `tie_break`, a name or a
    function as for `watch`, gets a row. Any but "random" would make the same run every time, so with no
    `start` the trials of all of them then begin on different squares. A function that fails loses that
    trial, and its row's `error` says why.

    >>> compare("8x8", methods="blocks", trials=3).methods[0].successes
    3
    """
    requests = [
        make_request(board, piece=piece, topology=topology, closed=closed, start=start, **on_board)
        for board in expanded_boards(boards)
    ]
    scores = scores_of(requests, methods, trials, seed, time_limit, tie_break, merge_loops)
    return comparison_of(requests[0], scores)


def comparison_of(request: Request, scores: Iterable[Score]) -> Comparison:
    methods = tuple(scores)
    kind = f"{'closed ' if request.closed else ''}{request.piece.tour_name}s"
    return Comparison(methods, f"The methods on {kind}, {counted(methods[0].trials, 'trial')} each")


def scores_of(
    requests: Sequence[Request],
    methods: Sequence[str] | str | None,
    trials: int,
    seed: int | None,
    time_limit: float | None,
    tie_break: Any,
    merge_loops: bool,
) -> Iterator[Score]:
    """The rows of a comparison, each as soon as it is finished."""
    trials = whole_number(trials, "trials", 1, MAX_TRIALS)
    Clock(time_limit)
    named = [methods] if isinstance(methods, str) else several(methods or (), "methods")
    tie_breaks = _named_tie_breaks(tie_break)
    entrants = _entrants(list(map(_method, named)) or list(TITLES), _seed(seed), tie_breaks, merge_loops)
    vary_start = any(rule != "random" for rule in tie_breaks.values())
    for request in requests:
        request.board.mask()  # Refuses a board too large to search, before any is run.
    for request in requests:
        limit = time_limit or 0.25 + request.board.size / 20_000
        for settings, name in entrants:
            try:
                score = run_trials(request, settings, trials, limit, vary_start and name is not None)
                yield replace(score, tie_break=name)
            except InputError:
                if named or settings.method not in ("neural", "blocks"):
                    raise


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


def _lists_boards(given: object) -> bool:
    """Whether a list holds boards, rather than the sides or the rows of one."""
    if isinstance(given, range | Iterator) and not hasattr(given, "read"):
        return True
    if not isinstance(given, list | tuple):
        return getattr(given, "ndim", None) == 1  # Sizes, as from `numpy.arange`.
    if all(isinstance(item, Integral) for item in given):
        return isinstance(given, list) or not given  # [5, 6] is two boards, and (5, 6) is the 5x6 board.
    return all(map(_is_whole_board, given))


def _is_whole_board(item: object) -> bool:
    if isinstance(item, str):
        is_row_of_digits = item.isdigit() and len(item) > 2 and set(item) <= {"0", "1"} and item != "100"
        is_size = parse_shape(item) is not None and not is_row_of_digits
        return is_size or "\n" in item or bool(_RANGE.fullmatch(item) or _FILE_NAME.search(item))
    if isinstance(item, list | tuple):  # A shape. A row of a mask has a 0 or a 1.
        return all(isinstance(side, int) and side > 1 for side in item)
    return getattr(item, "ndim", None) != 1


def expanded_boards(given: Sequence[Any]) -> list[BoardLike]:
    expanded: list[BoardLike] = []
    lists = (item if _lists_boards(item) else [item] for item in given)
    for board in itertools.islice(itertools.chain.from_iterable(lists), MAX_COMPARED_BOARDS + 1):
        if isinstance(board, str) and (match := _RANGE.fullmatch(board)):
            expanded += range(int(match[1]), int(match[2]) + 1, int(match[3] or 1))[: MAX_COMPARED_BOARDS + 1]
        else:
            expanded.append(board)
    if not expanded:
        raise InputError("there is no board to compare on: give one such as 8x8, or a range such as 6..20")
    if len(expanded) > MAX_COMPARED_BOARDS:
        raise LimitError(f"a comparison is limited to {MAX_COMPARED_BOARDS} boards")
    return expanded


def _method(given: str) -> str:
    return one_of(str(given).lower(), "method", solving.METHODS)


def _watchable(given: str) -> str:
    if (method := _method(given)) not in TITLES:
        raise InputError(f"the method {method} has no steps to show: choose from {', '.join(TITLES)}")
    return method


def _seed(seed: int | None) -> int | None:
    return None if seed is None else whole_number(seed, "the seed")
