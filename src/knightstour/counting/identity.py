"""An engine for one request, and the text by which a checkpoint knows that request."""

import hashlib

import numpy as np

from knightstour.model.network import Network
from knightstour.model.request import Request
from knightstour.runtime.clock import Clock
from knightstour.sweep.engine import Engine, Resources


def engine_for(request: Request, resources: Resources, clock: Clock, variant: str = "") -> Engine:
    """`variant` tells apart jobs that sweep differently for one request, such as a series."""
    problem = f"a {request} ({variant})" if variant else f"a {request}"
    return Engine(resources, clock, problem, _identity(request, "halves" if request.halves else variant))


def _identity(request: Request, variant: str) -> str:
    """Checkpoints store this hash, so the text behind it is a part of their format."""
    board, piece = request.board, request.piece
    holes = None if board.holes is None else np.flatnonzero(board.holes).tolist()
    facts: list[object] = [board.shape, board.topology, holes, dict(board.clues)]
    facts += [piece.leaps, piece.rides, piece.forward_only, request.closed, variant]
    if board.required or board.forbidden or request.symmetry:
        facts += [board.required, board.forbidden, request.symmetry]
    if isinstance(board, Network):
        facts.append(board.arcs.tolist())
    return hashlib.sha256(repr(tuple(facts)).encode()).hexdigest()
