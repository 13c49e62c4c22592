"""Recurrences for strips, and counts modulo a number at any length.

The tours of a strip obey some recurrence that reaches back at most `bound` terms (see strips.py). If another
reaches back L terms, and the two agree on the first `bound + L`, they agree for ever. That is the proof.

A recurrence is held as its *characteristic* polynomial, of degree L. Early terms that fit no pattern show as
factors of x.
"""

import itertools
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from flint import fmpz, fmpz_mod_poly_ctx, fmpz_poly

from knightstour.counting.choice import MAX_COUNT_SQUARES, plainly_impossible
from knightstour.counting.series import grows_at_its_end, long_axis, series_terms, with_length
from knightstour.counting.strips import MAX_MODULUS, STATE_BYTES, Strip, strip_of
from knightstour.counting.totals import count_directed
from knightstour.model.request import Request
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, LimitError
from knightstour.runtime.clock import report
from knightstour.sweep.engine import Engine

MAX_EXACT_ORDER = 1000
MAX_STRIP_WORK = 10**12  # Arcs times terms: about an hour.
MAX_STEPPED_LENGTH = 10**7  # With a modulus that is not prime, each length is worked out from the one before.
_PROOF_WORK = 10**11  # Arcs times the square of the exact terms, whose digits grow with their number.
_SPARE_TERMS = 40
_FIRST_TERMS = 30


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


