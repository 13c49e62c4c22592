"""Why no tour exists."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reason:
    """An explanation: `kind` for programs, `text` for people, and the `squares` that show it."""

    kind: str
    text: str
    squares: tuple[tuple[int, ...], ...] = ()

    def __str__(self) -> str:
        return self.text

    def as_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "text": self.text, "squares": [list(square) for square in self.squares]}
