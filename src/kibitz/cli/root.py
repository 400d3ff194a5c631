"""The top command, and the one place where errors become messages and exit codes."""

import gc
import io
import sys

import click

from kibitz import __version__
from kibitz.cli.arena.commands import arena
from kibitz.cli.fair.commands import fair
from kibitz.cli.go.commands import go
from kibitz.cli.output import BAD_INPUT, INTERRUPTED
from kibitz.cli.scrabble.commands import scrabble
from kibitz.cli.serve import serve
from kibitz.cli.wordle.commands import wordle
from kibitz.cli.words.commands import words
from kibitz.core.errors import InputError


class _Root(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """A command that was typed without its group is pointed to."""
        found = super().get_command(ctx, cmd_name)
        homes = [x for x, y in self.commands.items() if cmd_name in getattr(y, "commands", ())]
        if found is None and homes and not ctx.resilient_parsing:
            meant = " or ".join(f"'kibitz {home} {cmd_name}'" for home in homes)
            ctx.fail(f"No such command {cmd_name!r}. Did you mean {meant}?")
        return found


@click.group(cls=_Root, commands=[arena, fair, go, scrabble, serve, wordle, words])
@click.version_option(__version__, message="kibitz %(version)s")
def kibitz() -> None:
    """Play and analyse games of skill and chance."""


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    gc.set_threshold(100_000)  # big lists of words and positions hold no cycles to look for
    try:
        sys.exit(kibitz.main(prog_name="kibitz", standalone_mode=False, windows_expand_args=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(BAD_INPUT)
    except OSError as error:  # files have their own messages, so this is the output
        click.echo(f"Error: cannot write the results: {error.strerror}", err=True)
        sys.stdout = None
        sys.exit(BAD_INPUT)
    except MemoryError:
        click.echo("Error: out of memory; ask for fewer results, or use a shorter list", err=True)
        sys.exit(BAD_INPUT)
    except click.Abort:
        sys.exit(INTERRUPTED)
