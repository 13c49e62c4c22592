"""The jobs of Play: the legal moves, and whether a game can still be won."""

from bisect import bisect_left

from knightstour.api.solving import solve
from knightstour.model.clock import Clock
from knightstour.model.errors import NoTour
from knightstour.model.graph import move_graph
from knightstour.model.tour import Tour
from knightstour.web.fields import Fields
from knightstour.web.limits import MAX_SEARCH_SECONDS
from knightstour.web.views import Json, cells, layout


def board_job(fields: Fields) -> Json:
    """The layout, and on request the cells that are a move from each cell."""
    request = fields.request()
    described = layout(request.board, request.piece)
    if fields.flag("moves"):
        graph = move_graph(request.board, request.piece)
        described["moves"] = [[] if at < 0 else graph.cells[graph[at]].tolist() for at in graph.number.flat]
    return {"status": "found", "layout": described}


def outlook_job(fields: Fields) -> Json:
    """A checked tour that goes on from the path, or else the first move after which there is none."""
    request, clock = fields.request(), Clock(MAX_SEARCH_SECONDS)
    path = fields.squares("path", request.board.shape)

    def completion(played: int) -> Tour:
        clock.check()
        seconds = max(clock.limit - clock.elapsed, 0.001)
        return solve(
            request.board, piece=request.piece, closed=request.closed, path=path[:played], time_limit=seconds
        )

    def is_lost(played: int) -> bool:
        try:
            completion(played)
        except NoTour:
            return True
        return False

    try:
        return {"status": "found", "path": cells(completion(len(path)).path(), request.board)}
    except NoTour:
        completion(0)  # If this fails too, the puzzle is at fault and not the player.
    return {"status": "lost", "lostFrom": bisect_left(range(len(path)), True, lo=1, key=is_lost)}
