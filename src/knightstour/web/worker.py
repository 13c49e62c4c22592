"""A worker process: reads jobs from the server, one at a time, and writes back progress and answers."""

import os
import queue
import shutil
import sys
import threading
import time
from typing import BinaryIO, NoReturn

from knightstour.runtime.clock import progress
from knightstour.web.answers import answer
from knightstour.web.replies import PROGRESS, Reply, frame, json_reply
from knightstour.web.views import latest_preview

_REPORT_SECONDS = 0.2


class _Outbox:
    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self._next_report = 0.0

    def send(self, reply: Reply) -> None:
        try:
            self._pipe.write(frame(*reply))
            self._pipe.flush()
        except OSError:  # The server has gone.
            _leave()

    def report(self, text: str, fraction: float | None) -> None:
        compiling = text.startswith("compiling")
        if compiling or time.monotonic() >= self._next_report:
            self._next_report = 0.0 if compiling else time.monotonic() + _REPORT_SECONDS
            self.send(json_reply({"text": text, "fraction": fraction} | latest_preview(), PROGRESS))


def _listen(pipe: BinaryIO, jobs: queue.SimpleQueue[tuple[str, bytes]]) -> None:
    """Pass jobs on. The pipe closes when the server dies, and then this process ends too, even mid-job."""
    while header := pipe.readline():
        name, length = header.decode().split()
        jobs.put((name, pipe.read(int(length))))
    _leave()


def _leave() -> NoReturn:
    os.chdir(os.path.dirname(sys.argv[1]))  # Windows keeps a folder that a process is in.
    shutil.rmtree(sys.argv[1], ignore_errors=True)  # The folder that the server made for this process.
    os._exit(0)


def main() -> None:
    # The pipes move off the standard streams, where a job could read or print into them.
    inbox, outbox = os.fdopen(os.dup(0), "rb"), _Outbox(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    jobs: queue.SimpleQueue[tuple[str, bytes]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(inbox, jobs), daemon=True).start()
    with progress(outbox.report):
        while True:
            outbox.send(answer(*jobs.get()))


if __name__ == "__main__":
    main()
