"""`kibitz serve`."""

from pathlib import Path
from typing import Any

import click

from kibitz.cli import options

_PEM = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.option("--port", default=8642, metavar="N", help="0 takes any free one.  [default: 8642]")
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS", help="Any but this machine's needs --token."
)
@click.option(
    "--token", envvar="KIBITZ_TOKEN", metavar="SECRET", help="The host's own; or KIBITZ_TOKEN."
)
@click.option(
    "--tls/--no-tls", default=None, help="Speak HTTPS.  [default: if other machines can connect]"
)
@click.option("--cert", type=_PEM, help="Your certificate, in PEM; by default, one is made.")
@click.option("--key", type=_PEM, help="Its private key, if that is in another file.")
@click.option("--url", metavar="URL", help="The address of an HTTPS proxy that is in front.")
@options.database
@options.threads
def serve(port: int, db: str | None, threads: int | None, **access: Any) -> None:
    """Start the web app, and print its address. --db is the arena's."""
    from kibitz.web.running import run
    from kibitz.web.server.access import Access

    run(Access(**access), port, db, threads, click.echo)
