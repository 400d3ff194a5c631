"""The work in hand."""

from typing import Any

from fastapi import APIRouter, Response

from kibitz.web.api.forms import Short
from kibitz.web.server.jobs import STREAMED
from kibitz.web.server.services import Using

router = APIRouter(prefix="/jobs", tags=["jobs"])


@router.get("")
async def list_jobs(using: Using, keep: Short | None = None) -> list[dict[str, Any]]:
    """Those that are running or queued; or those kept under a name, even if they have ended."""
    jobs = using.jobs.listed() if keep is None else using.jobs.kept(keep)
    return [{"job": x.id, "state": x.state, "progress": x.stage, "keep": x.name} for x in jobs]


@router.get("/{id}", response_class=Response, responses=STREAMED["responses"])
async def follow_job(id: str, using: Using) -> Response:
    """The stream of a job that was started with `keep`."""
    return using.jobs.follow(id)


@router.delete("/{id}", status_code=204)
async def stop_job(id: str, using: Using) -> None:
    """Its stream ends with what it has found so far. One that has ended is forgotten."""
    using.jobs.stop(id)
