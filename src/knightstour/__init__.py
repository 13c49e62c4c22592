"""The knight's tour: a checked tour, a reason that none exists, or an honest "undecided".

>>> import knightstour as kt
>>> kt.solve("8x8", closed=True, start="a1")[0]
(7, 0)

The names in `__all__` are the public API. Everything in the subpackages may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "1.1.0"

# Names load on first use, so that a command pays only for the modules it needs.
_HOMES = {
    "model.board": ["Board"],
    "model.piece": ["Piece"],
    "model.tour": ["Tour"],
    "model.parts": ["TourSet"],
    "model.reason": ["Reason"],
    "model.errors": ["InputError", "LimitError", "NoTour", "Undecided"],
    "model.clock": ["progress"],
    "api.inputs": ["read_board"],
    "api.graphs": ["graph"],
    "api.solving": ["solve", "locate", "starts", "Place"],
    "api.checking": ["verify"],
    "api.verdict": ["Verdict", "Alternative"],
    "model.faults": ["Fault"],
    "model.measures": ["LineSums"],
    "api.marking": ["Marks", "Mark"],
    "api.certificates": ["CertificateVerdict"],
    "api.output": ["save", "Picture"],
    "api.drawables": ["draw"],
    "api.classic": ["compare", "watch", "Comparison"],
    "solving.classic.events": ["Event"],
    "solving.classic.trials": ["Score"],
    "api.counting": ["count", "series", "estimate", "bounds", "forecast"],
    "api.counts": ["Count", "EstimatedDistribution"],
    "counting.recurrence": ["Recurrence"],
    "counting.estimate": ["Estimate"],
    "counting.engine": ["Forecast"],
    "theory.bounds": ["Bound"],
    "api.listing": ["tours"],
    "api.uncrossed": ["uncrossed", "UncrossedPath"],
    "api.magic": ["magic", "MagicTours"],
    "api.verse": ["write_verse", "read_verse", "Verse", "VerseReadings"],
    "api.puzzles": ["make_puzzles", "grade_puzzle"],
    "special.puzzles.values": ["Puzzle", "Grade", "Deduction"],
    "api.gallery": ["gallery"],
    "special.gallery": ["HistoricTour"],
    "web.server": ["serve"],
}
__all__ = [name for names in _HOMES.values() for name in names]

if TYPE_CHECKING:
    from knightstour.api.certificates import CertificateVerdict as CertificateVerdict
    from knightstour.api.checking import verify as verify
    from knightstour.api.classic import Comparison as Comparison, compare as compare, watch as watch
    from knightstour.api.counting import (
        bounds as bounds,
        count as count,
        estimate as estimate,
        forecast as forecast,
        series as series,
    )
    from knightstour.api.counts import Count as Count, EstimatedDistribution as EstimatedDistribution
    from knightstour.api.drawables import draw as draw
    from knightstour.api.gallery import gallery as gallery
    from knightstour.api.graphs import graph as graph
    from knightstour.api.inputs import read_board as read_board
    from knightstour.api.listing import tours as tours
    from knightstour.api.magic import MagicTours as MagicTours, magic as magic
    from knightstour.api.marking import Mark as Mark, Marks as Marks
    from knightstour.api.output import Picture as Picture, save as save
    from knightstour.api.puzzles import grade_puzzle as grade_puzzle, make_puzzles as make_puzzles
    from knightstour.api.solving import Place as Place, locate as locate, solve as solve, starts as starts
    from knightstour.api.uncrossed import UncrossedPath as UncrossedPath, uncrossed as uncrossed
    from knightstour.api.verdict import Alternative as Alternative, Verdict as Verdict
    from knightstour.api.verse import (
        Verse as Verse,
        VerseReadings as VerseReadings,
        read_verse as read_verse,
        write_verse as write_verse,
    )
    from knightstour.counting.engine import Forecast as Forecast
    from knightstour.counting.estimate import Estimate as Estimate
    from knightstour.counting.recurrence import Recurrence as Recurrence
    from knightstour.model.board import Board as Board
    from knightstour.model.clock import progress as progress
    from knightstour.model.errors import (
        InputError as InputError,
        LimitError as LimitError,
        NoTour as NoTour,
        Undecided as Undecided,
    )
    from knightstour.model.faults import Fault as Fault
    from knightstour.model.measures import LineSums as LineSums
    from knightstour.model.parts import TourSet as TourSet
    from knightstour.model.piece import Piece as Piece
    from knightstour.model.reason import Reason as Reason
    from knightstour.model.tour import Tour as Tour
    from knightstour.solving.classic.events import Event as Event
    from knightstour.solving.classic.trials import Score as Score
    from knightstour.special.gallery import HistoricTour as HistoricTour
    from knightstour.special.puzzles.values import Deduction as Deduction, Grade as Grade, Puzzle as Puzzle
    from knightstour.theory.bounds import Bound as Bound
    from knightstour.web.server import serve as serve
else:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
