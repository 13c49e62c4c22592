"""Starts and stops the server, on the loopback address only."""

import asyncio
import errno
import os
import socket
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager

from knightstour.api.inputs import whole_number
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError

HOST = "127.0.0.1"
DEFAULT_PORT = 8064


def serve(port: int = DEFAULT_PORT, *, open_browser: bool = True) -> None:
    """Serve the web page on 127.0.0.1 and print its address. This runs until it is interrupted.

    Port 0 picks a free port. A port that is in use raises InputError.
    """
    with running(port) as address:
        print(f"Serving on {address} (Ctrl-C stops it)", flush=True)
        if open_browser:
            webbrowser.open(address)
        while True:
            time.sleep(0.2)  # On Windows a notebook's interrupt does not end a sleep.


@contextmanager
def running(port: int) -> Iterator[str]:
    """Serve while the block runs, and give it the address.

    The server has a thread and an event loop of its own, so that it also starts from a notebook.
    """
    with _listen(port) as listener:
        import uvicorn

        from knightstour.web.app import Site

        site, stop = Site(), threading.Event()
        config = uvicorn.Config(
            site.app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        server = uvicorn.Server(config)

        async def live() -> None:
            tasks = asyncio.gather(server.serve([listener]), site.warm_up())
            while not stop.is_set():
                await asyncio.sleep(0.1)
            await site.close()
            server.should_exit = True
            await tasks

        thread = threading.Thread(target=lambda: asyncio.run(live()), daemon=True)
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        thread.start()
        try:
            yield address
        finally:
            stop.set()
            thread.join()


def _listen(port: int) -> socket.socket:
    port = whole_number(port, "the port", most=65535)
    try:
        return socket.create_server((HOST, port), backlog=256)
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0).lower()
        advice = Advice("Choose another with {}; 0 picks a free one", "port")
        raise InputError(f"cannot listen on port {port}: {cause}", advice) from None
