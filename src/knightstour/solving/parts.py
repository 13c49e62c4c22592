"""A tour of each separate part of a shape, such as each letter of a word.

Parts are as the eye sees them: squares that touch, even at a corner, belong together. Two letters are two
parts although a knight could hop from one to the other.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knightstour.check.tours import checked_part
from knightstour.model.board import Board
from knightstour.model.graph import move_graph
from knightstour.model.parts import Crop, PartBoard, TourSet
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour
from knightstour.outcome.reason import Reason
from knightstour.reduce.survey import survey
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.solving.auto import find_tour
from knightstour.solving.best.scoring import Goal
from knightstour.solving.best.search import best_tour, check_best_request
from knightstour.solving.hatching import hatched
from knightstour.solving.trimming import trimmed_tour

_TURNS = {None: 1, "half-turn": 2, "quarter-turn": 4}  # How many of each make a whole turn.
_NO_TIME = 1e-9


def tour_parts(
    request: Request,
    clock: Clock,
    seed: int | None = None,
    *,
    trim: bool = False,
    hatch: bool = False,
    goal: Goal | None = None,
    prove: bool = False,
) -> TourSet:
    """The tours, from the leftmost part. Specks too small to tour are left out; so is what `trim` drops.

    A start, an end or a required move binds the part that it lies in. A symmetry is that of the whole
    drawing: a part that it moves gets the turned tour of its partner.
    """
    _check(request, goal, prove)
    label = part_labels(request.board, clock)
    _check_moves(request.board, label)
    numbers = _parts_with_moves(request, label, clock)
    squares = _squares_by_part(label)
    crops, jobs, copies = [], [], []
    taken: set[int] = set()
    for number in numbers:
        if number in taken:
            continue
        report(f"touring part {len(taken) + 1:,} of {len(numbers):,}", len(taken) / len(numbers))
        partners = _partners(request, label, squares[number][0])
        taken |= partners
        crop = Crop(request.board, squares[number])
        part = _part_request(request, crop.board, crop.corner, len(partners))
        try:
            tour = _first_tour(part, clock, seed, trim)
        except NoTour:
            # Ask again on the whole board, so that the reason names squares as the user does.
            in_place = PartBoard(request.board, squares[number]).replace()
            _first_tour(_part_request(request, in_place, 0 * crop.corner, len(partners)), clock, seed, trim)
            raise
        if tour is not None:
            crops.append(crop)
            jobs.append((part, hatched(part, tour, clock, seed) if hatch else tour))
            copies.append(len(partners))
    if not jobs:
        text = f"Every part of the {request.board} is too small or too thin for a {request.piece}'s tour."
        raise NoTour(Reason("too-small", text), request)
    found = [tour for _, tour in jobs] if goal is None else _improved(jobs, goal, clock, seed, prove)
    tours = []
    for crop, tour, count in zip(crops, found, copies, strict=True):
        placed = crop.outward(tour)
        tours += [placed, *(_turned(request, placed, turns) for turns in range(1, count))]
    tours.sort(key=lambda tour: tour.path().min(axis=0)[::-1].tolist())
    return TourSet(request.board, request.piece, tuple(tours))


def part_labels(board: Board, clock: Clock) -> Ints:
    """A grid with the number of each square's part, and -1 on the holes."""
    touching = move_graph(board.replace(required=(), forbidden=()), Piece.parse("king"), clock)
    label = np.full(board.shape, -1)
    label.flat[touching.cells] = survey(touching)[0]
    return label


def _squares_by_part(label: Ints) -> dict[int, Ints]:
    order = np.argsort(label[label >= 0], kind="stable")
    numbers, firsts = np.unique(label[label >= 0][order], return_index=True)
    return dict(zip(numbers.tolist(), np.split(np.argwhere(label >= 0)[order], firsts[1:]), strict=True))


