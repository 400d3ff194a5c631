"""Long work. A job is one request, answered by a stream of JSON lines, so it ends with its page.

But one whose request has `?keep=NAME` goes on. A page finds it again by that name, and follows it.
"""

import asyncio
import gc
import logging
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from kibitz.core.errors import InputError, printable
from kibitz.core.tasks.executors import Stopped
from kibitz.core.tasks.task import Task
from kibitz.web.server.store import NotFound

RUNNING, WAITING = 4, 28
_MOST_ENDED = 20  # kept jobs whose outcome no page has collected
_PULSE = 0.15  # seconds
_PATIENCE = 1.0  # for a job's first word: if that is an error, it can still be a 400


class Busy(InputError):
    status = 429


class Job:
    """Its work is given the `task`, and what that reports is kept for the page to collect."""

    future: "Future[dict[str, Any]]"

    def __init__(self, threads: int) -> None:
        self.id, self.stopping = secrets.token_hex(8), threading.Event()
        self.task = Task(threads, self._progress, self._update, self.stopping.is_set)
        self.state = "queued"
        self.stage: dict[str, Any] | None = None
        self.latest: object = None
        self.name: str | None = None  # that it is kept under

    def _progress(self, stage: str, done: int, total: int) -> None:
        self.stage = {"stage": stage, "done": done, "total": total}

    def _update(self, result: object) -> None:
        self.latest = result

    def has_got_somewhere(self) -> bool:
        """A stage that has only begun may still find the input bad."""
        return bool(self.latest or (self.stage and self.stage["done"]))


class Jobs:
    def __init__(self, threads: int) -> None:
        self._threads, self._pool = threads, ThreadPoolExecutor(RUNNING, "job")
        self._open: dict[str, Job] = {}
        self._kept: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, work: Callable[[Task], object]) -> Response:
        job = Job(self._threads)
        with self._lock:
            if len(self._open) >= RUNNING + WAITING:
                raise Busy("too much work is waiting; stop some, or try again soon")
            self._open[job.id] = job
        job.future = self._pool.submit(self._run, job, work)
        job.future.add_done_callback(lambda _: self._end(job))
        return _Stream(job, self)

    def keep(self, job: Job, name: str) -> None:
        ended = [x for x in self._kept.values() if x.future.done()]
        for old in ended[:-_MOST_ENDED]:
            del self._kept[old.id]
        job.name, self._kept[job.id] = name, job

    def kept(self, name: str) -> list[Job]:
        return [job for job in self._kept.values() if job.name == name]

    def follow(self, id: str) -> Response:
        if id not in self._kept:
            raise NotFound("there is no such job")
        return _Stream(self._kept[id], self)

    def stop(self, id: str) -> None:
        if job := self._open.get(id):
            job.stopping.set()
        else:
            self._kept.pop(id, None)

    def _end(self, job: Job) -> None:
        job.state = "stopped" if job.future.cancelled() else job.future.result()["state"]
        del self._open[job.id]

    def listed(self) -> list[Job]:
        return list(self._open.copy().values())

    def stop_all(self) -> None:
        for job in self.listed():
            job.stopping.set()

    def close(self) -> None:
        self.stop_all()
        self._pool.shutdown(cancel_futures=True)

    @staticmethod
    def _run(job: Job, work: Callable[[Task], object]) -> dict[str, Any]:
        job.state = "running"
        try:
            result = work(job.task)
            return {"state": "stopped" if job.task.stop() else "done", "result": result}
        except Stopped:
            return {"state": "stopped"}
        except InputError as error:
            status = getattr(error, "status", 400)
            return {"state": "failed", "detail": printable(str(error)), "status": status}
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            return {
                "state": "failed",
                "detail": "Kibitz failed; its terminal says more",
                "status": 500,
            }
        finally:
            gc.collect()  # a search's few objects may hold large tables, unknown to Python


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


class _Stream(Response):
    def __init__(self, job: Job, jobs: Jobs) -> None:
        super().__init__()
        self._job, self._future, self._jobs = job, job.future, jobs

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if name := Request(scope).query_params.get("keep"):
            self._jobs.keep(self._job, name[:100])
        gone = asyncio.ensure_future(_disconnection(receive))
        try:
            with suppress(OSError):
                await self._follow(scope, receive, send, gone)
        finally:
            gone.cancel()
            if not self._job.name:
                self._job.stopping.set()
                self._future.cancel()

    async def _follow(
        self, scope: Scope, receive: Receive, send: Send, gone: "asyncio.Future[Any]"
    ) -> None:
        job, ended = self._job, asyncio.wrap_future(self._future)

        async def pause() -> None:
            if job.task.stop():
                self._future.cancel()  # if it is still queued
            await asyncio.wait([ended, gone], timeout=_PULSE, return_when=asyncio.FIRST_COMPLETED)

        async def say(fields: dict[str, Any], more: bool) -> None:
            body = to_json({"job": job.id} | fields, inf_nan_mode="null") + b"\n"
            await send({"type": "http.response.body", "body": body, "more_body": more})

        def outcome() -> dict[str, Any]:
            return {"state": "stopped"} if self._future.cancelled() else self._future.result()

        for _ in range(0 if job.name else round(_PATIENCE / _PULSE)):
            if not (ended.done() or job.has_got_somewhere()):
                await pause()
        if not job.name and ended.done() and (last := outcome())["state"] == "failed":
            return await JSONResponse({"detail": last["detail"]}, last["status"])(
                scope, receive, send
            )
        headers = [(b"content-type", b"application/x-ndjson")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        said = None
        while not self._future.done() and not gone.done():
            latest = job.latest
            news, said = None if latest is said else latest, latest
            state = "queued" if job.state == "queued" else "running"  # it may have just ended
            await say({"state": state, "progress": job.stage, "result": news}, True)
            await pause()
        if self._future.done():
            await say(outcome(), False)


STREAMED: dict[str, Any] = {
    "response_class": Response,
    "openapi_extra": {
        "parameters": [
            {
                "name": "keep",
                "in": "query",
                "schema": {"type": "string", "maxLength": 100},
                "description": "A name. With one, the job goes on when its request is closed.",
            }
        ]
    },
    "responses": {
        200: {
            "description": "A job: JSON lines with its id as `job`, its `state`, and any "
            "`progress` and `result`. The last state is done, stopped, or failed with a `detail`.",
            "content": {"application/x-ndjson": {}},
        }
    },
}
"""For the decorator of a route that starts a job."""
