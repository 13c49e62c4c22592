"""The `serve` command."""

from typing import Annotated

from typer import Option

from knightstour.web.server import DEFAULT_PORT, serve


def serve_command(
    port: Annotated[
        int, Option("--port", metavar="N", help="The port on 127.0.0.1; 0 picks a free one.")
    ] = DEFAULT_PORT,
    no_open: Annotated[bool, Option("--no-open", help="Print the address and open no browser.")] = False,
) -> None:
    """Open a local web page to play, design, watch, check and explore tours.

    The page is served to this computer only, and loads nothing from elsewhere. Ctrl-C stops it.

    \b
    Examples:
      knightstour serve
      knightstour serve --port 9000 --no-open
    """
    serve(port, open_browser=not no_open)
