"""HTML as plain text."""

import re
from html.parser import HTMLParser

from knightstour.outcome.errors import InputError

_TABLE_END = "\0"  # Keeps two tables apart while the empty lines between rows are closed up.


class WebPage(HTMLParser):
    """What a browser would show, with a line for each row of a table and bars between its cells."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.hidden = self.in_row = False

    @classmethod
    def shown(cls, html: str) -> str:
        page = cls()
        try:
            page.feed(f"{html}</table>")
        except (AssertionError, ValueError):  # So the parser reports a bad declaration, or a huge `&#...;`.
            raise InputError("the HTML is damaged") from None
        return re.sub(r"\|\n\s*\|", "|\n|", "".join(page.parts)).replace(_TABLE_END, "\n")

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.hidden = tag in ("style", "script", "title")
        if tag in ("td", "th"):
            self.parts.append("|")
            self.in_row = True
        elif tag == "tr" or (tag in ("br", "li", "table") and not self.in_row):
            self._end_line()

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        if tag in ("tr", "table", "caption", "h1", "h2", "h3"):
            self._end_line()
        self.parts.append({"span": " ", "div": " ", "p": " ", "table": _TABLE_END}.get(tag, ""))

    def handle_data(self, data: str) -> None:
        if not self.hidden:
            self.parts.append(re.sub(r"\s", " ", data) if self.in_row else data.replace("\xa0", " "))

    def _end_line(self) -> None:
        self.parts.append("|\n" if self.in_row else "\n")
        self.in_row = False
