"""The jobs that read a dropped file. The page sends its bytes, which are read as the command reads them."""

from knightstour.model.board import Board
from knightstour.model.errors import InputError
from knightstour.model.piece import KNIGHT
from knightstour.model.words import counted
from knightstour.read.boards import BoardReading, read_board_file
from knightstour.read.decoding import decode
from knightstour.read.hints import Hints
from knightstour.read.images import read_image
from knightstour.web.fields import Fields, require_showable
from knightstour.web.views import Json
from knightstour.write.layouts import layout
from knightstour.write.saved_puzzles import read_puzzles


def shape_job(fields: Fields) -> Json:
    """A board from an `image`, a `file` or `text`, how it was read, and the settings that it `named`."""
    if "image" in fields:
        picture = read_image(fields.data("image"), _picture_size(fields), fields.text("hole") or None)
        return _described(picture) | {"hole": picture.hole}
    content = fields.data("file") if "file" in fields else fields.text("text")
    if puzzles := read_puzzles(content):
        first = puzzles[0]
        said = f"the first of {counted(len(puzzles), 'saved puzzle')}"
        reading = BoardReading(first.board, said, first.piece, first.closed)
    else:
        reading = read_board_file(content, Hints())
    named: Json = {"topology": reading.board.topology}
    if reading.piece:
        named |= {"piece": reading.piece.name, "closed": reading.closed}
    return _described(reading) | {"named": named}


def _picture_size(fields: Fields) -> int | tuple[int, ...] | None:
    """Both `sides`, or the longer `side`, or else one square a pixel."""
    if "sides" in fields:
        if len(sides := Board(fields.numbers("sides")).shape) != 2:
            raise InputError("a picture has two sides")
        require_showable(sides)
        return sides
    if (side := fields.number("side")) is not None:
        require_showable(Board((side, 1)).shape)
    return side


def _described(reading: BoardReading) -> Json:
    require_showable(reading.board.shape)
    return {"status": "found", "layout": layout(reading.board, KNIGHT), "reading": reading.text}


def decode_job(fields: Fields) -> Json:
    """A file's text, or None if it is not text. Checking the file itself then reads it, or says why not."""
    data = fields.data("file")
    try:
        return {"status": "found", "text": decode(data)}
    except InputError:
        return {"status": "found", "text": None}
