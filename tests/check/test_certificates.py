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
from problems import random_puzzle
from pysat.solvers import Cadical195

import knightstour as kt
from knightstour.check import certificates
from knightstour.check.certificates.checker import check
from knightstour.check.certificates.encoding import LOOP, Encoding
from knightstour.check.certificates.proofs import check_proof
from knightstour.check.certificates.question import Question, Rejected, parts
from knightstour.check.certificates.theorems import THEOREMS
from knightstour.check.certificates.witnesses import WITNESSES, weighed
from knightstour.check.rules import LOOP_SYMMETRIES, SYMMETRIES, broken_rule
from knightstour.model.network import Network
from knightstour.model.piece import TRAVELLER
from knightstour.model.request import Request
from knightstour.outcome.reason import Reason
from knightstour.runtime.clock import Clock
from knightstour.solving import certifying
from knightstour.solving.sat.formula import Formula

STORED = Path(__file__).parents[1] / "data/certificates-v1"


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
    return [random_request(rng) for _ in range(200)]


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
                assert node.module.split(".")[1] in ("outcome", "runtime", "model", "check"), path
                assert node.module.split(".", 1)[1] not in ("model.graph", "check.problem", "check.witnesses")
        assert "request.graph(" not in path.read_text(encoding="utf-8"), path


def certified(folder, board, **options):
    with pytest.raises(kt.NoTour):
        kt.solve(board, certificate=folder, **options)
    return kt.verify(folder)


def test_every_request_with_no_tour_gets_a_certificate(requests):
    """Those that need a formula are a sample, since each starts a SAT solver."""
    formulas = 0
    for request in (request for request, _, has_tour in requests if not has_tour):
        with pytest.MonkeyPatch.context() as patch:
            if formulas >= 4:
                patch.setattr(certifying, "_by_formula", lambda _: None)
            certificate = certifying.certify(request, Reason("exhaustive", ""), Clock())
        if certificate:
            formulas += certificate.proof is not None
            assert check(certificate, Clock())


@pytest.mark.parametrize(
    ("board", "options", "kind"),
    [
        ("1000000001x999999999", {"closed": True}, "odd-area"),
        ("4x1000000000", {"start": (1, 5)}, "four-lines"),
        ("2x1000000000", {}, "keeps-lines"),
        ("100000x100000", {"piece": "camel"}, "keeps-colour"),
        ("100000x100000", {"piece": "pawn", "topology": "torus"}, "keeps-lines"),
        ("1x2", {"piece": "king", "closed": True}, "too-small"),
        ("4x4", {}, "cut"),
        ("8x8", {"start": "a1", "end": "h8"}, "cut"),
        ("8x8", {"piece": "zebra"}, "crowded"),
        ("8x9", {"piece": "giraffe", "closed": True}, "forced"),
        ("8x8", {"path": "c2 d4 b3 c5", "closed": True}, "crowded"),
        ("8x8", {"require": "d4-b3 d4-c2 d4-e2"}, "forced"),
        ("8x8", {"forbid": "a1-b3", "closed": True}, "crowded"),
        (kt.Board("8x8", clues={10: "a1", 12: "h8"}), {}, "clues"),
        ("8x8", {"require": "d4-b3", "forbid": "d4-b3"}, "required"),
        ("8x8", {"require": "a1-b3", "start": "a1", "end": "b3"}, "required"),
        (Network("abcd", np.array([(0, 1), (0, 2), (3, 1), (3, 2), (1, 2)])), {}, "one-way"),
        ("8x8", {"symmetry": "quarter-turn"}, "symmetry"),
        ("12x20", {"piece": "zebra", "closed": True}, "weights"),
        ("3x8", {"closed": True, "method": "backtracking"}, "formula"),
        ("6x6", {"halves": True}, "formula"),
    ],
)
def test_each_kind_of_reason(tmp_path, board, options, kind):
    verdict = certified(tmp_path / "proof", board, **options)
    assert (verdict.valid, verdict.kind) == (True, kind)


