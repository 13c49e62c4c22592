"""serve."""

from __future__ import annotations

from typing import Any

import knightstour as kt
from knightstour.cli.answers import Answer
from knightstour.cli.commands import command
from knightstour.cli.flags import Flag, switch


@command(
    "serve",
    port=Flag(int, "N", "The port on 127.0.0.1; 0 picks a free one."),
    no_open=switch("Print the address and open no browser."),
    json=None,
)
def serve_command(no_open: bool = False, **keywords: Any) -> Answer:
    """Open a local web page to play, design, watch, check and explore tours.

    The page is served to this computer only, and loads nothing from elsewhere. Ctrl-C stops it.

    \b
    Examples:
      knightstour serve
      knightstour serve --port 9000 --no-open
    """
    kt.serve(open_browser=not no_open, **keywords)
    return Answer(None)