class StripCounter:
    """The undirected tours of a request's board, at every length of its longest side."""

    def __init__(self, request: Request, engine: Engine, most_states: int = sys.maxsize) -> None:
        if obstacle := strip_obstacle(request):
            raise InputError(f"a recurrence, or a count of so long a board, cannot take {obstacle}")
        self._request, self._axis, self._clock = request, long_axis(request), engine.clock
        self._length = request.board.shape[self._axis]
        room = min(engine.room, STATE_BYTES * most_states)
        try:
            self._strip: Strip = strip_of(request, self._axis, engine.clock, room)
        except LimitError as limit:
            raise LimitError(f"the {request.board} is too wide a strip: {limit.text}") from None
        self._modular: dict[int, Recurrence] = {}

    def count(self, modulus: int) -> int:
        """At the board's own length."""
        is_prime = fmpz(modulus).is_prime()
        if not is_prime and self._length > MAX_STEPPED_LENGTH:
            raise LimitError(
                f"past a length of {MAX_STEPPED_LENGTH:,} the modulus must be a prime, and {modulus} is not"
            )
        if not is_prime or self._length < self._strip.bound:
            self._require_work(self._length)
            return next(itertools.islice(self._terms(modulus, self._length), self._length, None))
        recurrence, polynomials = self.modular_recurrence(modulus), fmpz_mod_poly_ctx(modulus)
        if recurrence.order == 0:
            return 0
        # Modulo the characteristic polynomial, x^n says how much of each first term goes into the nth.
        first_terms = recurrence.initial[-recurrence.order :]
        characteristic = polynomials([*(-factor for factor in reversed(recurrence.coefficients)), 1])
        power = self._length - (recurrence.valid_from - recurrence.order)
        shares = polynomials([0, 1]).pow_mod(power, characteristic).coeffs()
        return sum(int(share) * term for share, term in zip(shares, first_terms, strict=False)) % modulus

    def modular_recurrence(self, prime: int) -> Recurrence:
        """The shortest one modulo a prime, which is always proved."""
        if not fmpz(prime).is_prime():
            raise InputError(f"a recurrence is found modulo a prime, and {prime} is not one")
        if prime not in self._modular:
            bound, polynomials = self._strip.bound, fmpz_mod_poly_ctx(prime)
            self._require_work(2 * bound)
            source, found = self._terms(prime, 2 * bound), None
            terms: list[int] = []
            while found is None or not found.proved:
                terms += itertools.islice(source, bound // 8 if terms else bound)
                characteristic = [int(factor) for factor in polynomials.minpoly(terms).coeffs()]
                found = _checked(characteristic, terms, bound, prime)
            self._modular[prime] = found
        return self._modular[prime]

    def exact_recurrence(self, engine: Engine) -> Recurrence:
        """Put together from several primes, and then checked on exact terms from the ordinary sweep."""
        characteristic, bound = self._integer_characteristic(), self._strip.bound
        reach = len(characteristic) - 1
        last = max(bound + reach, 2 * reach + _SPARE_TERMS)
        width = self._request.board.size // self._length
        if len(self._strip.targets) * last**2 > _PROOF_WORK or last * width > MAX_COUNT_SQUARES:
            last = 2 * reach + _SPARE_TERMS
        longest = with_length(self._request, self._axis, last)
        terms = [0, *((directed + 1) // 2 for _, directed in series_terms(longest, engine))]
        if (found := _checked(characteristic, terms, bound)) is None:
            raise AssertionError("the recurrence does not fit the exact counts. Please report this.")
        roots = fmpz_poly(characteristic).complex_roots()
        return replace(found, growth=max((float(abs(root)) for root, _ in roots), default=0.0))

    def _integer_characteristic(self) -> list[int]:
        """By the Chinese remainder theorem, until one more prime changes nothing."""
        primes = (number for number in itertools.count(MAX_MODULUS, -1) if fmpz(number).is_prime())
        self._require_short(next(primes))
        factors: list[int] = []
        product = 1
        for prime in primes:
            found = self.modular_recurrence(prime)
            residues = [0] * (found.valid_from - found.order) + [-c for c in found.coefficients[::-1]] + [1]
            if len(residues) > len(factors):  # A prime that gives a shorter recurrence is a rare accident.
                factors, product = [0] * len(residues), 1
            if len(residues) == len(factors):
                inverse = pow(product, -1, prime)
                digits = [
                    ((residue - factor) * inverse + prime // 2) % prime - prime // 2
                    for residue, factor in zip(residues, factors, strict=True)
                ]
                if not any(digits):
                    break
                factors = [factor + digit * product for factor, digit in zip(factors, digits, strict=True)]
                product *= prime
        return factors

    def _require_short(self, prime: int) -> None:
        enough = 2 * min(self._strip.bound, MAX_EXACT_ORDER + _SPARE_TERMS)
        terms = list(itertools.islice(self._terms(prime, enough), enough))
        if fmpz_mod_poly_ctx(prime).minpoly(terms).degree() > MAX_EXACT_ORDER:
            raise LimitError(
                f"exact coefficients are found up to order {MAX_EXACT_ORDER:,}, and this one is higher",
                Advice("To get it modulo a prime, use {}", "mod", 1000000007),
            )

    def _terms(self, modulus: int, expected: int) -> Iterator[int]:
        is_lone_square = self._request.board.size == self._length and not self._request.closed
        for length, loops in enumerate(self._strip.loops(modulus, self._clock)):
            if length % 256 == 0:
                report(f"the strip at length {length:,}", min(1, length / expected))
            yield 1 if length == 1 and is_lone_square else loops  # One square is a tour, but makes no loop.

    def _require_work(self, terms: int) -> None:
        if (work := terms * len(self._strip.targets)) > MAX_STRIP_WORK:
            raise LimitError(
                f"the {self._request.board} needs about {work:.0e} additions, and the limit is "
                f"{MAX_STRIP_WORK:.0e}"
            )


def _is_free_strip(request: Request, engine: Engine) -> bool:
    """A checkpoint or a cluster asks for the one whole sweep."""
    return not (engine.resources.folder or engine.resources.scheduler or strip_obstacle(request))


def _quick_terms(request: Request, engine: Engine) -> Iterator[int] | None:
    """The undirected tours at lengths 0, 1, 2... if a recurrence is sooner proved than the board is swept."""
    try:
        found = StripCounter(request, engine, most_states=request.board.size).exact_recurrence(engine)
    except LimitError:
        return None
    engine.used.add("a proved recurrence")
    return _continued(found) if found.proved else None


def _continued(found: Recurrence) -> Iterator[int]:
    yield from found.initial
    latest = deque(reversed(found.initial), maxlen=found.valid_from)
    while True:
        pairs = zip(found.coefficients, latest, strict=False)
        latest.appendleft(term := sum(factor * earlier for factor, earlier in pairs if factor))
        yield term


def long_count(request: Request, engine: Engine) -> int:
    """The directed tours of a long board."""
    is_worth_trying = _is_free_strip(request, engine) and not plainly_impossible(request, engine.clock)
    if is_worth_trying and (terms := _quick_terms(request, engine)):
        return 2 * next(itertools.islice(terms, max(request.board.shape), None))
    return count_directed(request, engine)


def long_series(
    request: Request, engine: Engine, swept: Iterator[tuple[Request, int]]
) -> Iterator[tuple[Request, int]]:
    """The same as `swept`, but the first terms do not wait for a long plan, and the rest may need none."""
    axis, sides, given = long_axis(request), sorted([1, *request.board.shape]), 0
    early = min(_FIRST_TERMS, sides[-1] // 16)
    if _is_free_strip(request, engine) and early > sides[-2]:
        yield from series_terms(with_length(request, axis, given := early), engine)
    if given and (terms := _quick_terms(request, engine)):
        for length, tours in itertools.islice(enumerate(terms), given + 1, sides[-1] + 1):
            engine.clock.check()
            yield with_length(request, axis, length), 2 * tours
    else:
        yield from itertools.islice(swept, given, None)


def strip_obstacle(request: Request) -> str:
    """What keeps the request from being a strip whose lines are all alike, or "" if nothing does."""
    board, piece = request.board, request.piece
    if board.holes is not None or board.clues or request.rules:
        return "holes, ends, clues, a graph or further rules, since the board's length has to change"
    if piece.rides or piece.forward_only:
        return f"the {piece.name}: the piece must be a leaper"
    if not grows_at_its_end(request, long_axis(request)):
        return "a board whose longest side wraps round"
    return ""


def _checked(
    characteristic: list[int], terms: list[int], bound: int, modulus: int | None = None
) -> Recurrence | None:
    """The recurrence, if it fits all the terms: their series times its denominator is then a polynomial."""

    def listed(polynomial: Any) -> list[int]:
        return [int(factor) for factor in polynomial.coeffs()]

    polynomials = fmpz_mod_poly_ctx(modulus) if modulus else fmpz_poly
    reach, denominator = len(characteristic) - 1, polynomials(characteristic[::-1])
    product = listed(polynomials(terms) * denominator)[: len(terms)]
    if any(product[reach:]):
        return None
    coefficients = tuple(listed(-denominator)[1:])
    return Recurrence(
        coefficients,
        initial=tuple(terms[:reach]),
        numerator=tuple(product[:reach]),
        order=len(coefficients),
        growth=None,
        proved=len(terms) >= bound + reach,
        confirmed=max(0, len(terms) - 2 * reach),
        modulus=modulus,
    )
