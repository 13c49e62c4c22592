"""Tours from history."""

from typing import overload

from knightstour.history.gallery import HistoricTour, historic, historic_tours
from knightstour.outcome.errors import InputError, quoted


@overload
def gallery(name: None = None) -> list[HistoricTour]: ...
@overload
def gallery(name: str) -> HistoricTour: ...
def gallery(name: str | None = None) -> HistoricTour | list[HistoricTour]:
    """All the historic tours, oldest first, or the one with this name.

    Each has `name`, `author`, `date`, `source`, `note`, `verse` (or None) and its checked `tour`.

    >>> gallery("beverley").tour
    <Tour: open knight's tour of the 8x8 board from a8 to c1>
    """
    if name is None:
        return list(historic_tours().values())
    if not isinstance(name, str):
        raise InputError(f"a gallery name is text, not {quoted(name)}")
    return historic(name)
