"""What the classic methods say while they work."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from knightstour.model.squares import Move, Square


@dataclass(frozen=True)
class Event:
    """One thing that a method did. Which fields are filled depends on `kind`:

    step        `squares[0]` is added to the path
    back-up     `squares[0]` is taken off the path
    candidates  `squares` are the choices, and `degrees` their onward moves
    sweep       the network switched the moves in `added` on, and those in `removed` off
    block       `squares` are a block's top left and bottom right, and `added` the moves of its own tour
    join        the moves in `removed` gave way to those in `added`
    restart     the board is cleared for another attempt, and `text` says why
    found       the last event: `squares` are the checked tour
    impossible  the last event: `text` is the reason, and `squares` its witness
    undecided   the last event: `text` says why the method stopped
    """

    kind: str
    squares: tuple[Square, ...] = ()
    degrees: tuple[int, ...] = ()
    added: tuple[Move, ...] = ()
    removed: tuple[Move, ...] = ()
    text: str = ""

    def as_json(self) -> dict[str, Any]:
        """`kind`, and those of the other fields that are not empty."""
        return {name: _as_lists(value) for name, value in vars(self).items() if value}


def _as_lists(value: Any) -> Any:
    return [_as_lists(item) for item in value] if isinstance(value, tuple) else value
