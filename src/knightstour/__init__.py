"""The knight's tour: a checked tour, a reason that none exists, or an honest "undecided".

>>> import knightstour as kt
>>> kt.solve("8x8", closed=True, start="a1")[0]
(7, 0)

The names in `__all__` are the public API. Everything in the subpackages may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "1.0.0"

# Names load on first use, so that a command pays only for the modules it needs.
_HOMES = {
    "model.board": ["Board"],
    "model.piece": ["Piece"],
    "model.tour": ["Tour"],
    "model.reason": ["Reason"],
    "model.errors": ["InputError", "LimitError", "NoTour", "Undecided"],
    "model.clock": ["progress"],
    "api.inputs": ["read_board"],
    "api.solving": ["solve", "locate", "starts"],
    "api.checking": ["verify", "Verdict"],
    "api.output": ["draw", "save"],
    "api.classic": ["compare", "watch"],
    "api.counting": ["count", "series", "estimate", "bounds", "forecast", "tours", "Count"],
    "api.uncrossed": ["uncrossed"],
    "api.magic": ["magic"],
    "api.verse": ["write_verse", "read_verse"],
    "api.gallery": ["gallery"],
    "web.server": ["serve"],
}
__all__ = [name for names in _HOMES.values() for name in names]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
