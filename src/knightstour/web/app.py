"""The routes: the page's own files, its jobs, and their progress. They are private to the page."""

import asyncio
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from knightstour.runtime.machine import format_bytes
from knightstour.web import limits
from knightstour.web.choices import choices_module
from knightstour.web.guards import OwnPageOnly, json_response
from knightstour.web.jobs import LOOKUPS, SEARCHES
from knightstour.web.pool import Job, Pool
from knightstour.web.replies import Reply, refusal

_STATIC = Path(__file__).parent / "static"
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

# The first jobs, run before anyone asks, so that the first move and the first hint come at once.
_WARM_UPS = {"board": b'{"shape": [5, 5]}', "outlook": b'{"shape": [6, 6], "path": [0, 8, 4]}'}


class Site:
    """Look-ups have workers of their own, so that no number of searches holds them up."""

    def __init__(self) -> None:
        self._lookups = Pool(limits.MAX_LOOKUPS, limits.MAX_LOOKUP_SECONDS)
        self._searches = Pool(limits.MAX_SEARCHES, limits.MAX_SEARCH_SECONDS)
        self._running: dict[str, Job] = {}
        # A request picks from this table, and its text never becomes part of a path.
        self._files = {
            file.relative_to(_STATIC).as_posix(): file
            for file in _STATIC.rglob("*")
            if file.suffix in _MEDIA_TYPES
        }
        routes = [
            Route("/api/progress/{ticket}", self._progress),
            Route("/api/{name}", self._job, methods=["POST"]),
            Route("/choices.js", self._choices),
            Route("/{name:path}", self._file),
        ]
        self.app = Starlette(routes=routes, middleware=[Middleware(OwnPageOnly)])

    async def warm_up(self) -> None:
        await asyncio.gather(*(self._run(Job(name, body)) for name, body in _WARM_UPS.items()))

    async def close(self) -> None:
        await asyncio.gather(self._lookups.close(), self._searches.close())

    async def _run(self, job: Job) -> Reply:
        return await (self._searches if job.name in SEARCHES else self._lookups).run(job)

    async def _file(self, request: Request) -> Response:
        file = self._files.get(request.path_params["name"] or "index.html")
        if file is None:
            return json_response(refusal(404, "input", "there is no such page"))
        return Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])

    async def _choices(self, _request: Request) -> Response:
        return Response(choices_module(), media_type=_MEDIA_TYPES[".js"])

    async def _progress(self, request: Request) -> Response:
        job = self._running.get(request.path_params["ticket"])
        return json_response(Reply(200, job.progress if job else b"{}"))

    async def _job(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in SEARCHES and name not in LOOKUPS:
            return json_response(refusal(404, "input", "there is no such job"))
        body = await _read_body(request)
        if isinstance(body, Reply):
            return json_response(body)
        ticket = request.query_params.get("ticket", "")
        job = self._running[ticket] = Job(name, body)
        # After the body, the only message left is that the client has gone, which is how it cancels.
        leaving = asyncio.ensure_future(request.receive())
        leaving.add_done_callback(lambda _: job.cancel())
        try:
            return json_response(await self._run(job))
        finally:
            leaving.cancel()
            self._running.pop(ticket, None)


async def _read_body(request: Request) -> bytes | Reply:
    if request.headers.get("content-type", "").split(";")[0].strip().lower() != "application/json":
        return refusal(415, "input", "a request must be sent as application/json")
    body = bytearray()
    size = 0
    try:
        async with asyncio.timeout(limits.MAX_UPLOAD_SECONDS):
            # What is past the limit is read and dropped: a client that is cut off never sees the reason.
            async for chunk in request.stream():
                size += len(chunk)
                if size <= limits.MAX_REQUEST_BYTES:
                    body += chunk
    except (TimeoutError, ClientDisconnect):
        if size <= limits.MAX_REQUEST_BYTES:
            return refusal(408, "limit", f"the request did not arrive within {limits.MAX_UPLOAD_SECONDS:g} s")
    if size > limits.MAX_REQUEST_BYTES:
        limit = format_bytes(limits.MAX_REQUEST_BYTES)
        return refusal(413, "limit", f"the request is past the limit of {limit}")
    return bytes(body)
