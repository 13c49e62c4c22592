"""The frames of an animation: a path as it grows, or a method's events."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from knightstour.drawing.figure import Figure
from knightstour.model.request import Request
from knightstour.model.squares import Move, Square
from knightstour.outcome.words import sentence
from knightstour.solving.classic.events import Event

MAX_FRAMES = 150
_JOIN = -1  # The group of links that is drawn in red.
_HELD_FRAMES = 6


def growth(figure: Figure) -> list[Figure]:
    """The path as it is drawn, a step or a few to a frame."""
    if figure.parts:  # They all grow at once.
        stops = _stops(max(len(path) for path, _ in figure.parts))
        stages = (
            [(path[:stop], closed and stop >= len(path)) for path, closed in figure.parts] for stop in stops
        )
        return [*(replace(figure, parts=parts) for parts in stages), figure]
    if figure.path is None or len(figure.path) < 2:
        return [figure]
    path, steps = figure.path, figure.step_numbers()
    growing = replace(figure, closed=False, growing=len(path))
    return [*(replace(growing, path=path[:stop], steps=steps[:stop]) for stop in _stops(len(path))), figure]


def _stops(length: int) -> range:
    return range(1, length, math.ceil(length / MAX_FRAMES))


def replay(request: Request, title: str, events: Iterable[Event]) -> list[Figure]:
    """At most about MAX_FRAMES figures, evenly spread over a stream whose length is not known."""
    board = _Replayed(request, title)
    frames: list[Figure] = []
    stride, moments = 1, 0
    for event in events:
        # Candidates share the frame of their step.
        if event.kind != "candidates" and board.last.kind != "restart":
            if moments % stride == 0:
                frames.append(board.figure())
            moments += 1
            if len(frames) > MAX_FRAMES:
                frames, stride = frames[::2], 2 * stride
        failed = event.kind == "restart" or (event.kind == "join" and not board.blocks)
        if failed and stride <= _HELD_FRAMES:  # Dwell on what went wrong, unless time is racing.
            frames += [board.figure(event.text if event.kind == "restart" else "")] * (_HELD_FRAMES // stride)
        board.apply(event)
    return [*frames, board.figure()]


class _Replayed:
    """The board as the events so far have left it."""

    def __init__(self, request: Request, title: str) -> None:
        self.request = request
        self.title = title
        self.path: list[Square] = []
        self.links: dict[Move, int] = {}
        self.blocks: list[tuple[int, int, int, int]] = []
        self.counts: Counter[str] = Counter()
        self.last = Event("restart")

    def apply(self, event: Event) -> None:
        self.last = event
        self.counts[event.kind] += 1
        group = {"block": len(self.blocks), "join": _JOIN}.get(event.kind, 0)
        for move in event.removed:
            del self.links[min(move), max(move)]
        self.links |= {(min(move), max(move)): group for move in event.added}
        if event.kind == "step":
            self.path.append(event.squares[0])
        elif event.kind == "back-up":
            self.path.pop()
        elif event.kind == "block":
            (top, left), (bottom, right) = event.squares
            self.blocks.append((top, left, bottom - top + 1, right - left + 1))
        elif event.kind == "restart":
            self.path, self.links = [], {}
            del self.counts["sweep"]
        elif event.kind == "found" and not self.blocks:
            self.path, self.links = list(event.squares), {}

    def figure(self, remark: str = "") -> Figure:
        board, last = self.request.board, self.last
        found = last.kind == "found"
        candidates = last.squares if last.kind == "candidates" else ()
        unvisited: set[Square] = set()
        if last.kind == "undecided" and 2 * len(self.path) > board.size:
            unvisited = set(map(tuple, board.squares().tolist())) - set(self.path)
        return Figure(
            board,
            self.request.piece,
            np.array(self.path) if self.path else None,
            closed=found and (self.request.closed or self.counts["sweep"] > 0),
            marked=last.squares if last.kind == "impossible" else sorted(unvisited),
            chosen=candidates,
            labels=dict(zip(candidates, map(str, last.degrees), strict=True)),
            links=np.array(list(self.links)),
            link_groups=np.array(self._groups()),
            blocks=tuple(self.blocks),
            growing=None if found else board.size,
            title=self.title,
            caption=self._caption(remark),
        )

    def _groups(self) -> list[int]:
        """Once the network is still, each of its loops gets a colour."""
        settled = not self.blocks and self.last.kind != "join" and len(self.links) == self.request.board.size
        if not settled or set(Counter(itertools.chain(*self.links)).values()) != {2}:
            return list(self.links.values())
        import networkx

        loops = networkx.connected_components(networkx.Graph(list(self.links)))
        loop_of = {square: number for number, loop in enumerate(loops) for square in loop}
        return [loop_of[one] for one, _ in self.links]

    def _caption(self, remark: str) -> str:
        counts = self.counts
        if self.last.kind in ("impossible", "undecided"):
            return self.last.text.partition(". ")[0].removesuffix(".") + "."
        if remark := remark or self.last.text:
            return f"{sentence(remark)}."
        if self.blocks:
            words = f"Blocks: {counts['block']:,}. Joins (red): {counts['join']:,}."
        elif counts["join"]:
            words = "The network's loops were merged."
        elif counts["sweep"]:
            words = f"Sweep {counts['sweep'] - 1:,}: {len(self.links or self.path):,} moves are on."
        else:
            words = f"Step {len(self.path):,} of {self.request.board.size:,}."
            if counts["back-up"]:
                words += f" Back-ups: {counts['back-up']:,}."
        if counts["restart"]:
            words = f"Attempt {counts['restart'] + 1:,}. {words}"
        return f"{words} A tour." if self.last.kind == "found" else words
