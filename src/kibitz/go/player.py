"""A player: it searches a board, and knows when to pass and when to give up."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from kibitz.core.errors import whole_number
from kibitz.core.tasks.task import Task
from kibitz.fair import Source
from kibitz.fair.seeded import fresh_seed, seed_key
from kibitz.go.board import Board
from kibitz.go.points import COLOURS, PASS, RESIGN, colour_of, name_of, other
from kibitz.go.rules import AREA
from kibitz.go.search import weights
from kibitz.go.search.ending import Ending, dead_at_the_end, ending, is_in_doubt
from kibitz.go.search.options import USUAL_PLAYOUTS, Options, check_budget
from kibitz.go.search.results import Analysis
from kibitz.go.search.search import NO_BARS, Barred, Search

_GLANCE = 200  # playouts, to see whether the game is finished
_TO_COUNT = 2000
_TO_RESIGN = 100
_DECIDED = 0.97
_RIVALS_SHARE = 0.5  # of the rest of a guided search, that the second move is likely to get at most
_FIRST_PART = 0.7  # of the budget, after which a move inside territory must prove its worth
_WORTH = 0.5  # the points that it must gain, which is the doubt over the last neutral point
_ROUGH = 3  # points by which a glance may miss the count of a finished game
Update = Callable[[Analysis], None]


def _is_finished(board: Board, end: Ending) -> bool:
    """Nothing is left to play for; or the enemy has passed, and cannot catch up."""
    lead = end.score if board.mover == "black" else -end.score
    return not end.open_points or bool(board.passes and lead > 2 * end.open_points)


def _bears_out(search: Search, end: Ending) -> bool:
    """Playouts can miss a kill that the network sees. Its lead is then far from their count, or
    names the other winner."""
    lead = search.analysis(1).lead
    return abs(lead - end.score) <= (search.size if lead * end.score > 0 else _ROUGH)


def _choices(board: Board, avoid: Barred) -> tuple[list[str], Barred]:
    """The moves that are left, and `avoid` once it is checked."""
    barred = {
        (colour_of(colour), name_of(move, board.size)): min(whole_number("turns", turns, 1), 1000)
        for (colour, move), turns in avoid.items()
    }
    return [x for x in board.legal_moves() if (board.mover, x) not in barred], barred


def _spare_territory(
    search: Search, free: list[str], most: float, seconds: float, stop: Callable[[], bool]
) -> None:
    """Leave the search only the `free` moves, unless its choice so far is clearly better."""
    choice = search.analysis(1).candidates[0]
    search.restrict(free)
    if choice.move not in free:
        search.run(max(most, search.playouts + 1), seconds, stop)
        if choice.lead >= search.analysis(1).candidates[0].lead + _WORTH:
            search.restrict([choice.move])


@dataclass(kw_only=True, eq=False)
class Player(Options):
    """The strongest: a network guides the search and judges its positions.

    One player serves one thread at a time. It keeps its tree from one call to the next.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        self._seed = fresh_seed() if self.seed is None else self.seed
        self._search: Search | None = None
        seed_key(self._seed)
        if self.weights is not None:
            weights.load(self.weights)

    def begin(self, contest: object, source: Source) -> None:
        """Before a game in the arena, where a count by area takes every stone as alive."""
        self._seed = source.below(1 << 32) + ((self.seed or 0) << 32)
        board = getattr(contest, "board", None)
        self.cleanup, self._search = not (board and board.rules.territory), None

    def analyze(
        self,
        board: Board,
        *,
        playouts: int | None = None,
        time: float | None = None,
        among: Collection[str] | None = None,
        avoid: Barred = NO_BARS,
        stop: Callable[[], bool] = bool,
        update: Update | None = None,
    ) -> Analysis:
        """`playouts` or `time` replace the player's budget. `update` gets results on the way.

        With `among`, the first move is one of those, or a pass if none is worth playing.
        `avoid` gives, for a colour and a move, the number of turns in which it is not played.
        """
        moves, barred = _choices(board, avoid)
        moves = [x for x in moves if among is None or x in among]
        budget = self._budget(moves, playouts, time)

        def think(task: Task) -> Analysis:
            search = self._begun(board, moves, 0, budget[0], barred)
            offer = task.offering(search.analysis)
            search.run(*budget, lambda: offer() or task.stop())
            return search.analysis()

        return Task(update=update, stop=stop).run(think)

    def choose(
        self,
        board: Board,
        *,
        playouts: int | None = None,
        time: float | None = None,
        clock: float | None = None,
        cleanup: bool | None = None,
        avoid: Barred = NO_BARS,
        stop: Callable[[], bool] = bool,
        update: Update | None = None,
    ) -> str:
        """A point, "pass" or "resign". With `cleanup`, it captures dead stones before passing.

        `clock` is the most seconds that it may take, and its budget if it has no other.
        """
        cleanup = board.rules.cleanup or (self.cleanup if cleanup is None else cleanup)
        if cleanup and board.rules.territory:  # where a capture would never be worth its cost
            board = board.with_rules(replace(board.rules, territory=False, seki_counts=True))
        moves, barred = _choices(board, avoid)
        most, seconds = self._budget(moves, playouts, time, clock)
        passes = 1 if cleanup and board.passes else 0
        search = self._begun(board, moves, passes, most, barred)
        search.run(min(most, _GLANCE), seconds, bool)
        end, sign = ending(board, search.ownership()), 1 if board.mover == "black" else -1
        prisoners = cleanup and any(board[point] != board.mover for point in end.dead)
        # Under a large handicap all may seem lost from the start, and yet there is a game to play.
        fresh = len(board.stones(board.mover)) < board.size - 3
        must_play = prisoners or (fresh and not board.passes and not self._is_late(board))
        must_play = must_play or PASS not in moves
        if not must_play and search.playouts >= _GLANCE and self._sees_the_end(search, board, end):
            waiting = board.set_up(mover=other(board.mover))
            search.begin(waiting, waiting.legal_moves(), 0)
            search.run(_GLANCE, seconds, bool)
            reply = ending(board, search.ownership())
            if reply.dead == end.dead and self._sees_the_end(search, board, reply):
                return PASS
            search.begin(board, moves, passes, barred)
        # Only a guided tree sees that a pass lets the enemy end the game as it stands.
        ahead = sign * board.score() > 0
        if must_play or not (self.search == "guided" or (ahead and board.passes)):
            search.restrict(moves := [x for x in moves if x != PASS])
        offer = Task(update=update).offering(search.analysis)

        def enough() -> bool:
            offer()
            return stop() or (self.thrift and self._is_settled(search, most, seconds))

        least = search.playouts if search.analysis(1).candidates else search.playouts + 1
        most = max(most, least)
        if search.counts_last_points and not must_play:
            search.run(max(most * _FIRST_PART, least), seconds * _FIRST_PART, enough)
            free = [x for x in moves if x not in end.enclosed]
            _spare_territory(search, free, most, seconds, stop)
        search.run(most, seconds, enough)
        best = search.analysis(1)
        if update:
            update(search.analysis())
        is_last_call = board.passes or (prisoners and not end.open_points)
        if cleanup and ahead and is_last_call and best.win < 0.5:
            return PASS
        hopeless = best.win < self.resign and search.playouts >= _TO_RESIGN
        return RESIGN if hopeless and self._is_late(board) else best.best

    def dead_stones(self, board: Board) -> list[str]:
        """For `Board.score`, at the end of a game.

        Playouts judge them. If those leave a chain in doubt, the network, which is slower, helps.
        """
        if board.rules.cleanup:
            return []
        board = board.with_rules(AREA)
        ownership = self._final_ownership(board, network_share=0, expand=12)
        if is_in_doubt(board, ownership):
            ownership = self._final_ownership(board, network_share=0.5, expand=0)
        return dead_at_the_end(board, ownership)

    def _final_ownership(self, board: Board, network_share: float, expand: int) -> list[float]:
        """Two searches play for points. Each colour starts one, so who passed last is no matter."""
        judge = Player(
            weights=self.weights, greed=1, network_share=network_share, expand=expand, amaf="all",
            exploration=1.3, temperature=1, caution=0.1, nakade=100, mercy=0, memory=8, seed=0,
        )  # fmt: skip
        halves = [
            judge.analyze(board.set_up(mover=mover), playouts=_TO_COUNT // 2).ownership.values()
            for mover in COLOURS
        ]
        return [(x + y) / 2 for x, y in zip(*halves, strict=True)]

    def _budget(
        self, moves: list[str], playouts: int | None, time: float | None, clock: float | None = None
    ) -> tuple[float, float]:
        check_budget(playouts, time)
        check_budget(None, clock)
        if playouts is None and time is None:
            spread = self.per_legal_move and self.per_legal_move * max(1, len(moves) - 1)
            playouts, time = min(filter(None, [self.playouts, spread]), default=None), self.time
        seconds = min(time or math.inf, clock or math.inf)
        return playouts or (math.inf if time or clock else USUAL_PLAYOUTS), seconds

    def _begun(
        self,
        board: Board,
        moves: Iterable[str],
        passes: int,
        playouts: float,
        barred: Barred = NO_BARS,
    ) -> Search:
        if not self._search or not self._search.suits(board.size, playouts):
            room = math.inf if self._search else playouts  # a budget that varies gets it all
            self._search = None  # its memory is free before more is taken
            self._search = Search(self, board.size, self._seed, playouts=room)
        self._search.begin(board, moves, passes, barred)
        return self._search

    def _sees_the_end(self, search: Search, board: Board, end: Ending) -> bool:
        return _is_finished(board, end) and (self.search != "guided" or _bears_out(search, end))

    def _is_settled(self, search: Search, playouts: float, seconds: float) -> bool:
        """Whether the rest of the budget is unlikely to change the move, or the result."""
        spent = max(search.playouts / playouts, search.seconds / seconds)
        win, ahead = search.leader()
        if self.search == "guided" and win > _DECIDED and spent > 0.1:
            return True
        share = _RIVALS_SHARE if self.search == "guided" else 1
        return search.by_visits and ahead * spent > share * search.playouts * (1 - spent)

    @staticmethod
    def _is_late(board: Board) -> bool:
        """Early on, and most of all with a handicap, the enemy has time to go wrong."""
        moves = [colour for colour, move in board.moves if move != PASS]
        handicap = len(board.stones("black")) > moves.count("black") or abs(board.komi) < 1
        return len(moves) > board.size**2 * (0.6 if handicap else 0.25)
