"""Why no tour exists."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reason:
    """An explanation: `kind` for programs, `text` for people, and the `squares` that show it."""

    kind: str
    text: str
    squares: tuple[tuple[int, ...], ...] = ()
    weights: tuple[int, ...] = ()  # For the kind `weights`, one for each of the squares.

    def __str__(self) -> str:
        return self.text

    def as_json(self) -> dict[str, Any]:
        fields = {"kind": self.kind, "text": self.text, "squares": self._json_squares()}
        return fields | {"weights": list(self.weights)} if self.weights else fields

    def _json_squares(self) -> list[Any]:
        return [list(square) for square in self.squares]


class GraphReason(Reason):
    """A reason whose `squares` are the nodes of a user's own graph."""

    def _json_squares(self) -> list[Any]:
        return [str(node) for node in self.squares]