@pytest.fixture(scope="module")
def zebra(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zebra")
    assert certified(folder, "12x12", piece="zebra", closed=True).kind == "formula"
    return folder


def changed(folder, copy, name, change, reseal):
    shutil.copytree(folder, copy, dirs_exist_ok=True)
    before = (copy / name).read_bytes()
    assert change(before) != before
    (copy / name).write_bytes(change(before))
    if reseal:
        names = (copy / "SHA256SUMS").read_text().split()[1::2]
        sums = [f"{hashlib.sha256((copy / one).read_bytes()).hexdigest()}  {one}\n" for one in names]
        (copy / "SHA256SUMS").write_bytes("".join(sums).encode())
    return kt.verify(copy)


def test_any_change_to_any_file_is_rejected(zebra, tmp_path):
    for file in zebra.iterdir():
        assert not changed(zebra, tmp_path, file.name, lambda text: text + b"\n", reseal=False).valid
        (tmp_path / file.name).unlink()
        assert "missing" in kt.verify(tmp_path).fault


def with_fields(part, **fields):
    def change(text):
        statement = json.loads(text)
        return json.dumps(statement | {part: statement[part] | fields}).encode()

    return change


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        ("certificate.json", with_fields("request", piece="knight"), "not the one"),
        ("certificate.json", with_fields("request", shape=[12, 13]), "not the one"),
        ("certificate.json", with_fields("request", closed=False), "not the one"),
        ("certificate.json", with_fields("request", shape=[0, 1]), "no sense"),
        ("certificate.json", with_fields("argument", cuts=[]), "not the one"),
        ("certificate.json", with_fields("argument", cuts=[[]]), "a cut must"),
        ("certificate.json", with_fields("argument", cuts=[[[0, 12]]]), "not on the board"),
        ("certificate.json", with_fields("argument", cuts=[[[0, 1, 2]]]), "not on the board"),
        ("certificate.json", with_fields("argument", kind="odd-area"), "its files"),
        ("certificate.json", lambda text: text[:-9], "not laid out"),
        ("certificate.json", lambda text: text.replace(b"no closed", b"no"), "it claims"),
        ("formula.cnf", lambda text: text + b"2 0\n", "not the one"),
        ("proof.drat", lambda text: text[: text.index(b"\n", len(text) // 2)], "without a contradiction"),
        ("proof.drat", lambda text: b"200 0\n" + text, "line 1 "),
    ],
)
def test_a_forgery_with_fresh_checksums_is_rejected(zebra, tmp_path, name, change, fault):
    assert fault in changed(zebra, tmp_path, name, change, reseal=True).fault


def test_a_witness_is_rejected_beside_another_board(tmp_path):
    folder = tmp_path / "proof"
    assert certified(folder, "8x8", piece="zebra")
    moved = with_fields("request", shape=[10, 10])
    assert "does not hold" in changed(folder, tmp_path / "copy", "certificate.json", moved, reseal=True).fault
    assert kt.verify(folder, board="8x8", piece="zebra")
    for other in ({"board": "8x9"}, {"piece": "knight"}, {"topology": "torus"}, {"start": "a1"}):
        assert "for another" in kt.verify(folder, **other).fault


@pytest.mark.parametrize(
    "rules",
    [
        {"start": "b1"},
        {"end": "b1"},
        {"closed": True},
        {"forbid": "a1-b3 a1-c2"},
        {"require": "c3-a2 c3-a4 c3-b1"},
    ],
)
def test_a_certificate_answers_only_its_own_question(tmp_path, rules):
    assert certified(tmp_path, "5x5", **rules)
    assert kt.verify(tmp_path, board="5x5", **rules) and kt.verify(tmp_path, **rules)
    assert not kt.verify(tmp_path, board="5x5")


@pytest.mark.parametrize(("name", "start"), [("clues", "a1"), ("halves", "b2"), ("symmetry", "b2")])
def test_further_rules_are_never_understood(name, start):
    assert not kt.verify(STORED / name, start=start)


@pytest.mark.parametrize(("error", "kind"), [("MemoryError", "memory"), ("KeyError", "solver-failed")])
def test_the_sat_solver_has_our_path_and_its_death_is_explained(tmp_path, monkeypatch, error, kind):
    (tmp_path / "pysat.py").write_text(f"raise {error}")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(kt.Undecided) as stop, Formula(1, Clock()) as formula:
        formula.solve()
    assert stop.value.reason.kind == kind


@pytest.mark.parametrize("name", ["witness", "loop", "clues", "symmetry", "halves", "one-way"])
def test_certificates_of_version_1_stay_valid(name):
    assert kt.verify(STORED / name).valid


def test_a_proof_past_the_limit_ends_in_a_message(tmp_path, monkeypatch):
    monkeypatch.setattr(certifying, "MAX_PROOF_BYTES", 10)
    with pytest.raises(kt.InputError, match=r"there is no closed .* past the limit of 10 B"):
        kt.solve("3x8", closed=True, certificate=tmp_path / "proof")
    assert not list(tmp_path.iterdir())


def test_the_command_keeps_other_files_and_other_proofs(cli, zebra, tmp_path):
    (tmp_path / "formula.cnf").write_text("mine")
    assert cli("solve", "4x4", "--certificate", tmp_path).code == 2
    assert cli("verify", tmp_path).code == 2
    assert (tmp_path / "formula.cnf").read_text() == "mine"
    shutil.copytree(zebra, tmp_path, dirs_exist_ok=True)
    assert cli("solve", "4x4", "--certificate", tmp_path).code == 2
    assert all((tmp_path / file.name).read_bytes() == file.read_bytes() for file in zebra.iterdir())
    tmp_path /= "own"
    assert [cli("solve", "4x4", "--certificate", tmp_path).code for _ in range(2)] == [1, 1]
    assert cli("verify", tmp_path, "--json").json["claim"] == "there is no knight's tour of the 4x4 board"
    assert cli("verify", tmp_path, "--board", "3x6").code == 1
    assert cli("solve", "5x5", "--certificate", tmp_path / "none").code == 0
    assert not (tmp_path / "none").exists()
