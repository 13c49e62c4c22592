"""The classic methods: watch one at work, or compare them."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from knightstour.api.inputs import BoardLike, PieceLike, make_request, several, whole_number
from knightstour.api.output import File, check_destination, make_style
from knightstour.drawing.chart import chart, duration
from knightstour.drawing.layout import numbered_by_default
from knightstour.drawing.pictures import write_animation, write_scene
from knightstour.drawing.replay import replay
from knightstour.drawing.svg import svg_text
from knightstour.formats.destination import whole_file
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, LimitError, NoTour, Undecided, quoted
from knightstour.model.request import Request
from knightstour.model.squares import SquareLike, shape_name
from knightstour.model.tour import Tour
from knightstour.solving.classic.blocks import block_events
from knightstour.solving.classic.events import Event
from knightstour.solving.classic.running import Settings, check_request, classic_events
from knightstour.solving.classic.trials import WORK_UNITS, Score, run_trials

METHODS = {
    "backtracking": "Backtracking",
    "warnsdorff": "Warnsdorff's rule",
    "neural": "The Takefuji-Lee network",
    "blocks": "Divide and conquer",
}
DEFAULT_TRIALS = 20
MAX_TRIALS = 1_000_000
MAX_COMPARED_BOARDS = 200
_COMPARISON_FORMATS = ("txt", "csv", "json", "svg", "png")
_RANGE = re.compile(r"([0-9]{1,9})\.\.([0-9]{1,9})(?::([1-9][0-9]{0,8}))?")


def watch(
    board: BoardLike,
    method: str = "warnsdorff",
    *,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    tie_break: str | None = None,
    attempts: int | None = None,
    merge_loops: bool = False,
) -> Iterator[Event]:
    """The events of the run that `solve` makes with the same arguments, computed as they are read.

    The last is `found`, `impossible` or `undecided`. The time limit includes the reader's own time.

    >>> [event.kind for event in watch("5x5", "backtracking")][-2:]
    ['step', 'found']
    """
    request = make_request(board, piece=piece, topology=topology, closed=closed, start=start, end=end)
    settings = Settings(_method(method), _seed(seed), tie_break, attempts, merge_loops)
    check_request(request, settings.method)
    return _events(request, settings, Clock(time_limit), [])


def save_animation(
    request: Request,
    method: str,
    file: File,
    *,
    seed: int | None = None,
    time_limit: float | None = None,
    tie_break: str | None = None,
    attempts: int | None = None,
    merge_loops: bool = False,
    **style: Any,
) -> Tour:
    """Solve, and save the method at work as a GIF. A failure is saved too, and then raised."""
    if check_destination(file, request.board, **style) != "gif":
        raise InputError(f"an animation is a .gif file, not {file}")
    settings = Settings(_method(method), _seed(seed), tie_break, attempts, merge_loops)
    outcome: list[Tour | NoTour | Undecided] = []
    events = _events(request, settings, Clock(time_limit), outcome)
    frames = replay(request, f"{METHODS[settings.method]} on the {request.board}", events)
    look = make_style(**style)
    if look.numbers is None:  # Decided once, so that all frames have one size.
        look = replace(look, numbers=numbered_by_default(request.board))
    with whole_file(Path(file)) as stream:
        write_animation(frames, look, stream)
    if not isinstance(outcome[0], Tour):
        raise outcome[0]
    return outcome[0]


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
        kind = "impossible" if isinstance(stop, NoTour) else "undecided"
        yield Event(kind, stop.reason.squares, text=stop.reason.text)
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
            rows.append([shape_name(score.shape), score.method, tours, rate, *others])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        line = "  ".join(f"{{:{'<' if place < 2 else '>'}{width}}}" for place, width in enumerate(widths))
        return "\n".join(line.format(*row) for row in rows)

    def save(self, file: File) -> None:
        """The chart as .svg or .png, or the figures as .txt, .csv or .json."""
        format = check_comparison_destination(file)
        with whole_file(Path(file)) as stream:
            if format in ("svg", "png"):
                write_scene(chart(self.methods, self.title), format, None, stream)
            else:
                texts = {"txt": f"{self}\n", "json": json.dumps(self.as_json()) + "\n", "csv": self._csv()}
                stream.write(texts[format].encode())

    def _csv(self) -> str:
        text = io.StringIO()
        counters = sorted({name for score in self.methods for name in score.work})
        rows = [vars(score) | score.work | {"shape": shape_name(score.shape)} for score in self.methods]
        names = [name for name in vars(self.methods[0]) if name != "work"] + counters
        table = csv.DictWriter(text, names, extrasaction="ignore", lineterminator="\n")
        table.writeheader()
        table.writerows(rows)
        return text.getvalue()

    def _repr_svg_(self) -> str:
        return "".join(svg_text(chart(self.methods, self.title)))


def check_comparison_destination(file: File) -> str:
    if Path(file).suffix.lower()[1:] not in _COMPARISON_FORMATS:
        raise InputError(f"cannot write {file}: a comparison's extension is .svg, .png, .txt, .csv or .json")
    return check_destination(file)


def compare(
    *boards: BoardLike,
    methods: Sequence[str] | str | None = None,
    trials: int = DEFAULT_TRIALS,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    tie_break: str | None = None,
    merge_loops: bool = False,
) -> Comparison:
    """Run each method `trials` times on each board. `"6..20"` and `"10..100:10"` are ranges of square boards.

    `time_limit` is for one trial: by default 0.25 s, and 1 s more for each 20,000 squares. With no
    `methods`, those of the classic four that can take the request are run.

    >>> compare("8x8", methods="blocks", trials=3).methods[0].successes
    3
    """
    trials = whole_number(trials, "trials", 1, MAX_TRIALS)
    Clock(time_limit)
    named = [methods] if isinstance(methods, str) else several(methods or (), "methods")
    chosen = list(dict.fromkeys(_method(name, "auto") for name in named)) or list(METHODS)
    options: dict[str, dict[str, Any]] = {
        "warnsdorff": {"tie_break": tie_break},
        "neural": {"merge_loops": merge_loops},
    }
    for method in set(options) - set(chosen):
        Settings(chosen[0], **options[method])  # Refuses an option that none takes.
    settings = [Settings(method, _seed(seed), **options.get(method, {})) for method in chosen]
    requests = [
        make_request(board, piece=piece, topology=topology, closed=closed, start=start)
        for board in _expanded(boards)
    ]
    for request in requests:
        request.board.mask()  # Refuses a board too large to search, before any is run.
    scores = []
    for request in requests:
        for setting in settings:
            try:
                limit = time_limit or 0.25 + request.board.size / 20_000
                scores.append(run_trials(request, setting, trials, limit))
            except InputError:
                if named or setting.method not in ("neural", "blocks"):
                    raise
    kind = f"{'closed ' * requests[0].closed}{requests[0].piece}'s tours"
    return Comparison(tuple(scores), f"The methods on {kind}, {trials:,} trial{'s' * (trials > 1)} each")


def is_size_range(board: object) -> bool:
    return isinstance(board, str) and bool(_RANGE.fullmatch(board))


def _expanded(boards: Sequence[BoardLike]) -> list[BoardLike]:
    expanded: list[BoardLike] = []
    for board in boards:
        if isinstance(board, str) and (match := _RANGE.fullmatch(board)):
            expanded += range(int(match[1]), int(match[2]) + 1, int(match[3] or 1))[: MAX_COMPARED_BOARDS + 1]
        else:
            expanded.append(board)
    if not expanded:
        raise InputError("there is no board to compare on: give one such as 8x8, or a range such as 6..20")
    if len(expanded) > MAX_COMPARED_BOARDS:
        raise LimitError(f"a comparison is limited to {MAX_COMPARED_BOARDS} boards")
    return expanded


def _method(given: str, *others: str) -> str:
    known = [*METHODS, *others]
    if (method := str(given).lower()) not in known:
        raise InputError(f"the method must be one of {', '.join(known)}, not {quoted(given)}")
    return method


def _seed(seed: int | None) -> int | None:
    return None if seed is None else whole_number(seed, "the seed")
