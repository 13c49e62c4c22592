"""The jobs about clue puzzles: a fresh one, its next deduction, its grade, and its files."""

from dataclasses import replace

import knightstour as kt
from knightstour.outcome.errors import InputError
from knightstour.puzzles.grading import next_deduction
from knightstour.puzzles.values import Puzzle
from knightstour.runtime.clock import Clock
from knightstour.web.fields import Fields
from knightstour.web.jobs.playing import read_entries
from knightstour.web.limits import MAX_SEARCH_SECONDS
from knightstour.web.views import Json, file_view
from knightstour.write.layouts import cells, layout
from knightstour.write.playable import deduction_json


def puzzle_job(fields: Fields) -> Json:
    request = replace(fields.request(), symmetry=None)
    difficulty, seed = fields.text("difficulty", "medium"), fields.text("day") or fields.number("seed")
    [puzzle] = kt.make_puzzles(request, 1, difficulty, seed=seed, time_limit=MAX_SEARCH_SECONDS)
    return {"status": "found", "layout": layout(puzzle.board, puzzle.piece)}


def deduction_job(fields: Fields) -> Json:
    request = fields.request()
    entered = request.with_clues(dict(read_entries(fields, request)))
    deduction = next_deduction(entered, Clock(MAX_SEARCH_SECONDS))
    return {"status": "found", "deduction": deduction and deduction_json(deduction, request.board)}


def grade_job(fields: Fields) -> Json:
    request = fields.request()
    graded = kt.grade_puzzle(request, time_limit=MAX_SEARCH_SECONDS)
    answer = {
        "status": "found",
        "solutions": graded.solutions,
        "difficulty": graded.difficulty,
        "deductions": len(graded.deductions),
        "text": str(graded),
    }
    if graded.solutions != "many":
        return answer
    step, squares = next(
        (step, pair) for step, pair in enumerate(zip(*graded.tours, strict=True), 1) if pair[0] != pair[1]
    )
    return answer | {"difference": {"step": step, "cells": cells(squares, request.board)}}


def sheet_job(fields: Fields) -> Json:
    request = fields.request()
    graded = kt.grade_puzzle(request, time_limit=MAX_SEARCH_SECONDS)
    if graded.difficulty is None:
        raise InputError("a puzzle needs clues that fit exactly one tour")
    puzzle = Puzzle(request.board, request.piece, request.closed, graded.tours[0], graded.difficulty)
    return file_view(puzzle, fields, "pdf", "html")
