"""The library of games and reviews, of every kind."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.concurrency import run_in_threadpool

from kibitz.web.server.services import Using
from kibitz.web.server.store import Kind, Listing

router = APIRouter(prefix="/library", tags=["library"])


@dataclass(frozen=True)
class Found:
    games: list[Listing]
    total: int


@router.get("")
def search_library(
    using: Using,
    search: Annotated[str, Query(max_length=200, description="Names, words or notes")] = "",
    kind: Kind | None = None,
    deleted: bool = False,
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
    count: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> Found:
    """The latest first."""
    return Found(*using.store.search(search, kind, deleted=deleted, skip=skip, count=count))


@router.get("/{id}")
def get_listing(id: str, using: Using) -> Listing:
    return using.store.listing(id)


@router.delete("/{id}", status_code=204)
async def delete_game(id: str, using: Using) -> None:
    """It can be restored."""
    await run_in_threadpool(lambda: using.store.remove(using.store.listing(id).kind, id))
    using.club.forget(id)


@router.post("/{id}/restore")
def restore_game(id: str, using: Using) -> Listing:
    using.store.restore(id)
    return using.store.listing(id)


@router.delete("/deleted/{id}", status_code=204)
def erase_game(id: str, using: Using) -> None:
    """For good. It must have been deleted first."""
    using.store.erase(id)
