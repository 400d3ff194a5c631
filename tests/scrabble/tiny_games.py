"""Games small enough for an exhaustive search, with words, boards and rules of their own."""

import random
from collections import Counter
from itertools import product

from kibitz.scrabble import Layout, Position, Rules, TileSet
from kibitz.scrabble.engine.backend import Techniques
from kibitz.scrabble.engine.engine import assemble
from kibitz.words import Lexicon

POINTS = {"?": 0, "A": 1, "B": 3, "C": 2, "Q": 8, "S": 1, "T": 1, "V": 4, "X": 8}
ALPHABET = TileSet({x: (1, n) for x, n in POINTS.items()}).alphabet


def small_engine(words, tiles, layout="standard", build=None, **settings):
    counts = Counter(tiles)
    tile_set = TileSet({x: (counts[x], points) for x, points in POINTS.items()})
    rules = Rules(tile_set, layout, **settings)
    return assemble(words, rules, techniques=Techniques(build=build))


def tiny_games(seed, tiles, build=None, side=5, extra="", **rules):
    """Tiny games: an engine, a board, and the `tiles(rng)` other tiles of the set, then `extra`."""
    rng = random.Random(seed)
    spellings = ["".join(x) for n in (2, 3, 4) for x in product("ABCQ", repeat=n)]
    while True:
        words = [
            x
            for x in spellings
            if rng.random() < 0.9 * 0.45 ** (len(x) - 1) / (1 + 2 * x.count("Q"))
        ]
        lexicon = Lexicon.from_words([*words, "AB"], alphabet=ALPHABET)
        rows, columns = rng.randint(3, side), rng.randint(3, side)
        squares = [rng.choices("......'-\"#", k=columns) for _ in range(rows)]
        squares[rows // 2][columns // 2] = "-"
        layout = Layout(map("".join, squares))
        roomy = small_engine(lexicon, "AABBCQ?" * 9, layout, build)
        for _ in range(10):
            position = Position(rules=roomy.rules)
            for _ in range(rng.choice([0, 1, 2, 2, 3])):
                position = position.with_rack("".join(rng.choices("AABBCQ?", k=3)))
                position = position.after(rng.choice(roomy.moves(position, 5, by="score")))
                position = Position(position.cgp.split()[0] + " / 0/0 0", rules=roomy.rules)
            on_board = ["?" if x.islower() else x for row in position.board for x in row if x]
            rest = "".join(rng.choices("AAAABBBCCQ?", k=tiles(rng))) + extra
            own = {"scoreless_limit": rng.choice([1, 2, 3, 6, 6, 6]), **rules}
            engine = small_engine(lexicon, [*on_board, *rest], layout, build, **own)
            yield (
                rng,
                engine,
                position.cgp.split()[0],
                rest,
                rng.randrange(own["scoreless_limit"]),
            )
