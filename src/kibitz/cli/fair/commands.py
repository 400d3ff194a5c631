"""`kibitz fair`: shuffle, audit a shuffle, and verify a deal."""

import re
import sys
from dataclasses import asdict
from io import BufferedReader
from typing import cast

import click

from kibitz.cli import options, output, writing
from kibitz.cli.fair.bag import bag
from kibitz.cli.fair.odds import odds, streak
from kibitz.core.errors import InputError, printable, quoted, whole_number
from kibitz.core.io import files

_SHOWN_FAILURES = 5


@click.group(commands=[bag, odds, streak])
def fair() -> None:
    """Deal fairly, prove it, and test other programs' shuffles."""


@fair.command()
@click.argument("file", required=False)
@click.option("--items", "size", type=int, metavar="N", help="Shuffle the numbers 1 to N.")
@click.option("--count", type=int, default=1, metavar="K", help="How many deals.  [default: 1]")
@click.option("--method", default="fisher-yates", metavar="M", help="[default: fisher-yates]")
@click.option("--seed", type=int, help="For simulation only.  [default: the system's randomness]")
@options.encoding
@options.as_json
def shuffle(
    file: str | None, size: int | None, count: int, method: str, seed: int | None, as_json: bool
) -> None:
    """Shuffle the items in FILE (- is standard input), and print a deal a line.

    The right methods are fisher-yates, random-keys and insertion.

    \b
    These are WRONG, and only there to show what `audit` finds:
      broken-swap-any      swaps each item with any position
      broken-sattolo       never leaves an item in place
      broken-modulo        takes a random byte modulo n
      broken-tied-keys     sorts by keys from 0 to 255
      broken-riffles       riffles ten times
      broken-fixed-swaps   makes a fixed count of swaps
      broken-20-bit-seed   has a million orders
      broken-32-bit-seed   has four billion orders
      broken-clock-seed    is seeded by milliseconds since midnight: the first
                           deal now, and any others at random times of day
    """
    from kibitz.fair import SeededSource, SystemSource, broken, items, shuffles

    methods = shuffles.METHODS | broken.METHODS
    if method not in methods:
        raise InputError(f"there is no method {quoted(method)}; use one of {', '.join(methods)}")
    if (file is None) == (size is None):
        raise InputError("give either a FILE of items or --items N")
    whole_number("--count", count, 1)
    if file is None:
        deck = [str(n + 1) for n in range(whole_number("--items", size, 1, items.MOST_ITEMS))]
    else:
        notes: list[str] = []
        deck = items.parse_items(
            *options.text_of(file, items.LARGEST_FILE, "a list of items"), notes
        )
        output.notify(
            [*notes, f"Read {output.counted(len(deck), 'item')}: {quoted(' | '.join(deck[:30]))}"]
        )
    if method in broken.METHODS:
        output.notify([f"Warning: {method} is a WRONG shuffle. Never deal a real game with it."])
    deck = deck if as_json else list(map(items.spelled, deck))
    source = SystemSource() if seed is None else SeededSource(seed)
    for number in range(count):
        now = method == "broken-clock-seed" and seed is None and not number
        deal = broken.clock_shuffle(deck) if now else methods[method](deck, source)
        output.report(as_json, {"deal": deal}, " ".join(deal))


