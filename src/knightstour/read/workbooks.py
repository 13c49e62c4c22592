"""The sheets of a workbook, as the text that copying them would give."""

import io
import re

from knightstour.outcome.errors import InputError, quoted
from knightstour.read.limits import require_bytes, require_cells

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'<dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,9})"')


def is_workbook(data: bytes) -> bool:
    if data.startswith(_ZIP):
        return b"xl/workbook" in data or b"opendocument.spreadsheet" in data[:200]
    return data.startswith(_OLD_OFFICE)


def read_sheets(data: bytes) -> dict[str, str]:
    """The sheets that show anything, by name."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            _require_small(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        tables = {name: book.get_sheet_by_name(name).to_python() for name in shown}
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the library's Rust is no Exception.
        raise InputError(f"the input is a damaged workbook, or not one: {quoted(str(error))}") from None
    texts = {
        name: "".join("\t".join(map(_cell, row)) + "\n" for row in rows) for name, rows in tables.items()
    }
    if not (sheets := {name: text for name, text in texts.items() if text.strip()}):
        raise InputError("the workbook is empty")
    return sheets


def _require_small(data: bytes) -> None:
    """A small file may unpack to a huge one, or have one stray cell that makes its sheet huge."""
    import zipfile  # Every command imports this module, and few read a workbook.

    archive = zipfile.ZipFile(io.BytesIO(data))
    require_bytes(sum(member.file_size for member in archive.infolist()) // 4)  # Most of it is markup.
    for name in archive.namelist():
        if last := _LAST_CELL.search(archive.open(name).read(4096)):
            columns = sum(26**place * (letter - ord("A") + 1) for place, letter in enumerate(last[1][::-1]))
            require_cells((int(last[2]), columns))


def _cell(value: object) -> str:
    """A workbook keeps 7 as 7.0."""
    is_whole = isinstance(value, float) and value.is_integer()
    return f"{value:.0f}" if is_whole else " ".join(str(value).split())
