"""Tours from history."""

from typing import overload

from knightstour.history.gallery import HistoricTour, historic, historic_tours, magic_catalogue
from knightstour.outcome.errors import InputError, quoted


@overload
def gallery(name: None = None, *, catalogue: bool = False) -> list[HistoricTour]: ...
@overload
def gallery(name: str) -> HistoricTour: ...
def gallery(name: str | None = None, *, catalogue: bool = False) -> HistoricTour | list[HistoricTour]:
    """All the historic tours, oldest first, or the one with this name.

    With `catalogue`, the list is of the chessboard's magic tours, which are named `catalogue_1` and so on.

    Each has `name`, `author`, `date`, `source`, `note`, `verse` (or None) and its checked `tour`.

    >>> gallery("beverley").tour
    <Tour: open knight's tour of the 8x8 board from a8 to c1>
    """
    if name is None:
        return list((magic_catalogue() if catalogue else historic_tours()).values())
    if catalogue:
        raise InputError("the catalogue is a list, so it takes no name")
    if not isinstance(name, str):
        raise InputError(f"a gallery name is text, not {quoted(name)}")
    return historic(name)
