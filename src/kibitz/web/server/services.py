"""What the routes share."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from kibitz.core.io.files import PathLike
from kibitz.web.server.club.club import Club
from kibitz.web.server.jobs import Jobs
from kibitz.web.server.store import Store


@dataclass(frozen=True)
class Services:
    store: Store
    jobs: Jobs
    club: Club
    arena: PathLike  # its database


async def _of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Using = Annotated[Services, Depends(_of)]
