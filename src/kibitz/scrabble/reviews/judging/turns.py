"""From a game's plies to its judged turns.

Each turn has its own seed and is judged on one thread, so the threads change no result.
"""

from contextlib import closing
from dataclasses import replace
from time import monotonic

from kibitz.core.tasks.parallel import in_order
from kibitz.core.tasks.task import Task
from kibitz.core.versions import fingerprint
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.problem import Problem, pose_playable
from kibitz.scrabble.errors import PositionError
from kibitz.scrabble.formats.cgp import RawPosition
from kibitz.scrabble.game.record import GameRecord, plies_of
from kibitz.scrabble.position import referee
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import checked_position
from kibitz.scrabble.position.state import Ply, State
from kibitz.scrabble.position.step import step
from kibitz.scrabble.reviews.judging import challenges, reasons
from kibitz.scrabble.reviews.judging.findings import Finding
from kibitz.scrabble.reviews.judging.judge import Judge
from kibitz.scrabble.reviews.results import NO_CHALLENGE, NO_RACK, OWN_NOTE, Turn
from kibitz.scrabble.reviews.word_list import ListChoice
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.budget import Budget
from kibitz.scrabble.simulation.valuation import Valuation
from kibitz.scrabble.solver.solve import leave_worth
from kibitz.scrabble.solver.states import MoveMaker
from kibitz.words.alphabet import codec
from kibitz.words.vocabulary.rarity import obscurest

_BORROWED = 3  # times its even share of the time that is left: most turns need far less


