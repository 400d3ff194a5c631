"""`kibitz serve`."""

import click

from kibitz.cli import options


@click.command()
@click.option("--port", default=8642, metavar="N", help="0 takes any free one.  [default: 8642]")
@click.option(
    "--host", default="127.0.0.1", metavar="ADDRESS", help="Any but this machine's needs --token."
)
@click.option(
    "--token", envvar="KIBITZ_TOKEN", metavar="SECRET", help="That visitors need; or KIBITZ_TOKEN."
)
@options.database
@options.threads
def serve(port: int, host: str, token: str | None, db: str | None, threads: int | None) -> None:
    """Start the web app, and print its address. --db is the arena's."""
    from kibitz.web.running import run

    run(host, port, token, db, threads, lambda address: click.echo(f"Kibitz is at {address}"))
