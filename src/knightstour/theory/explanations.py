"""Witnesses in words that a student can follow."""

from knightstour.model.arrays import Ints
from knightstour.model.limits import MAX_WITNESS_SQUARES
from knightstour.model.reason import Reason
from knightstour.model.request import Request
from knightstour.model.squares import square_names
from knightstour.theory.problem import Problem, Witness
from knightstour.theory.witnesses import confirm


def explain(request: Request, problem: Problem, witness: Witness, squares: Ints) -> Reason:
    """`squares` holds the square of each of the problem's vertices."""
    if witness.kind == "exhaustive":
        return Reason("exhaustive", f"An exhaustive search found no {request}.")
    figures = confirm(problem, witness)
    if figures is None:
        raise AssertionError(f"the checker rejects the {witness.kind} witness for a {request}")
    marked = tuple(map(tuple, squares[list(witness.vertices[:MAX_WITNESS_SQUARES])].tolist()))
    names = square_names(marked, request.board.shape)
    ends = [request.board.name(squares[end]) for end in problem.fixed_ends]
    match witness.kind, figures:
        case "unreachable", _:
            text = f"No {request.piece} move joins {names} to the rest of the board."
        case "colours", (inside, outside):
            wrong = [request.board.name(squares[e]) for e in problem.fixed_ends if e not in witness.vertices]
            text = colour_argument(request, inside, outside, wrong, problem.closed)
        case "dead-ends", (count,):
            has = "has only one move, so it" if count == 1 else "have only one move each, so each"
            spare = ["the ends are " + " and ".join(ends), f"one end is {''.join(ends)}", "a tour has two"]
            but = "a closed tour has none" if problem.closed else spare[problem.free_ends]
            text = f"Square{'s' * (count > 1)} {names} {has} must be an end of the tour, but {but}."
        case "crowded", (count, needed, offered):
            text = (
                f"The {count:,} marked squares ({names}) need at least {needed:,} moves in and out. A square "
                "gives two moves at most, and one if it is an end, so their neighbours can give "
                f"only {offered:,}."
            )
        case "cut", (count, pieces, allowed):
            these = "that square" if count == 1 else f"those {count:,} squares"
            text = (
                f"Take away {names}, and the board falls into {pieces:,} parts with no move between them. "
                f"Taking {these} out of such a tour would leave at most {allowed:,}."
            )
        case _:
            text = _forced_argument(request, names, figures, squares, problem.closed)
    if len(problem.graph) < request.board.size:
        text = f"Leave out the squares whose moves are already fixed. {text}"
    return Reason(witness.kind, text, marked)


def colour_argument(request: Request, inside: int, outside: int, wrong_ends: list[str], closed: bool) -> str:
    """`inside` squares have the marked colour; `wrong_ends` names the given ends that do not."""
    text = f"The {request.piece} changes colour with every move. "
    if inside == outside:
        return (
            f"{text}With {inside:,} squares of each colour a tour's ends differ, but "
            f"{' and '.join(wrong_ends)} are alike."
        )
    text += f"There are {inside:,} squares of one colour and {outside:,} of the other"
    if closed:
        return f"{text}, but a closed tour has as many of each."
    if inside > outside + 1:
        return f"{text}, but along a tour the two numbers differ by 1 at most."
    return f"{text}, so a tour starts and ends on the commoner colour, and {wrong_ends[0]} has the other."


def _forced_argument(
    request: Request, names: str, figures: tuple[int, ...], squares: Ints, closed: bool
) -> str:
    text = f"A square with no moves to spare must use them all. Follow that rule on {names}: "
    if len(figures) == 1:
        shape = "close a loop" if closed else "close a loop, or join the two ends,"
        return f"{text}their moves {shape} after only {figures[0]:,} squares."
    vertex, has, needs = figures
    return (
        f"{text}it leaves {request.board.name(squares[vertex])} with {has} of the {needs} moves that "
        "it needs."
    )
