"""What the best lines of an endgame show."""

from collections.abc import Iterator
from typing import NamedTuple

from kibitz.scrabble.errors import IllegalMoveError
from kibitz.scrabble.explanations.geometry import Laid
from kibitz.scrabble.explanations.pair import Pair
from kibitz.scrabble.explanations.results import Fact, Kind, Parts
from kibitz.scrabble.explanations.wording import listed, outcome, sentence
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.position.position import Position, position_of
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.solver.results import EndgameMove

_LEAST_POINTS = 2
_IN_TURNS = ("at once", "in two", "in three", "in four", "in five", "in six", "in seven")


class PlayedOut(NamedTuple):
    move: EndgameMove
    turns: list[Laid]
    racks: list[bytes]  # of each turn's mover, before it
    left: tuple[bytes, bytes]  # at the end: the mover's, and the opponent's

    def score(self, turn: int) -> int:
        """The opponent's are negative."""
        return sum(self.move.line_scores[turn : turn + 1])


def played_out(pair: Pair, move: EndgameMove) -> PlayedOut:
    knowledge, board = pair.problem.knowledge, pair.problem.raw.board
    held, turns, racks = [knowledge.rack, knowledge.unseen], [], []
    for number, (text, score) in enumerate(zip(move.line, move.line_scores, strict=True)):
        turns.append(laid := Laid(pair.maker, board, pair.maker.read(text, abs(score))))
        racks.append(held[number % 2])
        board, held[number % 2] = laid.after, without(held[number % 2], laid.play.used)
    return PlayedOut(move, turns, racks, (held[0], held[1]))


def parts_of(first: PlayedOut, second: PlayedOut) -> Parts:
    score, reply, follow_up = (first.score(x) - second.score(x) for x in range(3))
    leave = (first.move.end_bonus or 0) - (second.move.end_bonus or 0)
    rest = sum(first.move.line_scores[3:]) - sum(second.move.line_scores[3:])
    return Parts(score, leave, reply, follow_up, rest)


def line_facts(pair: Pair, lines: list[PlayedOut], side: int) -> Iterator[Fact]:
    """In favour of one `side`; and then both lines."""
    parts = parts_of(lines[side], lines[1 - side])
    good, bad = lines[side], lines[1 - side]
    # A turn that the other line does not have is set against the opponent's answer to it.
    follow_up = parts.follow_up + (min(parts.rest, 0) if len(bad.turns) < 3 else 0)
    later = parts.rest + (parts.follow_up if len(good.turns) < 3 else 0)
    ending = parts.leave + max(later, 0) + (parts.reply if len(good.turns) == 1 else 0)
    yield from _stuck(pair, lines, side, ending + max(follow_up, 0))
    if len(good.turns) > 1 and (
        parts.reply >= _LEAST_POINTS or _ends_it(bad, 2) > _ends_it(good, 2)
    ):
        yield from _refutation(pair, lines, side, parts)
    if follow_up >= _LEAST_POINTS:
        yield _follow_up(pair, lines, side, follow_up)
    if ending >= _LEAST_POINTS:
        yield from _going_out(pair, lines, side, ending, later)
    for each in 1 - side, side:
        if len(lines[each].turns) > 1:
            yield _whole_line(pair, lines[each], each, side)


def _ends_it(line: PlayedOut, turns: int) -> bool:
    return len(line.turns) == turns and bool(line.turns[-1].squares)


def _for(laid: Laid) -> str:
    return f"{laid.display} for {laid.play.score}" if laid.squares else "a pass"


def _refutation(pair: Pair, lines: list[PlayedOut], side: int, parts: Parts) -> Iterator[Fact]:
    good, bad, name, other = lines[side], lines[1 - side], pair.names[side], pair.names[1 - side]
    if len(bad.turns) < 2 or not (reply := bad.turns[1]).squares:
        return
    is_out = _ends_it(bad, 2)
    size = parts.reply + (parts.leave + parts.follow_up + parts.rest if is_out else 0)
    named = f"{_for(reply)}, going out" if is_out else _for(reply)
    kind: Kind = "refutation"
    text = f"{other} allows {named}"
    cause = pair.cause(reply, 1 - side)
    if cause != "common" and not _fits(pair, good, reply):
        kind = "opens" if cause == "opened" else "blocks"
        text = f"{other} opens {named}" if cause == "opened" else f"{text}, which {name} blocks"
    text += f"; the best reply to {name} is {_for(good.turns[1])}"
    shown = (reply.shown(True),)
    yield Fact(
        kind, side, max(size, 0), sentence(text), 1 - side, pair.squares(reply.squares), shown
    )


def _position(pair: Pair, board: bytes, rack: bytes) -> Position:
    return position_of(RawPosition(board, (rack, b"")), pair.problem.rules)


