"""Review a game: judge each turn, value each draw, and add them up."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from kibitz.core.chances import share_of
from kibitz.core.errors import duration
from kibitz.core.io.files import PathLike
from kibitz.core.tasks.executors import Stop
from kibitz.core.tasks.interrupts import interruptible
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.versions import fingerprint
from kibitz.scrabble.engine.engine import Engine, suited
from kibitz.scrabble.errors import PositionError, RulesError
from kibitz.scrabble.formats import gcg
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position, check_playable
from kibitz.scrabble.records.record import GameRecord, replay_of
from kibitz.scrabble.records.replay import Step
from kibitz.scrabble.reviews.judge import Judge
from kibitz.scrabble.reviews.lists import ListChoice, choose_list, doubted
from kibitz.scrabble.reviews.luck import is_recorded, luck_of
from kibitz.scrabble.reviews.results import Luck, Review, Side, Split, Turn
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.best import Budget
from kibitz.scrabble.simulation.simulate import deals_for
from kibitz.scrabble.simulation.wins import WinModel, model_for
from kibitz.scrabble.solver.solve import leave_worth
from kibitz.scrabble.solver.spots import Moving

USUAL_TIME = 7.5  # seconds for a game
_FEW_WORDS = 10  # that a list may lack, and still be in the game's language
_LATE_SHARE = 2.5  # of the time, for a turn that a solver judges
_TEACHING = ("missed bingo", "missed points", "poor leave")  # kinds whose best word is worth study


def review(
    game: GameRecord | PathLike,
    engine: Engine | None = None,
    *,
    time: float | None = None,
    rollouts: int | None = None,
    model: WinModel | PathLike | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
    stop: Callable[[], bool] = bool,
) -> Review:
    """Judge a game in about `time` seconds, or with `rollouts` a move; or with a time of 0, at once
    and by static equity. Once it is stopped, the turns that are left are judged that way.

    Without an `engine`, the word list is the one that the game names, if it is kept here.
    """
    record = game if isinstance(game, GameRecord) else GameRecord(game)
    choice = choose_list(record, engine.lexicon.name if engine else None)
    engine = engine or Engine(choice.name, record.rules)
    reviewer = Reviewer(record, engine, choice, model, seed)
    time, deals = limits(time, rollouts)
    return interruptible(
        partial(reviewer.review, time, deals, thread_count(threads), progress), stop
    )


def limits(time: float | None, rollouts: int | None) -> tuple[float, float]:
    if time is None:
        time = USUAL_TIME if rollouts is None else math.inf
    elif time != 0:
        duration("the time", time)
    return time, deals_for(rollouts, time)


class Reviewer:
    def __init__(
        self,
        record: GameRecord,
        engine: Engine,
        choice: ListChoice,
        model: WinModel | PathLike | None,
        seed: int,
    ) -> None:
        self._record, self._replay = record, replay_of(record)
        if any("wordsmog" in x.lower() for x in gcg.values(self._replay.sheet.header, "game-type")):
            raise RulesError(f"{self._replay.name}: Kibitz judges only the classic game")
        self._engine = suited(engine, Position(rules=record.rules))[0]
        self._model, self._notes = model_for(self._engine, model)
        upheld = (word for x in self._replay.steps if x.upheld for word in x.event.words)
        self._choice = doubted(choice, [x for x in upheld if x not in self._engine.lexicon])
        played = {word for x in record.events if x.kind == "play" for word in x.words}
        lacked = sum(word not in self._engine.lexicon for word in played)
        self._foreign = not self._choice.is_the_games and lacked > max(len(played) / 2, _FEW_WORDS)
        if self._foreign:
            note = f"{choice.name} lacks most of the game's words, so no turn is judged."
            self._notes = [*self._notes, note]
        self._moving, self._worth = Moving(record.rules), leave_worth(self._engine)
        # Each game samples afresh, or the errors of a season would add up.
        self._seed = int(fingerprint(hex(seed), [(x.rack, x.move) for x in record.events]), 16)

    def review(
        self, time: float, deals: float, threads: int, progress: Progress, stop: Stop
    ) -> Review:
        deadline, steps = monotonic() + time, self._replay.steps
        judge, turns = Judge(self._engine, self._model, self._seed, threads, stop), list[Turn]()
        shares = [x.has_rack * (_LATE_SHARE if x.bag < 3 else 1) for x in steps]
        for number, step in enumerate(steps):
            share = shares[number] / max(sum(shares[number:]), 1)
            budget = Budget(Budget(deadline, deals).share(share or 1).deadline, deals)
            turns += self._turns(step, judge, budget if time and not stop() else None)
            progress("Reviewing", number + 1, len(steps))
        unjudged = ["A static review does not judge endgames."] * (not time)
        return self._whole(turns, unjudged)

    def luck_alone(self) -> Review:
        return self._whole([], [])

    def _whole(self, turns: list[Turn], notes: list[str]) -> Review:
        record, sides = self._record, []
        notes = [*self._choice.notes, *self._notes, *notes]
        for seat in 0, 1:
            luck: Luck | None = None
            if is_recorded(self._replay, seat):
                luck, drawn = luck_of(self._replay, seat, self._engine, self._model, self._seed)
                turns = [replace(x, luck=drawn.get(x.turn)) if x.seat == seat else x for x in turns]
            elif self._replay.steps:
                notes.append(
                    f"The racks of {record.names[seat]} are not recorded, so their luck and most "
                    "of their choices are in the remainder."
                )
            own = [x for x in turns if x.seat == seat]
            judged, mistakes = sum(bool(x.method) for x in own), sum(bool(x.mistake) for x in own)
            costs = sum(x.win_cost for x in own), sum(x.equity_cost for x in own)
            who = record.players[seat], record.names[seat], record.scores[seat]
            sides.append(Side(*who, judged, mistakes, *costs, luck))
        return Review(
            self._replay.name,
            self._engine.lexicon.name,
            notes,
            record.warnings,
            record.finished,
            (sides[0], sides[1]),
            self._split(sides, turns),
            turns,
            record.rules.layout.squares,
        )

    def _split(self, sides: list[Side], turns: list[Turn]) -> Split:
        steps, lead = self._replay.steps, sides[0].score - sides[1].score
        unseen = max(sum(self._record.rules.tiles.counts) - RACK_SIZE, 1)
        start = self._model.chance(0, unseen, on_turn=not steps or not steps[0].event.seat)
        result = share_of(lead)
        if not self._record.finished:
            seat, win = (turns[-1].seat, turns[-1].win) if turns else (0, start)
            result = 1 - win if seat else win
        first, second = (x.luck.excess[0] if x.luck else 0.0 for x in sides)
        skill, luck = (-sides[0].win_cost, sides[1].win_cost), (first, -second)
        return Split(result, start, skill, luck, result - start - sum(skill) - sum(luck))

    def _turns(self, step: Step, judge: Judge, budget: Budget | None) -> Iterator[Turn]:
        event, before = step.event, step.before
        assert event.turn
        scores = (before.scores[1], before.scores[0]) if event.seat else before.scores
        lead, placed = (
            before.scores[0] - before.scores[1],
            len(step.used or b"") * (event.kind == "play"),
        )
        gain, placed = (0, 0) if step.withdrawn else (event.score, placed)
        win = self._model.chance(
            lead + gain, max(step.bag + step.held[0] - placed, 1), on_turn=False
        )
        if placed == step.held[0] and not step.bag:
            final = self._record.scores[event.seat] - self._record.scores[1 - event.seat]
            win = share_of(final)
        turn = Turn(event.turn, event.seat, event.rack, event.move, event.score, scores, win)
        if self._choice.is_the_games:
            turn = replace(
                turn, phonies=tuple(x for x in event.words if x not in self._engine.lexicon)
            )
        turn = self._judged(replace(turn, withdrawn=step.withdrawn), step, judge, budget)
        if step.lost_challenge:
            turn = replace(turn, mistake="lost challenge", missed_word=None)
        yield replace(turn, mistake="phony played") if step.withdrawn or turn.phonies else turn
        if turn.phonies and not step.withdrawn:
            if_off = self._model.chance(lead, max(step.bag + step.held[0], 1), on_turn=False)
            costs: dict[str, Any] = {"win_cost": max(win - if_off, 0), "equity_cost": event.score}
            yield Turn(
                event.turn,
                1 - event.seat,
                "",
                "no challenge",
                0,
                scores,
                1 - turn.win,
                **costs,
                mistake="phony let stand",
            )

    def _judged(self, turn: Turn, step: Step, judge: Judge, budget: Budget | None) -> Turn:
        if self._foreign or not step.has_rack or step.used is None:
            return turn
        try:
            check_playable(position := self._record.position(turn.turn))
        except PositionError:
            return turn
        text, score, used = (
            ("-", 0, b"") if step.withdrawn else (turn.move, step.event.computed or 0, step.used)
        )
        leave = without(step.before.racks[0], used)
        move = Move(text, score, self._moving.tiles(leave), score + self._worth(leave))
        sound = position.bag_size == step.bag and (move.kind != "exchange" or len(used) <= step.bag)
        if not sound or not (verdict := judge.verdict(position, move, budget)):
            return turn
        best, word = verdict.best[0], None
        if verdict.mistake in _TEACHING and not best.move.startswith("-"):
            words = self._moving.words(step.before.board, self._moving.read(best.move, 0))
            word = max(words, key=len)
        found: dict[str, Any] = verdict._asdict() | {
            "best": tuple(x for x in verdict.best if not turn.phonies or x.move != turn.move),
            "leave": move.leave,
        }
        return replace(
            turn,
            **found,
            missed_word=word if word and len(word) > 2 and word not in step.event.words else None,
        )
