"""The work in hand."""

from typing import Any

from fastapi import APIRouter

from kibitz.web.server.services import Using

router = APIRouter(prefix="/jobs", tags=["jobs"])


@router.get("")
async def list_jobs(using: Using) -> list[dict[str, Any]]:
    """Those that are running or queued."""
    return [{"job": x.id, "state": x.state, "progress": x.stage} for x in using.jobs.listed()]


@router.delete("/{id}", status_code=204)
async def stop_job(id: str, using: Using) -> None:
    """Its stream ends with what it has found so far. One that has ended is no error."""
    for job in using.jobs.listed():
        if job.id == id:
            job.stopping.set()
