"""A whole game of Scrabble between seats 0 and 1.

A play that can still be challenged is on the board, but its tiles are not yet replaced. They are
drawn when the opponent lets it stand, so a withdrawn phony never has a draw to take back.
"""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from kibitz.core.chances import share_of
from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.core.io.files import PathLike
from kibitz.fair import Source
from kibitz.scrabble.engine.engine import Engine, suited
from kibitz.scrabble.errors import IllegalMoveError
from kibitz.scrabble.formats.cgp import Record, operations
from kibitz.scrabble.game.regulations import CHALLENGE_BONUS, Regulations, applied, check_seconds
from kibitz.scrabble.game.supply import BagSupply, DealSupply
from kibitz.scrabble.game.view import Event, Kind, View
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position, position_of, record_of
from kibitz.scrabble.rules.drawing import board_text
from kibitz.scrabble.rules.rules import RACK_SIZE, enough_for_a_game
from kibitz.scrabble.rules.tiles import from_counts
from kibitz.words.alphabet import codec
from kibitz.words.lexicon import holds

if TYPE_CHECKING:
    from kibitz.fair import Dealer, HostKey, Seat

_NO_EXCHANGES = 100_000  # as the smallest bag that allows one


@dataclass
class _State:
    board: bytes
    racks: list[bytes]
    scores: list[int]
    zeros: int  # scoreless turns in a row
    passes: int  # likewise, with no exchange among them
    exchanges: list[int]
    clocks: list[float]
    mover: int = 0
    events: tuple[Event, ...] = ()
    open_play: "_OpenPlay | None" = None
    result: float | None = None

    def copy(self) -> "_State":
        return _State(**{name: copy(value) for name, value in vars(self).items()})


