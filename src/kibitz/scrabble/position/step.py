"""The one function that advances a game. The kernels' copy of the rules is tested against it.

A new move is refused if it breaks a rule. A move that stood in a real game need only fit the
board, and whatever else is wrong with it is given back as a fault.
"""

from dataclasses import replace
from typing import Any, NamedTuple

from kibitz.core.errors import InputError, quoted
from kibitz.scrabble.errors import IllegalMoveError
from kibitz.scrabble.event import TURNS, Event, Kind
from kibitz.scrabble.formats import cgp, move_text
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.referee import Outcome
from kibitz.scrabble.position.state import Ply, State, with_seat
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import union, without
from kibitz.words.alphabet import Codec, codec

_USUAL_SCORES = {"challenge": 5, "penalty": -10, "time": -10}
_NAMES = {"out": "going out", "rack": "the rack's penalty"}


class Fault(NamedTuple):
    text: str
    is_misfit: bool  # whether it suggests that the game had other tiles, or another board


class Step(NamedTuple):
    event: Event  # tidied, with its score and total
    state: State
    faults: tuple[Fault, ...] = ()


def step(state: State, event: Event, *, strict: bool) -> Step:
    """Raises `InputError`, or one of its kinds, for an event that cannot follow this state.

    The event's score is computed, unless it differs from the event's own `computed`.
    """
    if strict and (problem := impossible(state, event)):
        raise IllegalMoveError(problem)
    if event.kind in TURNS:
        return _turn(state, event, strict)
    if event.kind == "withdrawn":
        return _withdrawal(state, event)
    letters, seat = _letters(state), event.seat
    rack = letters.loose_tiles(event.rack, "the rack") if state.sizes[seat] else b""
    if event.kind in ("out", "rack"):
        return _last_racks(state, event, rack)
    if 0 < len(rack) <= state.sizes[seat] and not _surplus(state, rack):
        state = state.with_rack(seat, rack)
    if event.kind == "forfeit":
        state = state._replace(loser=seat)
    score = _USUAL_SCORES.get(event.kind, 0) if event.score == event.computed else event.score
    move = event.move if event.kind == "forfeit" else ""
    return _scored(state, event, score, None, rack=letters.exact(rack), move=move, display=move)


def impossible(state: State, event: Event) -> str | None:
    """Why an event cannot come here under any regulations."""
    if state.loser is not None or (event.kind in TURNS and (state.counted or not all(state.sizes))):
        return "the game is over"
    if event.kind == "out" and state.went_out:
        return "a player has gone out already"
    if event.kind in ("out", "rack"):
        tiles = _letters(state).loose_tiles(event.move, "the tiles that are left")
        if len(tiles) > RACK_SIZE or _surplus(state, tiles):
            return f"the tiles {quoted(event.move)} cannot all be on a rack"
    return None


def misplaced(state: State, event: Event) -> str | None:
    """Why an event seems not to belong here, as after an edit. Real score sheets do leave things
    out, so this is no reason to refuse it."""
    last = state.last.event if state.last and not state.last.withdrawn else None
    if event.kind in TURNS and state.last and state.last.event.seat == event.seat:
        return "this player takes two turns in a row"
    if event.kind == "challenge" and not (last and (last.kind, last.seat) == ("play", event.seat)):
        return "this challenge follows no play by this player"
    if event.kind == "out" and state.sizes[event.seat]:
        return "this player goes out, but still has tiles"
    return impossible(state, event)


def _turn(state: State, event: Event, strict: bool) -> Step:
    letters, seat, text = _letters(state), event.seat, event.move or "-"
    if strict:
        rack = cgp.read_rack(event.rack, letters)
        if extra := _surplus(state, rack):
            raise IllegalMoveError(f"with this rack there are too many of {letters.exact(extra)}")
        before = state.with_rack(seat, rack)
        outcome, faults = _judged(before, seat, text), list[Fault]()
        if not without(outcome.used, rack):
            return _taken(before, event, rack, outcome, faults)
    else:
        rack = letters.loose_tiles(event.rack, "the rack")
        outcome, problems = referee.place(text, state.board, state.rules)
        faults = [Fault(problem, True) for problem in problems]
    rack = _sound_rack(state, rack, outcome.used, faults)
    return _taken(state.with_rack(seat, rack), event, rack, outcome, faults)


def after_turn(state: State, outcome: Outcome) -> State:
    """The step for a move that the referee has already allowed the mover."""
    before = state.with_rack(state.mover, outcome.used)
    return _taken(before, Event(state.mover, "play"), b"", outcome, []).state


def _taken(before: State, event: Event, rack: bytes, outcome: Outcome, faults: list[Fault]) -> Step:
    letters, seat = _letters(before), event.seat
    kind: Kind = "play" if outcome.words else "exchange"
    if outcome.text == "-":
        kind = "lost turn" if event.kind == "lost turn" else "pass"
    score = outcome.score if event.score == event.computed else event.score
    if score != outcome.score:
        what = quoted(event.move) if kind == "play" else f"the {kind}"
        problem = f"{what} is recorded as {score}, and comes to {outcome.score}"
        faults.append(Fault(problem, kind == "play"))
    move, display = ("", "") if kind == "lost turn" else (outcome.text, outcome.display)
    event, after, _ = _scored(
        _moved(before, seat, kind, outcome),
        event,
        score,
        outcome.score,
        kind=kind,
        rack=letters.exact(rack),
        move=move,
        display=display,
        turn=before.turns + 1,
        words=tuple(map(letters.exact, outcome.words)),
    )
    used = None if kind == "exchange" and not outcome.used else outcome.used
    return Step(event, after._replace(last=Ply(before, event, used)), tuple(faults))


