"""Adjacency matrices: a square of numbers, in which all but 0 is a move from the row to the column."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from knightstour.outcome.errors import InputError
from knightstour.read.graphs.drafts import Draft
from knightstour.read.tables.markup import plain, plain_lines
from knightstour.read.tables.sheets import content_lines, read_sheet

_NOT_SQUARE = "an adjacency matrix has as many rows as columns, and a number in each cell"
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?")


def read_matrix(text: str) -> tuple[np.ndarray[Any, Any], list[str] | None]:
    """The numbers, and any labels that the rows and columns share. Titles and the size are left out."""
    content = "\n".join(line for _, line in content_lines(plain(text)))
    rows = [row.filled for row in read_sheet(*plain_lines(content), is_row=any).rows]
    while rows and not _is_numbers(rows[-1][1:] or rows[-1]):
        rows.pop()
    if rows and len(rows[-1]) == 1:  # Digits with no space between them.
        rows = [list(row[0]) if re.fullmatch("[01]{3,}", "".join(row)) else row for row in rows]
    width = len(rows[-1]) if rows else 0
    above, body, labels = rows[:-width], rows[-width:], None
    firsts = [row[0] for row in body[1:]]
    if len(set(firsts)) == width - 1 > 2 and body[0][-len(firsts) :] == firsts:
        body, labels = [row[1:] for row in body[1:]], firsts
    elif above and len(set(above[-1])) == len(above[-1]) == width > 2:
        labels = above.pop()
    is_square = width > 1 and all(len(row) == len(body) and _is_numbers(row) for row in body)
    if not is_square or any(_is_numbers(row) and row != [str(len(body))] for row in above):
        raise InputError(_NOT_SQUARE)
    return np.array(body, float), labels


def _is_numbers(cells: list[str]) -> bool:
    return all(map(_NUMBER.fullmatch, set(cells)))


def could_be_adjacency(matrix: np.ndarray[Any, Any]) -> bool:
    """No vertex is joined to itself, and there are moves enough for a tour. Clues are all different."""
    if matrix.ndim != 2 or not 2 < len(matrix) == matrix.shape[1] or matrix.diagonal().any():
        return False
    entries = matrix[matrix > 0]
    return len(entries) >= len(matrix) - 1 and len(np.unique(entries)) < len(entries)


def matrix_draft(matrix: np.ndarray[Any, Any], labels: list[str] | None = None) -> Draft:
    if matrix.ndim != 2 or len(matrix) != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise InputError(_NOT_SQUARE)
    if not (np.isfinite(matrix) & (matrix >= 0)).all():
        raise InputError("an adjacency matrix has 0 where there is no edge, and else a positive number")
    joined = matrix != 0
    one_way = bool((joined != joined.T).any())
    draft = Draft("an adjacency matrix")
    draft.declare(len(matrix), int(joined.sum()) // 2)
    if labels:
        draft.names = {label: vertex for vertex, label in enumerate(labels)}
    draft.edges = [(a, b, one_way) for a, b in np.argwhere(joined if one_way else np.triu(joined)).tolist()]
    return draft
