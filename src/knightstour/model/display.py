"""A notebook asks an object itself for a picture, but drawing is the work of a higher layer."""

from collections.abc import Callable
from typing import Any


class Display:
    """The package fills these in when it is imported."""

    text: Callable[[Any], str]
    svg: Callable[[Any], str | None]
