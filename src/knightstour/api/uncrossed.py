"""The longest path that never crosses itself."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Unpack

from knightstour.api.inputs import BoardLike, checked_seed, make_request
from knightstour.api.keywords import TourKeywords, takes
from knightstour.api.results import Drawn
from knightstour.drawing.figure import Figure
from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.model.squares import MoveLike
from knightstour.outcome.words import counted
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock


@dataclass(frozen=True, eq=False, repr=False)
class UncrossedPath(Drawn):
    """A checked path that neither crosses nor touches itself.

    `optimal` is true only when it is proved that none is longer. Otherwise `note` says what ended the search.
    """

    board: Board
    piece: Piece
    closed: bool
    optimal: bool
    note: str
    _path: Ints
    interrupted: bool = False

    @property
    def moves(self) -> int:
        """The number of moves, counting the one that closes a closed path."""
        return len(self._path) - (not self.closed)

    def path(self) -> Ints:
        """The squares in order, one a row and each once. Empty if no closed path was found."""
        return self._path.copy()

    def grid(self) -> Ints:
        """The step numbers, from 1, with 0 on holes and on the squares left out."""
        return self.figure().grid()

    def as_json(self) -> dict[str, Any]:
        """The fields that `uncrossed --json` prints."""
        return {
            "status": "found",
            "shape": list(self.board.shape),
            "piece": self.piece.name,
            "closed": self.closed,
            "moves": self.moves,
            "optimal": self.optimal,
            "note": self.note,
            "path": self._path.tolist(),
        }

    def figure(self) -> Figure:
        title = f"Uncrossed {self._kind()}"
        closed = self.closed and self.moves > 0
        return Figure(self.board, self.piece, self.path(), closed, title=title, caption=self._verdict())

    def _kind(self) -> str:
        path = f"{self.piece}'s path on the {self.board}"
        return f"closed {path}" if self.closed else path

    def _verdict(self) -> str:
        if self.closed and self.optimal and not self.moves:
            return "0 moves, proved: there is no such path"
        proof = "proved the longest" if self.optimal else "the longest found, not proved"
        return f"{counted(self.moves, 'move')}, {proof}"

    def __str__(self) -> str:
        return f"uncrossed {self._kind()}: {self._verdict()}"


@takes(TourKeywords)
def uncrossed(
    board: BoardLike,
    *,
    forbid: Iterable[MoveLike] = (),
    seed: int | str | None = None,
    time_limit: float | None = None,
    **rules: Unpack[TourKeywords],
) -> UncrossedPath:
    """The longest path, or closed path, whose moves neither cross nor touch.

    The search ends at a proof. Failing that, it uses all of `time_limit`, or with none a fixed amount of
    work, and returns the best path found with `optimal` false. Ctrl-C gives that too, marked `interrupted`.

    >>> found = uncrossed("6x6")
    >>> found.moves, found.optimal
    (17, True)
    """
    from knightstour.uncrossed_paths.search import INTERRUPTED, longest_uncrossed

    request = make_request(board, forbid=forbid, **rules)
    clock, seed = Clock(time_limit), checked_seed(seed) or 0
    path, note = longest_uncrossed(request, clock, seed)
    interrupted = note == INTERRUPTED.text
    return UncrossedPath(request.board, request.piece, request.closed, not note, note, path, interrupted)