def _check(request: Request, goal: Goal | None, prove: bool) -> None:
    request.refuse("a tour of each part", "clues", "halves", "graph")
    if goal is not None:
        check_best_request(request, goal, prove)
    if request.symmetry not in _TURNS:
        raise InputError(
            f"separate parts can share a half-turn or a quarter-turn, not {request.symmetry} symmetry"
        )
    if request.symmetry is None:
        return
    board = request.board
    if board.clues or board.required or board.forbidden or len(board.shape) != 2 or board.topology != "flat":
        raise InputError("symmetric parts need a flat board, with no ends and no required or forbidden moves")
    if not np.array_equal(board.mask(), np.rot90(board.mask(), 4 // _TURNS[request.symmetry])):
        text = f"The {board} itself has no {request.symmetry} symmetry, so no drawing of it has."
        raise NoTour(Reason("symmetry", text), request)


def _check_moves(board: Board, label: Ints) -> None:
    for move in board.required:
        if label[move[0]] != label[move[1]]:
            raise InputError(f"the required move {board.move_name(move)} joins two separate parts")


def _parts_with_moves(request: Request, label: Ints, clock: Clock) -> list[int]:
    """A scanned picture may have thousands of stray dots, which need no search."""
    graph = request.graph(clock)
    part = label.flat[graph.cells]
    inside = part[graph.sources] == part[graph.targets]
    named = [
        label[square]
        for square in (*request.board.clues.values(), *(move[0] for move in request.board.required))
    ]
    return list(np.union1d(part[graph.sources[inside]], named).astype(int).tolist())


def _partners(request: Request, label: Ints, square: Ints) -> set[int]:
    """The square's part, and those that the symmetry takes it to."""
    turns = _TURNS[request.symmetry]
    return {int(np.rot90(label, 4 * turn // turns)[tuple(square)]) for turn in range(turns)}


def _part_request(request: Request, box: Board, corner: Ints, copies: int) -> Request:
    """The request with those of its rules that bind the part, which is in a box with this corner."""
    mask = box.mask()

    def holds(squares: Sequence[Square]) -> bool:
        places = np.array(squares) - corner
        return bool(((places >= 0) & (places < box.shape)).all() and mask[tuple(places.T)].all())

    ends = ((1, request.start), (box.size, request.end))
    board = box.replace(
        clues={step: (square - corner).tolist() for step, square in ends if square and holds([square])},
        required=[(move - corner).tolist() for move in request.board.required if holds(move)],
        forbidden=[(move - corner).tolist() for move in request.board.forbidden if holds(move)],
    )
    own_turns = _TURNS[request.symmetry] // copies
    return replace(request, board=board, symmetry=next(name for name in _TURNS if _TURNS[name] == own_turns))


def _first_tour(part: Request, clock: Clock, seed: int | None, trim: bool) -> Tour | None:
    """None if the part may be left out, and has no tour that makes a move."""
    is_named = bool(part.board.clues or part.board.required)
    try:
        tour = (trimmed_tour if trim else find_tour)(part, clock, seed)
    except NoTour:
        if is_named or not (trim or _is_speck(part)):
            raise
        return None
    return tour if is_named or len(tour) > 1 else None


def _is_speck(part: Request) -> bool:
    """Whether the part is at most two leaps across: 4x4 for the knight."""
    reach = int(np.abs(part.piece.vectors(len(part.board.shape))).max())
    return bool(np.ptp(part.board.squares(), axis=0).max() < 2 * reach)


def _improved(
    jobs: list[tuple[Request, Tour]], goal: Goal, clock: Clock, seed: int | None, prove: bool
) -> list[Tour]:
    """Each part has a share of the time by its size. After Ctrl-C, the rest keep their first tours."""
    tours: list[Tour] = []
    interrupted = False
    squares_left = sum(len(first) for _, first in jobs)
    for part, first in jobs:
        seconds = (clock.limit - clock.elapsed) * len(first) / squares_left
        if interrupted:
            seconds = 0
        share = Clock(None if math.isinf(seconds) else max(seconds, _NO_TIME))
        tours.append(best_tour(part, goal, share, seed, prove=prove, first=first))
        interrupted |= "interrupted" in tours[-1].work
        squares_left -= len(first)
    return tours


def _turned(request: Request, tour: Tour, turns: int) -> Tour:
    """The tour of the part that the symmetry, done so many times, takes this one to."""
    quarters = 4 * turns // _TURNS[request.symmetry]
    squares = np.array([*tour, *tour.dropped])
    columns = request.board.shape[1]
    if quarters >= 2:
        squares = np.array(request.board.shape) - 1 - squares
    if quarters % 2:
        squares = np.column_stack([columns - 1 - squares[:, 1], squares[:, 0]])
    copy = checked_part(request.board, request.piece, request.closed, squares[: len(tour)], tour.method)
    copy.score, copy.optimal = tour.score, tour.optimal
    copy.dropped = tuple(sorted(map(tuple, squares[len(tour) :].tolist())))
    return copy
