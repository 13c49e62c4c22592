"""Recurrences and residues, against the ordinary sweep and OEIS A070030 and A169696."""

import re

import pytest

import knightstour as kt
from knightstour.counting import recurrences

PRIME = 1_000_000_007


def extended(recurrence, length, modulus=None):
    terms = list(recurrence.initial)
    while len(terms) <= length:
        term = sum(factor * terms[-back] for back, factor in enumerate(recurrence.coefficients, 1))
        terms.append(term % modulus if modulus else term)
    return terms[: length + 1]


def test_the_published_recurrences_of_three_rows():
    closed = kt.count("3x10", closed=True, recurrence=True).recurrence
    assert (closed.order, round(closed.growth, 5), closed.proved) == (42, 3.11949, True)
    assert closed.coefficients[:6] == (0, 6, 0, 64, 0, -200)
    assert round(kt.count("3x4", recurrence=True).recurrence.growth, 5) == 3.45059


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ((1,), {"piece": "wazir"}),
        ((1,), {"piece": "0,1+0,2"}),
        ((2,), {"piece": "king"}),
        ((2,), {}),
        ((4,), {"closed": True}),
        ((4,), {"piece": "wazir", "closed": True}),
        ((2, 2), {"piece": "wazir", "closed": True}),
    ],
)
def test_recurrences_go_on_past_the_terms_that_gave_them(rows, options):
    found = kt.count((*rows, 5), recurrence=True, **options).recurrence
    length = found.confirmed + 2 * found.valid_from + 5
    terms = [0, *(count.undirected for count in kt.series((*rows, length), **options))]
    assert found.proved and extended(found, length) == terms
    for modulus in (2, 12, PRIME):
        assert kt.count((*rows, 777), mod=modulus, **options).undirected == extended(found, 777, modulus)[-1]


def test_the_generating_function_pastes_as_a_formula():
    found = kt.count("2x5", piece="king", closed=True, recurrence=True).recurrence
    assert (found.generating_function, found.formula) == (
        "(3*x^2 - 2*x^3)/(1 - 2*x)",
        "a(n) = 2*a(n-1) for n >= 4",
    )
    found = kt.count("3x10", closed=True, recurrence=True).recurrence
    assert re.fullmatch(r"[-+*/^() x0-9]+", found.generating_function)
    value = eval(found.generating_function.replace("^", "**"), {"x": 0.1})
    assert value == pytest.approx(
        sum(term / 10**n for n, term in enumerate(extended(found, 80))), rel=1e-9, abs=0
    )


def test_a_recurrence_with_too_few_terms_is_not_called_proved(monkeypatch):
    monkeypatch.setattr(recurrences, "_PROOF_WORK", 0)
    found = kt.count("3x10", closed=True, recurrence=True).recurrence
    assert (found.order, found.proved, found.confirmed) == (42, False, 41)


def test_residues_at_any_length(cli):
    exact = kt.count("3x400", closed=True)
    for modulus in (7, 1000, 4 * 10**18):
        residues = kt.count("400x3", closed=True, mod=modulus)
        assert (residues.directed, residues.undirected) == (
            exact.directed % modulus,
            exact.undirected % modulus,
        )
    assert kt.count("5x5", start="a1", mod=100).directed == 304 % 100
    # Each two more columns double the wazir's loops on three rows.
    fields = cli("count", f"3x{10**18}", "--piece", "wazir", "--closed", "--mod", PRIME, "--json").json
    assert fields["undirected"] == str(pow(2, 10**18 // 2 - 1, PRIME))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"3x{10**18} --mod 10", "must be a prime"),
        ("3x10 --mod 10 --recurrence", "modulo a prime"),
        ("3x10 --mod 1", "modulus"),
        ("3x10 --recurrence --start a1", "ends"),
        ("3x10 --recurrence --piece rook", "leaper"),
        ("3x10 --recurrence --topology cylinder", "wraps"),
        ("5x10 --closed --recurrence", "--mod"),
        (f"8x{10**18} --mod 7", "too wide"),
    ],
)
def test_what_a_strip_refuses(cli, arguments, cause):
    outcome = cli("count", *arguments.split())
    assert outcome.code == 2 and cause in outcome.err
