"""Certificates: every request with no tour gets one, none with a tour can, and damage is caught."""

import ast
import hashlib
import itertools
import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import brute
import numpy as np
import pytest
from puzzles import random_puzzle
from pysat.solvers import Cadical195

import knightstour as kt
from knightstour.model.clock import Clock
from knightstour.model.network import Network
from knightstour.model.piece import TRAVELLER
from knightstour.model.request import Request
from knightstour.model.rules import LOOP_SYMMETRIES, SYMMETRIES, broken_rule
from knightstour.solving import certifying
from knightstour.theory import certificates
from knightstour.theory.certificates.encoding import LOOP, Encoding
from knightstour.theory.certificates.proofs import check_proof
from knightstour.theory.certificates.question import Question, Rejected, parts
from knightstour.theory.certificates.theorems import THEOREMS
from knightstour.theory.certificates.witnesses import WITNESSES, weighed

STORED = Path(__file__).parent / "data/certificates-v1"


def random_request(rng):
    """A small request with any of the rules, its moves by the brute force, and whether it has a tour."""
    board, piece, closed, graph = random_puzzle(rng, 9)
    request = Request(board, kt.Piece.parse(piece), closed)
    if rng.random() < 0.15:
        size = rng.randint(3, 7)
        arcs = [arc for arc in itertools.permutations(range(size), 2) if rng.random() < 0.5]
        graph = {(0, one): [(0, b) for a, b in arcs if a == one] for one in range(size)}
        clues = {rng.randint(1, size): (0, 0)} if rng.random() < 0.5 else {}
        request = Request(Network(range(size), np.array(arcs), clues=clues), TRAVELLER, closed)
    elif rng.random() < 0.3:
        name = rng.choice(SYMMETRIES)
        request = replace(request, symmetry=name, closed=closed or name in LOOP_SYMMETRIES)
    elif rng.random() < 0.3 and board.holes is None and board.size % 2 == 0 and board.size > 3:
        request = replace(request, halves=True)
    moves = [(one, other) for one in graph for other in graph[one]]
    if len(moves) > 1 and rng.random() < 0.4:
        required, forbidden = (rng.sample(moves, rng.randint(0, 2)) for _ in range(2))
        request = replace(request, board=request.board.replace(required=required, forbidden=forbidden))
    tours = itertools.islice(brute.tours(graph, request.closed, request.board.clues), 300)
    obeying = [broken_rule(request, np.array([tour])) is None for tour in tours]
    if len(obeying) == 300 and not any(obeying):
        return random_request(rng)
    return request, graph, any(obeying)


@pytest.fixture(scope="module")
def requests():
    rng = random.Random(5)
    return [random_request(rng) for _ in range(400)]


def test_the_checker_lists_the_moves_of_the_brute_force(requests):
    for request, graph, _ in requests:
        question = Question(request, Clock())
        listed = {tuple(map(tuple, arc)) for arc in question.squares[question.arcs].tolist()}
        arcs = {(one, other) for one in graph for other in graph[one]}
        assert listed == {arc for arc in arcs if tuple(sorted(arc)) not in request.board.forbidden}


def test_no_argument_holds_where_there_is_a_tour(requests):
    rng = random.Random(6)
    for request in (request for request, _, has_tour in requests if has_tour):
        assert not any(theorem(request) for theorem in THEOREMS.values()), request
        question, size = Question(request, Clock()), request.board.size
        lists = [rng.sample(range(size), rng.randint(0, size)) for _ in range(10)]
        for squares in [*lists, range(size), *itertools.permutations(question.clues.values(), 2)]:
            squares = np.array(squares, int)
            assert not any(witness(question, squares) for witness in WITNESSES.values()), request
            assert weighed(question, squares, [rng.randint(0, 2) for _ in squares]) is None, request


def allows_a_tour(encoding):
    with Cadical195() as solver:
        while True:
            solver.append_formula(encoding.clauses)
            encoding.clauses.clear()
            if not solver.solve():
                return False
            used = np.array(solver.get_model()[LOOP:][: len(encoding.links)]) > 0
            part = parts(encoding.question.size, encoding.links[used])
            if not part.any():
                return True
            encoding.add_cut(np.flatnonzero(part == 0))


def test_the_formula_allows_every_tour_and_with_numbered_steps_nothing_else(requests):
    for request, _, has_tour in requests:
        if request.board.size > 2:
            question = Question(request, Clock())
            if not WITNESSES["forced"](question, np.array([], int)):
                assert allows_a_tour(Encoding(question, numbered=True)) == has_tour, request
            assert not has_tour or allows_a_tour(Encoding(question, numbered=False)), request


def test_the_proof_checker_accepts_only_what_follows():
    rng, refuted = random.Random(7), 0
    for _ in range(60):
        clauses = [[rng.choice([v, -v]) for v in rng.sample(range(1, 26), 3)] for _ in range(110)]
        with Cadical195(bootstrap_with=clauses, with_proof=True) as solver:
            if solver.solve():
                continue
            proof = "\n".join([*solver.get_proof(), "0"]).encode()
        check_proof(clauses, 25, proof, Clock())
        refuted += 1
        while not Cadical195(bootstrap_with=clauses).solve():
            clauses.pop()
        with pytest.raises(Rejected):
            check_proof(clauses, 25, proof, Clock())
    assert refuted > 10


@pytest.mark.parametrize("proof", [b"", b"0\n", b"3 0\n", b"1 x 0\n", b"d 1 2 0\n1 0\n0\n", b"1 d 0\n"])
def test_bad_proofs_are_rejected(proof):
    clauses = [[1, 2], [1, -2], [-1, 2], [-1, -2]]
    assert check_proof(clauses, 2, b"1 0\n0\n", Clock()) == 2
    with pytest.raises(Rejected):
        check_proof(clauses, 2, proof, Clock())


def test_the_checker_imports_nothing_of_the_solver():
    for path in Path(certificates.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("knightstour"):
                assert node.module.startswith(("knightstour.model.", certificates.__name__)), path
                assert node.module != "knightstour.model.graph", path
        assert "request.graph(" not in path.read_text(encoding="utf-8"), path
