"""A linear recurrence for the tours of a strip, as a value."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Recurrence:
    """For the undirected tours a(n) of the strip of length n, from n = `valid_from` on:

        a(n) = coefficients[0] * a(n-1) + coefficients[1] * a(n-2) + ...

    `initial` holds the terms before that, from a(0) = 0. The recurrence was checked on `confirmed` more terms
    than it takes to find it, and it is `proved` if they reach a bound on the order. With a `modulus` all
    figures are residues, and there is no `growth`.
    """

    coefficients: tuple[int, ...] = field(repr=False)
    initial: tuple[int, ...] = field(repr=False)
    numerator: tuple[int, ...] = field(repr=False)  # Of the generating function, lowest power first.
    order: int
    growth: float | None
    proved: bool
    confirmed: int
    modulus: int | None = None

    @property
    def valid_from(self) -> int:
        return len(self.initial)

    @property
    def formula(self) -> str:
        """As the OEIS writes it."""
        terms = ((factor, f"a(n-{back})") for back, factor in enumerate(self.coefficients, 1))
        return f"a(n) = {_sum_text(terms)} for n >= {self.valid_from}"

    @property
    def generating_function(self) -> str:
        """In x, as the OEIS, PARI and SymPy's `sympify` all read it."""
        denominator = (1, *(-factor for factor in self.coefficients))
        return f"({_polynomial_text(self.numerator)})/({_polynomial_text(denominator)})"

    def as_json(self) -> dict[str, Any]:
        return {
            "order": self.order,
            "coefficients": list(map(str, self.coefficients)),
            "growth": self.growth,
            "proved": self.proved,
            "confirmed": self.confirmed,
            "valid_from": self.valid_from,
            "initial": list(map(str, self.initial)),
            "generating_function": self.generating_function,
        }


def _polynomial_text(factors: Iterable[int]) -> str:
    return _sum_text(
        (factor, {0: "", 1: "x"}.get(power, f"x^{power}")) for power, factor in enumerate(factors)
    )


def _sum_text(terms: Iterable[tuple[int, str]]) -> str:
    """The sum of each factor times its symbol, which may be empty."""
    words = []
    for factor, symbol in terms:
        if factor:
            product = f"{abs(factor)}*{symbol}".removeprefix("1*") if symbol else str(abs(factor))
            words += ["-" if factor < 0 else "+", product]
    if not words:
        return "0"
    return ("-" if words[0] == "-" else "") + " ".join(words[1:])
