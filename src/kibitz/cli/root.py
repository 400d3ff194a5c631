"""The top command, and the one place where errors become messages and exit codes."""

import gc
import io
import sys
from importlib import import_module

import click

from kibitz import __version__
from kibitz.cli.output import BAD_INPUT, INTERRUPTED
from kibitz.core.errors import InputError

_MODULES = {
    "arena": "arena.commands",
    "fair": "fair.commands",
    "go": "go.commands",
    "scrabble": "scrabble.commands",
    "serve": "serve",
    "study": "study.commands",
    "wordle": "wordle.commands",
    "words": "words.commands",
}


class _Root(click.Group):
    """It imports only the group that is called."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """A command that was typed without its group is pointed to."""
        for name in [cmd_name] if cmd_name in _MODULES else _MODULES:
            self.add_command(getattr(import_module(f"kibitz.cli.{_MODULES[name]}"), name))
        found = super().get_command(ctx, cmd_name)
        homes = [x for x in _MODULES if cmd_name in getattr(self.commands.get(x), "commands", ())]
        if found is None and homes and not ctx.resilient_parsing:
            meant = " or ".join(f"'kibitz {home} {cmd_name}'" for home in homes)
            ctx.fail(f"No such command {cmd_name!r}. Did you mean {meant}?")
        return found


@click.group(cls=_Root)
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
