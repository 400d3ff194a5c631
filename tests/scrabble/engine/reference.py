"""A slow and plain move generator: try every word in every place. It shares no code with Kibitz."""

from itertools import product

LETTER_PREMIUM = {"'": 2, '"': 3, "^": 4}
WORD_PREMIUM = {"-": 2, "=": 3, "~": 4}


def placements(position, words, rack):
    """Each playable set of (square, tile), and its score. A word is a tuple of letters."""
    layout = position.rules.layout
    board = {(r, c): x for r, row in enumerate(position.board) for c, x in enumerate(row) if x}
    usable = {(r, c) for r, row in enumerate(layout.squares) for c, x in enumerate(row) if x != "#"}
    mirrored = layout.start == layout.start[::-1] and layout.rows == layout.columns
    mirrored = mirrored and list(layout.squares) == [
        "".join(x) for x in zip(*layout.squares, strict=True)
    ]
    steps = [(0, 1)] if mirrored and not board else [(0, 1), (1, 0)]
    found = {}
    for word, squares, step in fitting(words, usable, steps):
        pairs = list(zip(squares, word, strict=True))
        if any(board.get(s, x).upper() != x for s, x in pairs):
            continue
        new = {square: letter for square, letter in pairs if square not in board}
        if not 0 < len(new) <= len(rack) or run(board | new, squares[0], step) != squares:
            continue
        crossing = [run(board | new, square, step[::-1]) for square in new]
        formed = [squares, *(line for line in crossing if len(line) > 1)]
        connected = (
            any(s in board for line in formed for s in line) if board else layout.start in new
        )
        if connected and all(
            tuple((board | new)[s].upper() for s in line) in words for line in formed
        ):
            for tiles in spellings(list(new.values()), list(rack)):
                play = dict(zip(new, tiles, strict=True))
                found[frozenset(play.items())] = score(position.rules, board, play, formed)
    return found


def fitting(words, usable, steps):
    """Each word with each line of squares that is as long, and the line's direction."""
    for length in {len(word) for word in words}:
        as_long = [word for word in words if len(word) == length]
        for (row, column), step in product(usable, steps):
            squares = [(row + i * step[0], column + i * step[1]) for i in range(length)]
            if usable.issuperset(squares):
                yield from ((word, squares, step) for word in as_long)


def spellings(letters, rack):
    """Each way to take the letters from the rack. A blank's is in lower case."""
    if not letters:
        yield ()
        return
    for tile, shown in (letters[0], letters[0]), ("?", letters[0].lower()):
        if tile in rack:
            (rest := rack.copy()).remove(tile)
            yield from ((shown, *later) for later in spellings(letters[1:], rest))


def run(board, square, step):
    while (before := (square[0] - step[0], square[1] - step[1])) in board:
        square = before
    squares = []
    while square in board:
        squares.append(square)
        square = (square[0] + step[0], square[1] + step[1])
    return squares


def score(rules, board, play, formed):
    points = dict(zip(("?", *rules.tiles.alphabet.letters), rules.tiles.points, strict=True))
    total = rules.bingo_bonus if len(play) == 7 else 0
    for line in formed:
        word, factor = 0, 1
        for square in line:
            tile = (board | play)[square]
            kind = rules.layout.squares[square[0]][square[1]] if square in play else "."
            word += points["?" if tile.islower() else tile] * LETTER_PREMIUM.get(kind, 1)
            factor *= WORD_PREMIUM.get(kind, 1)
        total += word * factor
    return total
