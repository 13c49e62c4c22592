"""Advice as data, so that each front end can name an option in its own way."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Advice:
    """A sentence with `{}` where the option is named. `value` is None if the user has to choose one."""

    text: str
    option: str
    value: object = None

    def worded(self, naming: Naming) -> str:
        """The sentence, or "" if this front end has no such option."""
        name = naming(self)
        return self.text.replace("{}", name) if name else ""


Naming = Callable[[Advice], str | None]

# Options of one command that are functions of their own in Python.
_FUNCTIONS = {"estimate": "estimate()", "plan": "forecast()", "series": "series()", "bounds": "bounds()"}


def as_keyword(advice: Advice) -> str:
    """As a Python caller writes it."""
    if advice.option in _FUNCTIONS:
        return _FUNCTIONS[advice.option]
    return f"{advice.option}=" if advice.value is None else f"{advice.option}={advice.value!r}"


def as_flag(advice: Advice) -> str:
    """As it is typed on the command line."""
    name = advice.option.replace("_", "-")
    if advice.value is None or advice.value is True:
        return f"--{name}"
    if advice.value is False:
        return f"--no-{name}"
    value = str(advice.value)
    if re.fullmatch(r"[\w.,+][-\w.,+]*", value):
        return f"--{name} {value}"
    if re.fullmatch(r"[-\w.,+]+", value):
        return f"--{name}={value}"
    return f'--{name}="{value}"'  # Windows knows only double quotes.


def with_advice(text: str, advice: Iterable[Advice], naming: Naming) -> str:
    """The text, and after it each sentence of advice that the front end can offer."""
    for sentence in filter(None, (one.worded(naming) for one in advice)):
        text = f"{text.removesuffix('.')}. {sentence}"
    return text
