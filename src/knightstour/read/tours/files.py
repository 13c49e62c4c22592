"""The tours in a file. A saved one says what it is. For free text, the readers offer and one score picks."""

from __future__ import annotations

import re
from functools import partial

from knightstour.outcome.errors import InputError
from knightstour.read.hints import Hints, Reading
from knightstour.read.saved.tours import NPY_SIGNATURE, body_text, json_object, saved_reading
from knightstour.read.source import Source, simplified
from knightstour.read.tables.markup import plain
from knightstour.read.tours.arrays import read_saved_array
from knightstour.read.tours.chess import algebraic_readings
from knightstour.read.tours.choosing import choose, score
from knightstour.read.tours.grids import grid_readings
from knightstour.read.tours.lists import list_readings
from knightstour.read.tours.sections import read_sections, require_few_tours

_ROW_AND_COLUMN = re.compile(r"(?i)(?<![a-z0-9])r([0-9]{1,7})c([0-9]{1,7})(?![a-z0-9])")


def read_tours(source: Source, hints: Hints) -> list[Reading]:
    """A reading of each tour in the file. Most files hold one."""
    if isinstance(source.data, bytes) and source.data.startswith(NPY_SIGNATURE):
        return [read_saved_array(source.data, hints)]
    text = simplified(source.text)
    lines = text.strip().split("\n") if text.lstrip().startswith('{"') else []
    if len(lines) > 1 and all(line.startswith('{"') and '"path"' in line for line in lines):
        require_few_tours(len(lines))
        readings = [
            reading for line in lines for reading in _read_text(line, hints)
        ]  # As `list` prints them.
    else:
        readings = _read_text(text, hints)
    return [reading.noted(source.notes) for reading in readings]


def _read_text(text: str, hints: Hints) -> list[Reading]:
    if (fields := json_object(text)) is not None:
        if saved := saved_reading(fields, hints):
            return [saved]
        text = simplified(Source(body_text(fields)).text)
    text = plain(text)
    if _ROW_AND_COLUMN.search(text[:20_000]):
        text = _ROW_AND_COLUMN.sub(r"(\1,\2)", text)
    if re.search(r"[0-9][.,]? \.\.\.,? +[0-9]", text[:20_000]) and "[" in text[:200]:
        raise InputError("the array was printed with ... in place of some cells: save it whole")
    if not re.search("[0-9]", text):
        raise InputError("the input has no step numbers and no squares, so it is not a tour")
    several = read_sections(text, partial(_read_one, hints=hints))
    try:
        whole = _read_one(text, hints)
    except InputError:
        if several:
            return several
        raise
    if any(score(one, hints)[:2] >= score(whole, hints)[:2] for one in several):
        return several
    return [whole]


def _read_one(text: str, hints: Hints) -> Reading:
    return choose([partial(read, text) for read in (grid_readings, algebraic_readings, list_readings)], hints)
