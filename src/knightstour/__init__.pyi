# The public names. Each loads on first use, so that a command pays only for the modules that it needs.
from .api.certificates import CertificateVerdict as CertificateVerdict
from .api.checking import verify as verify
from .api.comparing import Comparison as Comparison, compare as compare
from .api.counting import (
    bounds as bounds,
    count as count,
    estimate as estimate,
    forecast as forecast,
    series as series,
)
from .api.counts import Count as Count, EstimatedDistribution as EstimatedDistribution
from .api.drawables import draw as draw
from .api.gallery import gallery as gallery
from .api.graphs import Neighbours as Neighbours, graph as graph
from .api.inputs import read_board as read_board
from .api.listing import tours as tours
from .api.magic import MagicCount as MagicCount, MagicTours as MagicTours, magic as magic
from .api.marking import Mark as Mark, Marks as Marks
from .api.output import Picture as Picture, save as save
from .api.puzzles import Puzzles as Puzzles, grade_puzzle as grade_puzzle, make_puzzles as make_puzzles
from .api.solving import Place as Place, Starts as Starts, locate as locate, solve as solve, starts as starts
from .api.uncrossed import UncrossedPath as UncrossedPath, uncrossed as uncrossed
from .api.verdict import Alternative as Alternative, Verdict as Verdict
from .api.verse import (
    Verse as Verse,
    VerseReadings as VerseReadings,
    read_verse as read_verse,
    write_verse as write_verse,
)
from .api.watching import MethodRun as MethodRun, watch as watch
from .check.faults import Fault as Fault
from .check.measures import LineSums as LineSums
from .counting.estimates import Estimate as Estimate
from .counting.recurrences import Recurrence as Recurrence
from .history.gallery import HistoricTour as HistoricTour
from .model.board import Board as Board
from .model.parts import TourSet as TourSet
from .model.piece import Piece as Piece
from .model.tour import Tour as Tour
from .outcome.errors import (
    InputError as InputError,
    LimitError as LimitError,
    NoTour as NoTour,
    Undecided as Undecided,
)
from .outcome.reason import Reason as Reason
from .puzzles.values import Deduction as Deduction, Finding as Finding, Grade as Grade, Puzzle as Puzzle
from .runtime.clock import progress as progress
from .solving.classic.events import Event as Event
from .solving.classic.trials import Score as Score
from .sweep.engine import Forecast as Forecast
from .theory.bounds import Bound as Bound
from .web.server import serve as serve

__version__: str