def _judged(state: State, seat: int, text: str) -> Outcome:
    """A rack that is not wholly known may hold any tile that is off the board."""
    if text[-1].isdigit() and (count := move_text.read(text, _letters(state)).hidden):
        referee.check_exchange(text, count, state.board, state.rules)
        outcome = referee.place(text, state.board, state.rules)[0]
    else:
        rack = state.racks[seat] if state.is_whole(seat) else b""
        outcome = referee.judge(text, RawPosition(state.board, (rack, b"")), state.rules)
    if len(outcome.used) > state.sizes[seat]:
        raise IllegalMoveError(f"move {quoted(text)}: the rack holds {state.sizes[seat]} tiles")
    limit = state.regulations.exchanges_each
    if outcome.text != "-" and not outcome.words and state.exchanges[seat] == limit:
        raise IllegalMoveError(f"move {quoted(text)}: a player may exchange {limit} times")
    return outcome


def _sound_rack(state: State, rack: bytes, used: bytes, faults: list[Fault]) -> bytes:
    """The rack, with the tiles that were used. One that cannot be right is cut to those."""
    spell = _letters(state).exact
    if len(rack) > RACK_SIZE:
        faults.append(Fault(f"the rack {quoted(spell(rack))} has over {RACK_SIZE} tiles", True))
        return used
    if lacking := without(used, rack):
        if len(rack + lacking) > RACK_SIZE:
            faults.append(Fault(f"the rack {quoted(spell(rack))} lacks {spell(lacking)}", False))
            return used
        rack = union(rack, used)
    if extra := _surplus(state, rack):
        problem = f"with this rack there are more of {spell(extra)} than the tile set has"
        faults.append(Fault(problem, True))
        return used
    return rack


def _moved(state: State, seat: int, kind: Kind, outcome: Outcome) -> State:
    used, regulations = outcome.used, state.regulations
    mine, theirs = state.seen[seat], state.seen[1 - seat]
    leave, size, exchanges = without(state.racks[seat], used), state.sizes[seat], state.exchanges
    scoreless, passes = state.scoreless + 1, 0
    if kind == "play":
        size = max(size - len(used) + min(len(used), state.bag), 0)
        theirs = theirs.after_their_play(used)
        if outcome.score or not regulations.zero_play_is_scoreless:
            scoreless = 0
    elif kind == "exchange":
        mine = mine.after_my_exchange(used)
        theirs = theirs.after_their_exchange(len(used) or int(outcome.text[1:]))
        exchanges, leave = with_seat(exchanges, seat, exchanges[seat] + 1), leave if used else b""
        if not regulations.exchange_is_scoreless:
            scoreless = 0
    else:
        passes = state.passes + 1
    return state._replace(
        board=outcome.board,
        racks=with_seat(state.racks, seat, leave),
        sizes=with_seat(state.sizes, seat, size),
        scoreless=scoreless,
        seen=(theirs, mine) if seat else (mine, theirs),
        mover=1 - seat,
        turns=state.turns + 1,
        passes=passes,
        exchanges=exchanges,
    )


def _withdrawal(state: State, event: Event) -> Step:
    """It takes back whatever the play was scored as."""
    last, seat = state.last, event.seat
    if not last or last.withdrawn or (last.event.kind, last.event.seat) != ("play", seat):
        raise InputError("this withdraws a play, but the last turn was no play by this player")
    before, play = last.before, last.event
    after = state._replace(
        board=before.board,
        racks=with_seat(state.racks, seat, before.racks[seat]),
        sizes=before.sizes,
        scoreless=before.scoreless + 1,
        seen=with_seat(
            before.seen, 1 - seat, before.seen[1 - seat].after_their_phony(last.used or b"")
        ),
        passes=before.passes + 1,
        last=last._replace(withdrawn=True),
    )
    shown = {"rack": play.rack, "move": play.move, "display": play.display}
    return _scored(after, event, -play.score, -play.score, **shown)


def _last_racks(state: State, event: Event, rack: bytes) -> Step:
    """Going out earns the other rack twice, or once if its owner loses it too."""
    letters, holder = _letters(state), 1 - event.seat if event.kind == "out" else event.seat
    tiles = letters.loose_tiles(event.move, "the tiles that are left")
    if not event.move and (deduced := state.with_deduced_racks()).is_whole(holder):
        tiles = deduced.racks[holder]
    if not tiles and event.score == event.computed:
        raise InputError("name the tiles that are left")
    if len(tiles) == state.sizes[holder] and not _surplus(state, tiles):
        state = state.with_rack(holder, tiles)
    points = sum(state.rules.tiles.points[tile] for tile in tiles)
    is_once = state.regulations.going_out == "transfer" or event.score == points
    computed = -points if event.kind == "rack" else points if is_once else 2 * points
    score = computed if event.score == event.computed else event.score
    state = state._replace(counted=True, went_out=state.went_out or event.kind == "out")
    left, held = letters.exact(tiles), letters.exact(rack)
    done = _scored(state, event, score, computed, rack=held, move=left, display=left)
    if score == computed:
        return done
    problem = f"{_NAMES[event.kind]} is recorded as {score}, and comes to {computed}"
    return done._replace(faults=(Fault(problem, False),))


def _scored(state: State, event: Event, score: int, computed: int | None, **fields: Any) -> Step:
    total = state.scores[event.seat] + score + event.adjustment
    event = replace(event, score=score, computed=computed, total=total, **fields)
    return Step(event, state._replace(scores=with_seat(state.scores, event.seat, total)))


def _surplus(state: State, rack: bytes) -> bytes:
    """The kinds of tile that the set has too few of, for the board and this rack."""
    return bytes(dict.fromkeys(referee.surplus(rack, state.board, state.rules)))


def _letters(state: State) -> Codec:
    return codec(state.rules.tiles.alphabet)
