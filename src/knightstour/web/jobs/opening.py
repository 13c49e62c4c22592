"""The jobs that read a dropped file. The page sends its bytes, which are read as the command reads them."""

from knightstour.api.inputs import pose
from knightstour.model.board import Board
from knightstour.model.piece import KNIGHT
from knightstour.outcome.errors import InputError
from knightstour.read.pictures.images import read_image
from knightstour.read.posed import Posed
from knightstour.read.source import Source
from knightstour.web.fields import Fields, require_showable
from knightstour.web.views import Json
from knightstour.write.layouts import layout


def shape_job(fields: Fields) -> Json:
    """A board from an `image`, a `file` or `text`, how it was read, and the settings that it `named`."""
    if "image" in fields:
        picture = read_image(fields.data("image"), _picture_size(fields), fields.text("hole") or None)
        return _described(Posed(picture.board, picture.text)) | {"hole": picture.hole}
    source = Source(fields.data("file") if "file" in fields else fields.text("text"))
    reading = _as_board(source, fields.text("hole") or None)
    named: Json = {"topology": reading.board.topology}
    if reading.piece or reading.closed:
        named |= {"piece": (reading.piece or KNIGHT).name, "closed": reading.closed}
    return _described(reading) | {"named": named}


def _as_board(source: Source, hole: str | None) -> Posed:
    """Design shows no graphs, so what might be either is meant as a board."""
    try:
        return pose(source, hole=hole)
    except InputError as doubt:
        if not any((advice.option, advice.value) == ("read_as", "board") for advice in doubt.advice):
            raise
        return pose(source, hole=hole, read_as="board")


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


def _described(reading: Posed) -> Json:
    if not reading.board.drawable:
        raise InputError("this is a graph, which has no shape to show: the command takes it")
    require_showable(reading.board.shape)
    return {"status": "found", "layout": layout(reading.board, KNIGHT), "reading": reading.text}


def decode_job(fields: Fields) -> Json:
    """A file's text, or None if it is not text. Checking the file itself then reads it, or says why not."""
    data = fields.data("file")
    try:
        return {"status": "found", "text": Source(data).text}
    except InputError:
        return {"status": "found", "text": None}