class _OpenPlay(NamedTuple):
    outcome: referee.Outcome
    board: bytes  # these four as they were before it
    rack: bytes
    zeros: int
    passes: int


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
        self._engine, start = suited(engine or Engine(), position)
        if regulations is None:
            regulations = Regulations(
                challenge=operations(record_of(start).operations).get("cr", "void")
            )
        elif not isinstance(regulations, Regulations):
            regulations = Regulations.load(regulations)
        self._regulations, self._rules = regulations, applied(regulations, start.rules)
        self._codec = codec(self._rules.tiles.alphabet)
        if position is None:
            enough_for_a_game(self._rules)
        board, racks, scores, zeros, _ = record_of(start)
        self._from_the_start = not any(board) and not any(scores)
        seen = referee.tiles_in_use(board) + b"".join(racks)
        tiles = from_counts(n - seen.count(x) for x, n in enumerate(self._rules.tiles.counts))
        self._supply = (
            BagSupply(tiles, source)
            if seats is None
            else DealSupply(tiles, self._codec, seats, key, self._dealer_so_far())
        )
        clocks = [regulations.clock or 0] * 2
        self._now = _State(board, list(racks), list(scores), zeros, 0, [0, 0], clocks)
        self._earlier: list[tuple[_State, BagSupply]] = []
        for seat in (1, 0) if racks[0] else (0, 1):  # in an endgame, the unseen are the opponent's
            self._draw_up(seat, "")
        if not all(self._now.racks) or zeros >= self._rules.scoreless_limit:
            raise InputError("the position is of a game that is already over")

    @property
    def mover(self) -> int:
        return self._now.mover

    @property
    def over(self) -> bool:
        return self._now.result is not None

    @property
    def result(self) -> float | None:
        """Seat 0's share of the win: 1, 0.5 or 0. None until the game is over."""
        return self._now.result

    @property
    def scores(self) -> tuple[int, int]:
        return self._now.scores[0], self._now.scores[1]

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
        rules = self._rules
        if now.exchanges[seat] == self._regulations.exchanges_each:
            rules = applied(self._regulations, rules, _NO_EXCHANGES)
        words = now.open_play.outcome.words if now.open_play and seat == now.mover else []
        return View(
            seat,
            position_of(self._record(seat), rules),
            tuple(x if x.seat == seat else self._disguised(x) for x in now.events),
            tuple(map(self._codec.exact, words)),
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
        if self.over:
            raise IllegalMoveError(f"move {quoted(text)}: the game is over")
        word, seat = text.lower(), now.mover
        flagged = self.time_left is not None and seconds > self.time_left
        outcome = None
        if word in ("challenge", "accept") and not now.open_play:
            raise IllegalMoveError(f"move {quoted(text)}: there is no play to {word}")
        if word not in ("challenge", "accept", "resign") and not flagged and not self._goes_out():
            outcome = self._judge(text)
        if isinstance(self._supply, BagSupply):
            self._earlier.append((now.copy(), self._supply.copy()))
        if flagged or word == "resign":
            self._charge(seat, seconds)
            return self._forfeit(seat, "ran out of time" if flagged else "resigned")
        if word == "challenge":
            self._challenge()
        elif now.open_play:
            self._let_stand()
        if outcome:
            self._take_turn(outcome)
        self._charge(seat, seconds)
        if now.mover != seat:
            now.clocks[seat] += self._regulations.increment
        if not self.over and not now.open_play and self._has_ended():
            self._finish()

    def undo(self) -> None:
        """Take back the last call of `play`. The system's generator will draw afresh."""
        if isinstance(self._supply, DealSupply):
            raise InputError("a verifiable game has no undo")
        if not self._earlier:
            raise InputError("there is no move to undo")
        self._now, self._supply = self._earlier.pop()

    def record(self) -> dict[str, Any]:
        """The signed record of a verifiable game that is over, for `kibitz.fair.verify`."""
        if not isinstance(self._supply, DealSupply) or not self.over:
            raise InputError("only a game with seats has a record, and only once it is over")
        return self._supply.dealer.finish()

    def to_gcg(self, names: Sequence[str] = ("Player 1", "Player 2")) -> str:
        """The game so far, with both racks. It must have begun on an empty board."""
        from kibitz.scrabble.game.transcript import transcript

        if not self._from_the_start:
            raise InputError("a game that began from a position cannot be written as GCG")
        return transcript(self.events, (names[0], names[1]), self._rules, self._engine.lexicon.name)

    def __str__(self) -> str:
        board = board_text(self._rules.layout, self._rules.tiles, self._now.board)
        state = "Final score" if self.over else f"Player {self.mover + 1} to move; score"
        lines = [board, "", *map(str, self.events), "{} {} to {}".format(state, *self.scores)]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return "<Game: {} to {}, {}>".format(*self.scores, "over" if self.over else "in play")

    def _dealer_so_far(self) -> "Dealer | None":
        """For a subclass that takes a game up again."""
        return None

    # Turns

    def _record(self, seat: int) -> Record:
        now = self._now
        scores = now.scores[seat], now.scores[1 - seat]
        return Record(now.board, (now.racks[seat], b""), scores, now.zeros)

    def _judge(self, text: str) -> referee.Outcome:
        now, regulations = self._now, self._regulations
        outcome = referee.judge(text, self._record(now.mover), self._rules)
        if regulations.challenge == "void" and (phonies := self._phonies(outcome)):
            words = ", ".join(map(self._codec.plain, phonies))
            raise IllegalMoveError(f"move {quoted(text)}: not in the word list: {words}")
        exchanging = outcome.used and not outcome.words
        if exchanging and now.exchanges[now.mover] == regulations.exchanges_each:
            raise IllegalMoveError(
                f"move {quoted(text)}: a player may exchange {regulations.exchanges_each} times"
            )
        return outcome

    def _take_turn(self, outcome: referee.Outcome) -> None:
        now, seat = self._now, self._now.mover
        rack = now.racks[seat]
        if not outcome.words:
            new = self._supply.turn(seat, "exchange" if outcome.used else "pass", b"", outcome.used)
            self._note(seat, "exchange" if outcome.used else "pass", outcome.text)
            now.racks[seat] = bytes(sorted(outcome.leave + new))
            now.exchanges[seat] += bool(outcome.used)
            now.zeros, now.passes = now.zeros + 1, 0 if outcome.used else now.passes + 1
        else:
            new = b""
            if self._regulations.challenge == "void":
                new = self._supply.turn(
                    seat, outcome.text, outcome.used, b"", self._due(outcome.leave)
                )
            else:
                now.open_play = _OpenPlay(outcome, now.board, rack, now.zeros, now.passes)
            self._note(seat, "play", outcome.text, outcome.score)
            now.board, now.racks[seat] = outcome.board, bytes(sorted(outcome.leave + new))
            scoreless = self._regulations.zero_play_is_scoreless and not outcome.score
            now.zeros, now.passes = now.zeros + 1 if scoreless else 0, 0
        now.mover = 1 - seat

    def _due(self, rack: bytes) -> int:
        return min(RACK_SIZE - len(rack), len(self._supply))

    def _draw_up(self, seat: int, note: str, played: bytes = b"") -> None:
        rack = self._now.racks[seat]
        new = self._supply.turn(seat, note, played, b"", self._due(rack))
        self._now.racks[seat] = bytes(sorted(rack + new))

    def _charge(self, seat: int, seconds: float) -> None:
        if self._regulations.clock is not None:
            self._now.clocks[seat] -= seconds

    def _note(self, seat: int, kind: Kind, move: str = "", score: int = 0) -> None:
        now = self._now
        now.scores[seat] += score
        rack = self._codec.exact(now.racks[seat])
        now.events += (Event(seat, kind, rack, move, score, now.scores[seat]),)

    def _disguised(self, event: Event) -> Event:
        move = event.move
        if event.kind == "exchange":
            move = f"-{len(self._codec.loose_tiles(move[1:], 'exchange'))}"
        return Event(event.seat, event.kind, "", move, event.score, event.total)

    # Challenges

    def _phonies(self, outcome: referee.Outcome) -> list[bytes]:
        return [word for word in outcome.words if not holds(self._engine.lexicon, word)]

    def _goes_out(self) -> bool:
        """Whether the game ends if the open play stands."""
        now = self._now
        emptied = not now.racks[1 - now.mover] and not len(self._supply)
        return bool(now.open_play) and (emptied or now.zeros >= self._rules.scoreless_limit)

    def _let_stand(self) -> None:
        now = self._now
        assert now.open_play
        self._draw_up(1 - now.mover, now.open_play.outcome.text, now.open_play.outcome.used)
        now.open_play = None

    def _challenge(self) -> None:
        now, regulations = self._now, self._regulations
        assert now.open_play
        play, challenger, player = now.open_play, now.mover, 1 - now.mover
        outcome = play.outcome
        if self._phonies(outcome):
            self._supply.turn(player, f"withdrawn {outcome.text}")
            now.board, now.racks[player] = play.board, play.rack
            now.zeros, now.passes, now.open_play = play.zeros + 1, play.passes + 1, None
            self._note(player, "withdrawn", outcome.text, -outcome.score)
            if regulations.challenge == "triple":
                self._forfeit(player, "played a phony")
            return
        self._let_stand()
        bonus = CHALLENGE_BONUS[regulations.challenge]
        self._note(
            player, "challenge", "", bonus * len(outcome.words) ** regulations.bonus_per_word
        )
        if regulations.challenger_loses:
            self._note(challenger, "penalty", "", -regulations.challenger_loses)
        if regulations.challenge == "triple":
            self._forfeit(challenger, "challenged a valid play")
        elif regulations.challenge == "double" and not self._has_ended():
            self._note(challenger, "lost turn")
            now.zeros, now.passes, now.mover = now.zeros + 1, now.passes + 1, player

    # The end

    def _has_ended(self) -> bool:
        now = self._now
        stalled = (
            now.zeros >= self._rules.scoreless_limit or now.passes == self._regulations.pass_limit
        )
        return stalled or not all(now.racks)

    def _forfeit(self, seat: int, cause: str) -> None:
        self._note(seat, "forfeit", cause)
        self._now.result, self._now.open_play = float(seat), None

    def _finish(self) -> None:
        now, regulations = self._now, self._regulations
        points = [sum(self._rules.tiles.points[tile] for tile in rack) for rack in now.racks]
        transfer = regulations.going_out == "transfer"
        for seat in sorted((0, 1), key=lambda seat: bool(now.racks[seat])):
            if not now.racks[seat]:
                self._note(seat, "out", self.racks[1 - seat], points[1 - seat] * (2 - transfer))
            elif transfer or all(now.racks):
                self._note(seat, "rack", self.racks[seat], -points[seat])
        for seat, clock in enumerate(now.clocks):
            if clock < 0 and regulations.overtime_penalty:
                self._note(seat, "time", "", -regulations.overtime_penalty * math.ceil(-clock / 60))
        now.result = share_of(now.scores[0] - now.scores[1])