@fair.command(cls=writing.Command)
@click.argument("file")
@click.option(
    "--deck",
    metavar="DECK",
    help="What should be there, in its starting order: a file, a list, a range such as 1-52, "
    "cards, or a tile set such as english.  [default: what the deals show, sorted]",
)
@click.option(
    "--columns",
    metavar="LIST",
    help="Which columns hold the deal, such as 2-6 or 1,3,4.  [default: all but labels]",
)
@click.option(
    "--hands",
    metavar="SIZES",
    help="The sizes of the sorted hands along a line, such as 13 or 2,2,5; the last repeats. "
    "1 says that nothing was sorted.  [default: what the deals show]",
)
@click.option(
    "--replacement", is_flag=True, help="Each item is drawn from the full deck, as dice are."
)
@click.option(
    "--field",
    "fields",
    metavar="NAME",
    multiple=True,
    help="Which arrays of a JSON object make a deal.",
)
@click.option("--report", "page", type=writing.OUTPUT, help="Write an HTML page with a heat map.")
@click.option("--all", "show_all", is_flag=True, help="List every test.")
@options.encoding
@options.as_json
def audit(
    file: str,
    deck: str | None,
    columns: str | None,
    hands: str | None,
    replacement: bool,
    fields: tuple[str, ...],
    page: str | None,
    show_all: bool,
    as_json: bool,
) -> None:
    """Test the deals in FILE (- is standard input) for bias.

    A deal is a line of items, separated by spaces, commas, semicolons or tabs, or a JSON array.
    Exits with 1 if the deals fail, and with 2 if the audit is inconclusive.
    """
    from kibitz.fair.auditor.reading.arguments import numbered_as, typed_columns, typed_hands
    from kibitz.fair.auditor.reading.lines import read_deals
    from kibitz.fair.auditor.verdict import judge

    stated = None if deck is None else _deck(deck)
    chosen, sizes = typed_columns(columns), typed_hands(hands)
    if file == "-" and sys.stdin:
        deals = read_deals(
            cast(BufferedReader, sys.stdin.buffer), "standard input", stated, fields, chosen
        )
    else:
        with files.open_file(file, "deals") as stream:
            deals = read_deals(stream, file, stated, fields, chosen)
    stated = numbered_as(deals, stated, deck)
    with output.progress_bar() as progress:
        result = judge(deals, stated, progress, hands=sizes, replacement=replacement)
    if as_json or not sys.stdout.isatty():  # otherwise the summary shows them
        output.notify(result.notes)
    listed = (
        result.tests if show_all else [x for x in result.tests if not x.passed][:_SHOWN_FAILURES]
    )
    rows = [(x.name, f"{x.p:.2g}", x.detail) for x in listed]
    table = "\n\n" + output.table(("Test", "p", "What it saw"), rows, (0, 2)) if rows else ""
    facts = {name: value for name, value in vars(result).items() if name[0] != "_"}
    output.report(as_json, facts | {"tests": list(map(asdict, result.tests))}, f"{result}{table}")
    if page is not None:
        result.write_report(page)
    if result.needs:
        output.notice(f"There is no verdict without --{result.needs}.")
    if result.verdict == "inconclusive":
        sys.exit(output.BAD_INPUT)
    if not result:
        sys.exit(output.NEGATIVE)


def _deck(text: str) -> list[str]:
    from kibitz.fair import items
    from kibitz.fair.auditor.deals import clean
    from kibitz.fair.auditor.reading.arguments import typed_deck

    if files.exists(text):
        notes: list[str] = []
        listed = items.read_items(text, notes)
        output.notify(notes)
        return list(map(clean, listed))
    if typed := typed_deck(text):
        return typed
    from kibitz.scrabble import TileSet
    from kibitz.scrabble.rules.catalogue import TILE_SETS
    from kibitz.scrabble.rules.tiles import tile_names

    if not TILE_SETS.shipped(text):
        raise InputError(f"--deck {quoted(text)} is no file, list, range or known deck")
    return tile_names(TileSet.load(text))


@fair.command()
@click.argument("record")
@click.option("--receipts", metavar="FILE", multiple=True, help="A player's own. May be repeated.")
@click.option("--host-key", metavar="KEY", help="The host's public key, or a file that holds it.")
@options.as_json
def verify(record: str, receipts: tuple[str, ...], host_key: str | None, as_json: bool) -> None:
    """Replay a deal's signed RECORD. Exits with 1 at the first step that is wrong."""
    from kibitz.core.io.text import read_text
    from kibitz.fair import verify
    from kibitz.fair.deals import documents

    if host_key is not None and files.exists(host_key):
        path, host_key = host_key, read_text(host_key, files.MEGABYTE, "a public key")
        if "secret" in host_key:
            raise InputError(f"{path} holds a secret key; `kibitz fair key` prints the public one")
        host_key = next(iter(re.findall("[0-9a-fA-F]{64,}", host_key)), host_key)
    document = record
    if record == "-" and sys.stdin:
        data = files.read_stream(sys.stdin.buffer, "standard input", documents.LARGEST, "a record")
        document = documents.parse(data, "standard input")
    result = verify(document, receipts, host_key)
    lines = [f"FAIL at {result.error}."]
    if result:
        lines = [
            f"PASS: {output.counted(result.steps, 'step')} of the game {quoted(result.game or '')} "
            "drew what was due, and spent only what was held.",
            f"Seats: {', '.join(map(quoted, result.seats))}. Host's key: {result.host_key}",
            f"The bag held: {printable(_summary(result.items))}",
            *(f"Not checked: {gap}" for gap in result.unchecked),
        ]
    output.report(as_json, asdict(result), "\n".join(lines))
    if not result:
        sys.exit(output.NEGATIVE)


def _summary(items: list[str]) -> str:
    from collections import Counter

    return " ".join(f"{item}×{n}" if n > 1 else item for item, n in Counter(items).items())


@fair.command()
@click.argument("file", type=writing.STORE)
@options.as_json
def key(file: str, as_json: bool) -> None:
    """Print the public key of the host's key in FILE, which is made if it is not there."""
    from kibitz.fair import HostKey

    is_new = not files.exists(file)
    public = HostKey.open(file).public
    if is_new:
        output.notice(f"Made a new secret key in {file}. Publish only the line below.")
    output.report(as_json, {"public": public}, public)