def _fits(pair: Pair, line: PlayedOut, reply: Laid) -> bool:
    """Whether a reply to the other move can be made in this line too, for as much."""
    try:
        position = _position(pair, line.turns[0].after, line.racks[1])
        scoring = pair.problem.engine.score(position, reply.text)
    except IllegalMoveError:
        return False
    return not scoring.invalid and scoring.score >= reply.play.score


def _follow_up(pair: Pair, lines: list[PlayedOut], side: int, size: float) -> Fact:
    good, bad, name, other = lines[side], lines[1 - side], pair.names[side], pair.names[1 - side]
    following = good.turns[2]
    is_setup = pair.cause(following, side) == "opened"
    text = f"{name} sets up" if is_setup else f"After {name} you have"
    text += f" {_for(following)} next turn"
    if _ends_it(good, 3):
        text += ", going out"
    if len(bad.turns) > 2:
        text += f"; after {other} your best is {_for(bad.turns[2])}"
    kind: Kind = "setup" if is_setup else "next turn"
    shown = good.turns[1].shown(True), following.shown(False)
    return Fact(kind, side, size, sentence(text), side, pair.squares(following.squares), shown)


def _going_out(
    pair: Pair, lines: list[PlayedOut], side: int, size: float, later: float
) -> Iterator[Fact]:
    good, bad = lines[side], lines[1 - side]
    if text := _ending(pair, good, bad, pair.names[side], pair.names[1 - side]):
        yield Fact("out", side, size, sentence(text), side)
    elif later >= _LEAST_POINTS:
        yield Fact("later", side, later, pair.late_gain(side, later), side)


def _ending(pair: Pair, good: PlayedOut, bad: PlayedOut, name: str, other: str) -> str:
    """Who goes out, if the better line gains by that."""
    bonus, other_bonus = good.move.end_bonus or 0, bad.move.end_bonus or 0
    left, other_left = pair.spelled(good.left[0]), pair.spelled(bad.left[0])
    if bonus <= other_bonus:
        return ""
    if not left:
        plays = sum(bool(x.squares) for x in good.turns[::2])
        text = f"{name} goes out {_IN_TURNS[plays - 1]}, and collects {bonus} for the opponent's "
        text += f"{pair.spelled(good.left[1])}; after {other}"
        if not bad.left[1]:
            return f"{text} the opponent goes out first, catching you with {other_left}"
        return (
            f"{text} you never play {other_left}"
            if other_left
            else f"{text} you collect {other_bonus}"
        )
    if good.left[1] or bad.left[1]:
        return ""
    text = f"The opponent goes out either way, and collects {-other_bonus} for your {other_left} "
    return f"{text}after {other}, but {-bonus} for your {left} after {name}"


def _stuck(pair: Pair, lines: list[PlayedOut], side: int, size: float) -> Iterator[Fact]:
    for seat, each in (1, side), (0, 1 - side):
        stuck = _unplayable(pair, lines[each], seat) - set(lines[1 - each].left[seat])
        if stuck and size >= _LEAST_POINTS:
            tiles = listed(map(pair.tile_name, sorted(stuck)))
            who = "the opponent" if seat else "you"
            text = f"{pair.names[each]} leaves {who} stuck with the {tiles}, with no place to play "
            text += "it" if len(stuck) == 1 else "them"
            yield Fact("stuck", side, size, sentence(text), each)


def _unplayable(pair: Pair, line: PlayedOut, seat: int) -> set[int]:
    """The tiles that a seat has no play for, at any of its turns after the first move."""
    turns = range(2 - seat, len(line.turns), 2)
    stuck = set(line.left[seat]) if turns else set()
    for turn in turns:
        if stuck:
            position = _position(pair, line.turns[turn].board, line.racks[turn])
            for move in pair.problem.engine.moves(position, None):
                if stuck and move.kind == "play":
                    stuck -= set(pair.maker.read(move.text, 0).used)
    return stuck


def _whole_line(pair: Pair, line: PlayedOut, after: int, side: int) -> Fact:
    shown = tuple(x.shown(n % 2 == 0) for n, x in enumerate(line.turns[1:]))
    result = outcome(pair.problem.spread + line.move.value)
    steps = [
        f"{'you' if n % 2 else 'they'} {f'play {_for(x)}' if x.squares else 'pass'}"
        for n, x in enumerate(line.turns[1:])
    ]
    how = "With best play" if line.move.proved else "In the best line found"
    text = f"{how}, {pair.names[after]} {result}: {', '.join(steps)}"
    if line.turns[-1].squares:
        text += " and go out"
    squares = pair.squares(x for each in line.turns[1:] for x in each.squares)
    return Fact("line", side, 0, f"{text}.", after, squares, shown)