class GameJudge:
    def __init__(
        self,
        record: GameRecord,
        engine: Engine,
        choice: ListChoice,
        valuation: Valuation,
        seed: int,
    ) -> None:
        self._record, self._plies, self._engine = record, plies_of(record), engine
        self._choice, self._valuation, self._seed = choice, valuation, seed
        self._maker, self._worth = MoveMaker(record.rules), leave_worth(engine)
        self._notes = _notes_by_turn(record)

    def turns(self, time: float, deals: float, task: Task) -> list[Turn]:
        """With a `time` of 0, by static equity; as are those left when it ends or is stopped."""
        whole, plies, turns = Budget(monotonic() + time, deals), self._plies, list[Turn]()
        threads = task.threads if time else 1

        def judged(number: int) -> list[Turn]:
            left = max(sum(x.has_rack for x in plies[number:]), 1)
            budget = whole.share(min(_BORROWED * threads / left, 1))._replace(deals=deals)
            return self.turn(number + 1, budget if time else None, task)

        with closing(in_order(judged, range(len(plies)), threads)) as results:
            for done, found in enumerate(results, 1):
                turns += found
                task.progress("Reviewing", done, len(plies))
        return turns

    def turn(self, turn: int, budget: Budget | None, task: Task) -> list[Turn]:
        """The turn with this number, and any choice to let it stand. With no budget, statically."""
        number, seed = turn - 1, int(fingerprint(hex(self._seed), turn), 16)
        judge = Judge(self._valuation, seed, budget or Budget(0, 0), Task(stop=task.stop))
        searches, ply = not (task.stop() or judge.budget.is_spent()), self._plies[number]
        made = self._judged(self._as_recorded(ply), number, judge, searches, not budget)
        if ply.withdrawn or not made.phonies:
            return [made]
        after, seat = self._after(number), 1 - made.seat
        found = challenges.searched(judge, self._engine, after, seat) if searches else None
        found = found or challenges.static(self._valuation.model, after, seat)
        rack = self._maker.tiles(after.racks[seat]) if after.is_whole(seat) else ""
        stood = Turn(turn, seat, rack, NO_CHALLENGE, 0, made.scores, found.win)
        reason = reasons.for_letting_stand(made) if found.mistake else None
        return [made, replace(stood, **found._asdict(), reason=reason)]

    def _as_recorded(self, ply: Ply) -> Turn:
        """Its chance of winning goes by the score alone."""
        event, before, seat = ply.event, ply.before, ply.event.seat
        assert event.turn
        lead = before.scores[seat] - before.scores[1 - seat]
        tiles = before.bag + before.sizes[seat]
        stands = event.kind == "play" and not ply.withdrawn
        gain, placed = (event.score, len(ply.used or b"")) if stands else (0, 0)
        win = self._valuation.model.chance(lead + gain, max(tiles - placed, 1), on_turn=False)
        if placed == tiles and (result := self._record.result) is not None:
            win = 1 - result if seat else result
        recorded = codec(before.rules.tiles.alphabet).loose_tiles(event.rack, "the rack")
        is_deduced = len(ply.rack) > len(recorded)
        unseen = referee.unseen_tiles(RawPosition(before.board, (ply.rack, b"")), before.rules)
        return Turn(
            event.turn,
            seat,
            self._maker.tiles(ply.rack) if is_deduced else event.rack,
            event.move or "-",
            event.score,
            before.scores,
            win,
            phonies=self._phonies(ply),
            withdrawn=ply.withdrawn,
            display=event.display,
            words=self._words(ply),
            unseen=self._maker.tiles(unseen) if ply.has_rack else "",
            rack_deduced=is_deduced,
            notes=self._notes.get(event.turn, ()),
        )

    def _words(self, ply: Ply) -> tuple[str, ...]:
        letters = codec(self._record.rules.tiles.alphabet)
        return tuple(letters.plain(letters.word(x)) for x in ply.event.words)

    def _phonies(self, ply: Ply) -> tuple[str, ...]:
        """Without the game's own list, only a challenge that leaves no doubt names one."""
        words = self._words(ply)
        lacked = tuple(x for x in words if x not in self._engine.lexicon)
        if lacked and self._choice.is_the_games:
            return lacked
        suspects = lacked or words
        return suspects if ply.withdrawn and len(suspects) == 1 else ()

    def _after(self, number: int) -> State:
        ply, following = self._plies[number], self._plies[number + 1 : number + 2]
        if following and following[0].event.seat != ply.event.seat:
            return following[0].before
        return step(ply.before, ply.event, strict=False).state.with_deduced_racks()

    def _judged(self, turn: Turn, number: int, judge: Judge, searches: bool, static: bool) -> Turn:
        """A phony is judged as the lost turn that it deserves. If it stands, that is the other
        player's gift, which is judged next."""
        ply = self._plies[number]
        problem = self._posed(ply)
        if isinstance(problem, str):
            return replace(turn, not_judged=problem)
        move, phony = self._move(ply, turn.move, ply.event.computed or 0, ply.used or b""), None
        if ply.withdrawn or turn.phonies:
            move, phony = self._move(ply, "-", 0, b""), move
        found = judge.searched(problem, move, phony) if searches else None
        if not (found := found or judge.static(problem, move, phony)):
            reason = "a static review skips endgames" if static else "the search was cut short"
            return replace(turn, not_judged=reason)
        best = tuple(replace(x, display=problem.position.display(x.move)) for x in found.best)
        turn = replace(turn, **found._replace(best=best)._asdict())
        if phony:
            turn = replace(turn, win_if_challenged=turn.win)
            turn = replace(turn, verdict="good") if turn.verdict == "best" else turn
        turn = replace(turn, leave=(move if ply.withdrawn else phony or move).leave)
        if not turn.mistake:
            return turn
        kind = "lost challenge" if ply.event.kind == "lost turn" else turn.mistake
        word = self._missed_word(number, found)
        turn = replace(turn, mistake="phony played" if phony else kind, missed_word=word)
        return reasons.with_reason(turn, move, problem, judge)

    def _posed(self, ply: Ply) -> Problem | str:
        """Or the reason that the turn cannot be judged."""
        if not self._choice.can_judge:
            return "the word list lacks most of the game's words"
        if not ply.has_rack:
            return NO_RACK
        if ply.used is None:
            return "the exchanged tiles are not recorded"
        before = ply.before
        try:
            position = checked_position(before.view(ply.event.seat), before.rules)
            problem = pose_playable(position, self._engine)
        except PositionError as error:
            return f"the position is impossible: {error}"
        if problem.knowledge.missing:
            return NO_RACK
        if ply.event.kind == "exchange" and len(ply.used) > before.bag:
            return "the bag held too few tiles for this exchange"
        return problem

    def _move(self, ply: Ply, text: str, score: int, used: bytes) -> Move:
        leave = without(ply.rack, used)
        return Move(text, score, self._maker.tiles(leave), score + self._worth(leave))

    def _missed_word(self, number: int, found: Finding) -> str | None:
        """The one that was challenged in vain; or the best move's longest obscure word, unless it
        had been on the board, or the player went on to play it."""
        ply, lexicon = self._plies[number], self._engine.lexicon
        if ply.event.kind == "lost turn":
            words = self._words(self._plies[number - 1]) if number else ()
            return obscurest([x for x in words if x in lexicon], lexicon)
        best = self._maker.read(found.best[0].move, 0)
        if not best.is_placement:
            return None
        seen = (
            x for n, x in enumerate(self._plies) if n < number or x.event.seat == ply.event.seat
        )
        known = {word for x in seen for word in self._words(x)}
        made = self._maker.words(ply.before.board, best)
        learned = self._length_learned(ply.event.seat)
        new = (x for x in made if len(x) > learned and x not in known and obscurest([x], lexicon))
        return max(new, key=len, default=None)

    def _length_learned(self, seat: int) -> int:
        """Players learn the twos first, and one who plays an obscure three has learned those."""
        lexicon, own = self._engine.lexicon, (x for x in self._plies if x.event.seat == seat)
        threes = [x for ply in own for x in self._words(ply) if len(x) == 3 and x in lexicon]
        return 3 if obscurest(threes, lexicon) else 2


def _notes_by_turn(record: GameRecord) -> dict[int, tuple[str, ...]]:
    """Those on a challenge, or on the last racks, go with the turn before."""
    notes, turn = dict[int, tuple[str, ...]](), 1
    for event in record.events:
        turn = event.turn or turn
        own = (x for x in event.notes if not x.startswith(OWN_NOTE))
        notes[turn] = *notes.get(turn, ()), *own
    return notes
