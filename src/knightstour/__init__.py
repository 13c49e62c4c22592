"""The knight's tour: a checked tour, a reason that none exists, or an honest "undecided".

>>> import knightstour as kt
>>> kt.solve("8x8", closed=True, start="a1")[0]
(7, 0)

The names in `__all__` are the public API. Everything in the subpackages may change.
"""

from typing import Any

import lazy_loader

from knightstour.model.display import Display

__version__ = "1.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)  # Listed in __init__.pyi.


def _text(tour: Any) -> str:
    from knightstour.api.output import terminal_text

    return terminal_text(tour)


def _svg(thing: Any) -> str | None:
    from knightstour.api.output import notebook_svg

    return notebook_svg(thing)


Display.text, Display.svg = _text, _svg
