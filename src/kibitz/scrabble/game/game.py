"""The referee of a game between seats 0 and 1: it deals, keeps the clocks and rules on challenges.

Every event goes through `step`, onto a tree like that of any recorded game. A play that can still
be challenged is on the board, but its tiles are not yet replaced. They are drawn when the opponent
lets it stand, so a withdrawn phony never has a draw to take back.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.core.io.files import PathLike
from kibitz.fair import Source
from kibitz.scrabble.engine.engine import Engine, engine_and_position, setting_of, source_of
from kibitz.scrabble.errors import IllegalMoveError
from kibitz.scrabble.event import Event, Kind
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.game import tree
from kibitz.scrabble.game.record import USUAL_NAMES, gcg_of, lexicon_pragma
from kibitz.scrabble.game.supply import BagSupply, DealSupply
from kibitz.scrabble.game.view import View, disguised
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.knowledge import knowledge_of
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position, position_of, raw_of
from kibitz.scrabble.position.state import Ply, State, state_of, with_seat
from kibitz.scrabble.position.step import Step, step
from kibitz.scrabble.rules.drawing import board_text
from kibitz.scrabble.rules.regulations import CHALLENGE_BONUS, Regulations, applied, check_seconds
from kibitz.scrabble.rules.rules import RACK_SIZE, enough_for_a_game
from kibitz.scrabble.rules.tiles import from_counts, joined, union, without
from kibitz.words.alphabet import codec
from kibitz.words.sources import ENABLE

if TYPE_CHECKING:
    from kibitz.fair import Dealer, HostKey, Seat

_NO_EXCHANGES = 100_000  # as the smallest bag that allows one
_WORDS = ("challenge", "accept", "resign")


@dataclass
class _Host:
    """What the referee knows besides the score sheet. Its parts never change, so it is quick to
    copy. Pairs are by seat."""

    node: tree.Node
    racks: tuple[bytes, bytes]
    clocks: tuple[float, float]
    events: tuple[Event, ...] = ()
    seen_by: tuple[tuple[Event, ...], tuple[Event, ...]] = ((), ())
    open_play: Ply | None = None  # that can still be challenged
    over: bool = False


def _to_deal(start: Position, engine: Engine) -> RawPosition:
    """The opponent holds any tiles that it has shown. The rest are dealt afresh, so nothing else
    that the mover had seen still holds."""
    raw, stated = raw_of(start), cgp.persistent_operations(raw_of(start).operations)
    if len(stated) < len(cgp.operations(raw.operations)):
        known = knowledge_of(raw, start.rules)
        shown = known.shown if known.bag else b""
        if shown and len(rack := union(raw.racks[1], shown)) <= RACK_SIZE:
            raw = raw._replace(racks=(raw.racks[0], rack))
            stated["shown"] = codec(start.rules.tiles.alphabet).exact(shown)
    source = source_of(engine)
    if source and source.kept and source.name != ENABLE:
        stated.setdefault("lex", source.name)
    return raw._replace(operations=cgp.joined(stated))


class Game:
    """`engine` gives the word list and the rules. Seat 0 moves first.

    Tiles come from the system's generator, or from `source`. Given two `seats`, the deal is
    verifiable, and is signed with `key`. A game may start from a `position`, whose mover is seat
    0 and whose racks are filled up from the bag.
    """

    def __init__(
        self,
        engine: Engine | None = None,
        regulations: Regulations | PathLike | None = None,
        *,
        position: Position | str | None = None,
        source: Source | None = None,
        seats: Sequence["Seat"] | None = None,
        key: "HostKey | None" = None,
    ) -> None:
        if seats is not None and (position is not None or source is not None):
            raise InputError("a verifiable game takes no position and no source")
        self._engine, start = engine_and_position(engine or Engine(), position)
        if regulations is None:
            regulations = setting_of(self._engine, start).regulations
        elif not isinstance(regulations, Regulations):
            regulations = Regulations.load(regulations)
        self._regulations, self._rules = regulations, applied(regulations, start.rules)
        self._codec, raw = codec(self._rules.tiles.alphabet), _to_deal(start, self._engine)
        if position is None:
            enough_for_a_game(self._rules)
        seen = referee.tiles_in_use(raw.board) + b"".join(raw.racks)
        tiles = from_counts(n - seen.count(x) for x, n in enumerate(self._rules.tiles.counts))
        self._supply = (
            BagSupply(tiles, source)
            if seats is None
            else DealSupply(tiles, self._codec, seats, key, self._dealer_so_far())
        )
        racks = raw.racks
        for seat in (1, 0) if racks[0] else (0, 1):  # in an endgame, the unseen are the opponent's
            racks = with_seat(racks, seat, self._filled(seat, racks[seat], ""))
        if not all(racks) or raw.zeros >= self._rules.scoreless_limit:
            raise InputError("the position is of a game that is already over")
        state = state_of(raw._replace(racks=racks), self._rules, regulations)
        clock = regulations.clock or 0
        self._now = _Host(tree.root_of(state), racks, (clock, clock))
        self._earlier: list[tuple[_Host, BagSupply]] = []

    @property
    def mover(self) -> int:
        return self._state.mover

    @property
    def over(self) -> bool:
        return self._now.over

    @property
    def result(self) -> float | None:
        """Seat 0's share of the win: 1, 0.5 or 0. None until the game is over."""
        return self._state.result if self._now.over else None

    @property
    def scores(self) -> tuple[int, int]:
        return self._state.scores

    @property
    def racks(self) -> tuple[str, str]:
        """For the host's eyes only, as are `events`. Hand a player its `view`."""
        return self._codec.exact(self._now.racks[0]), self._codec.exact(self._now.racks[1])

    @property
    def events(self) -> tuple[Event, ...]:
        return self._now.events

    @property
    def bag_size(self) -> int:
        return len(self._supply)

    @property
    def time_left(self) -> float | None:
        """The seconds until the mover loses on time, overtime included. None without a clock."""
        if self._regulations.clock is None:
            return None
        return self._now.clocks[self.mover] + self._regulations.overtime

    def view(self, seat: int | None = None) -> View:
        """What a seat may see; by default, the mover."""
        now, seat = self._now, self.mover if seat is None else whole_number("seat", seat, 0, 1)
        state, rules = self._state.with_rack(seat, now.racks[seat]), self._rules
        if state.exchanges[seat] == self._regulations.exchanges_each:
            rules = applied(self._regulations, rules, _NO_EXCHANGES)
        return View(
            seat,
            position_of(state.view(seat), rules),
            now.seen_by[seat],
            now.open_play.event.words if now.open_play and seat == state.mover else (),
            None if self.time_left is None else (now.clocks[seat], now.clocks[1 - seat]),
            self._regulations,
            self._engine,
        )

    def play(self, move: Move | str, seconds: float = 0) -> None:
        """Make the mover's move, which took `seconds`.

        It is a play, an exchange or the pass, as `Engine.score` reads them; or "challenge",
        "accept" or "resign". Any move but a challenge lets the last play stand, and if that play
        went out, the game is then over. A move that raises `MoveSyntaxError` or
        `IllegalMoveError` changes nothing.
        """
        text, now = str(move).strip(), self._now
        check_seconds("the time taken", seconds)
        if now.over:
            raise IllegalMoveError(f"move {quoted(text)}: the game is over")
        word, seat = text.lower(), self.mover
        flagged = self.time_left is not None and seconds > self.time_left
        if word in ("challenge", "accept") and not now.open_play:
            raise IllegalMoveError(f"move {quoted(text)}: there is no play to {word}")
        is_turn = word not in _WORDS and not flagged and not self._state.is_played_out
        turn = self._judge(text) if is_turn else None
        self._remember()
        if flagged or word == "resign":
            self._add_time(seat, -seconds)
            return self._forfeit(seat, "ran out of time" if flagged else "resigned")
        if word == "challenge":
            self._challenge()
        elif now.open_play:
            self._let_stand()
        if turn:
            self._take_turn(turn)
        self._add_time(seat, -seconds)
        if self.mover != seat:
            self._add_time(seat, self._regulations.increment)
        if not now.over and not now.open_play and self._state.is_played_out:
            self._finish()

    def forfeit(self, seat: int, cause: str) -> None:
        """End the game as a loss for a seat, whoever is on turn. `cause` follows the player's name
        on the score sheet, as in "did not return"."""
        if self._now.over:
            raise InputError("the game is over")
        whole_number("seat", seat, 0, 1)
        self._remember()
        self._forfeit(seat, cause)

    def undo(self) -> None:
        """Take back the last move or forfeit. The system's generator will draw afresh."""
        if isinstance(self._supply, DealSupply):
            raise InputError("a verifiable game has no undo")
        if not self._earlier:
            raise InputError("there is no move to undo")
        self._now, self._supply = self._earlier.pop()
        tree.detach_after(self._now.node)

    def record(self) -> dict[str, Any]:
        """The signed record of a verifiable game that is over, for `kibitz.fair.verify`."""
        if not isinstance(self._supply, DealSupply) or not self.over:
            raise InputError("only a game with seats has a record, and only once it is over")
        return self._supply.dealer.finish()

    def to_gcg(self, names: Sequence[str] = USUAL_NAMES) -> str:
        """The game so far, with both racks. It must have begun on an empty board."""
        players = {seat: (names[seat], names[seat]) for seat in (0, 1)}
        return gcg_of(self._now.node, players, [lexicon_pragma(self._engine.lexicon.name)], {})

    def __str__(self) -> str:
        board = board_text(self._rules.layout, self._rules.tiles, self._state.board)
        state = "Final score" if self.over else f"Player {self.mover + 1} to move; score"
        lines = [board, "", *map(str, self.events), "{} {} to {}".format(state, *self.scores)]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return "<Game: {} to {}, {}>".format(*self.scores, "over" if self.over else "in play")

    def _dealer_so_far(self) -> "Dealer | None":
        """For a subclass that takes a game up again."""
        return None

    @property
    def _state(self) -> State:
        return tree.state_at(self._now.node)

    def _remember(self) -> None:
        if isinstance(self._supply, BagSupply):
            self._earlier.append((replace(self._now), self._supply.copy()))

    # Turns

    def _judge(self, text: str) -> Step:
        seat = self.mover
        turn = step(self._state, Event(seat, "play", self.racks[seat], text or "?"), strict=True)
        assert turn.state.last
        if turn.state.last.used is None:
            raise referee.unnamed_tiles(text)
        if self._regulations.challenge == "void" and (phonies := self._phonies(turn.event)):
            words = ", ".join(self._codec.plain(self._codec.word(word)) for word in phonies)
            raise IllegalMoveError(f"move {quoted(text)}: not in the word list: {words}")
        return turn

    def _take_turn(self, turn: Step) -> None:
        now, ply, event = self._now, turn.state.last, turn.event
        assert ply and ply.used is not None
        rack = without(now.racks[event.seat], ply.used)
        if event.kind != "play":
            rack = joined(rack, self._supply.turn(event.seat, event.kind, b"", ply.used))
        elif self._regulations.challenge == "void":
            rack = self._filled(event.seat, rack, event.move, ply.used)
        else:
            now.open_play = ply
        now.racks = with_seat(now.racks, event.seat, rack)
        self._append(turn)

    def _filled(self, seat: int, rack: bytes, note: str, played: bytes = b"") -> bytes:
        due = min(RACK_SIZE - len(rack), len(self._supply))
        return joined(rack, self._supply.turn(seat, note, played, b"", due))

    def _add_time(self, seat: int, seconds: float) -> None:
        if self._regulations.clock is not None:
            self._now.clocks = with_seat(self._now.clocks, seat, self._now.clocks[seat] + seconds)

    def _note(self, seat: int, kind: Kind, move: str = "", score: int | None = None) -> None:
        """Without a `score`, the step gives it."""
        event = Event(seat, kind, self.racks[seat], move)
        if score is not None:
            event = replace(event, score=score, computed=None)
        self._append(step(self._state, event, strict=True))

    def _append(self, done: Step) -> None:
        now, event = self._now, done.event
        now.node, now.events = tree.append(now.node, done), (*now.events, event)
        hidden = disguised(event, self._codec)
        first, second = (hidden, event) if event.seat else (event, hidden)
        now.seen_by = (*now.seen_by[0], first), (*now.seen_by[1], second)

    # Challenges

    def _phonies(self, play: Event) -> Sequence[str]:
        """A ruling that the deal has signed stands, whatever has become of the word list."""
        if (ruling := self._supply.signed_note) is not None:
            return play.words if ruling.startswith("withdrawn") else ()
        return [word for word in play.words if word not in self._engine.lexicon]

    def _let_stand(self) -> None:
        now = self._now
        assert now.open_play
        seat, move, used = now.open_play.event.seat, now.open_play.event.move, now.open_play.used
        now.racks = with_seat(
            now.racks, seat, self._filled(seat, now.racks[seat], move, used or b"")
        )
        now.open_play = None

    def _challenge(self) -> None:
        now, regulations = self._now, self._regulations
        assert now.open_play
        before, play = now.open_play.before, now.open_play.event
        player, challenger = play.seat, 1 - play.seat
        if self._phonies(play):
            self._supply.turn(player, f"withdrawn {play.move}")
            now.racks, now.open_play = with_seat(now.racks, player, before.racks[player]), None
            self._note(player, "withdrawn")
            if regulations.challenge == "triple":
                self._forfeit(player, "played a phony")
            return
        self._let_stand()
        words = len(play.words) if regulations.bonus_per_word else 1
        self._note(player, "challenge", score=CHALLENGE_BONUS[regulations.challenge] * words)
        if regulations.challenger_loses:
            self._note(challenger, "penalty", score=-regulations.challenger_loses)
        if regulations.challenge == "triple":
            self._forfeit(challenger, "challenged a valid play")
        elif regulations.challenge == "double" and not self._state.is_played_out:
            self._note(challenger, "lost turn")

    # The end

    def _forfeit(self, seat: int, cause: str) -> None:
        self._note(seat, "forfeit", cause)
        self._now.over, self._now.open_play = True, None

    def _finish(self) -> None:
        now, regulations = self._now, self._regulations
        for seat in sorted((0, 1), key=lambda seat: bool(now.racks[seat])):
            if not now.racks[seat]:
                self._note(seat, "out", self.racks[1 - seat])
            elif regulations.going_out == "transfer" or all(now.racks):
                self._note(seat, "rack", self.racks[seat])
        for seat, clock in enumerate(now.clocks):
            if clock < 0 and regulations.overtime_penalty:
                minutes = math.ceil(-clock / 60)
                self._note(seat, "time", score=-regulations.overtime_penalty * minutes)
        now.over = True


def decisions(game: Game) -> list[tuple[State, bytes]]:
    """For a game dealt from a bag: each state in which a move was due, and the mover's rack."""
    hosts = [host for host, _ in game._earlier] + ([] if game.over else [game._now])
    states = [tree.state_at(host.node) for host in hosts]
    return [(x, host.racks[x.mover]) for x, host in zip(states, hosts, strict=True)]
