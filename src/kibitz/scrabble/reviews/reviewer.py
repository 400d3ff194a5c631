"""Review a game: judge each turn, value each draw, and add them up."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from kibitz.core.errors import duration, expect
from kibitz.core.io.files import PathLike
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.tasks.task import Task
from kibitz.core.versions import fingerprint
from kibitz.scrabble.engine.engine import Engine, Engines, choices_of, engine_in
from kibitz.scrabble.engine.problem import pose_playable
from kibitz.scrabble.errors import PositionError, RulesError
from kibitz.scrabble.formats.gcg.conventions import values
from kibitz.scrabble.game import record as records
from kibitz.scrabble.game.record import GameRecord
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import checked_position
from kibitz.scrabble.position.state import Ply
from kibitz.scrabble.reviews.judge import Judge
from kibitz.scrabble.reviews.luck import is_recorded, luck_of
from kibitz.scrabble.reviews.results import Luck, Review, Side, Split, Turn
from kibitz.scrabble.reviews.word_list import checked_by_challenges, list_choice
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.rules.setting import Setting, UserChoices
from kibitz.scrabble.rules.tiles import without
from kibitz.scrabble.simulation.budget import Budget, deals_for
from kibitz.scrabble.simulation.valuation import Model, valuation_for
from kibitz.scrabble.solver.solve import leave_worth
from kibitz.scrabble.solver.states import MoveMaker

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
    model: Model | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
    stop: Callable[[], bool] = bool,
) -> Review:
    """Judge a game in about `time` seconds, or with `rollouts` a move; or with a time of 0, at once
    and by static equity. Once it is stopped, the turns that are left are judged that way.

    The word list is the one that the game names, if it is kept here and the `engine` was not
    given another.
    """
    if engine is not None:
        expect("the engine", engine, Engine, "an Engine, such as Engine('enable')")
    choices = choices_of(engine) if engine else UserChoices()
    record = game if isinstance(game, GameRecord) else records.open_record(game, choices)
    setting = records.setting_for(record, choices)
    if engine and setting.words_from == "default":  # to give an engine is to choose its list
        setting = records.setting_for(record, replace(choices, words=setting.words))
    engine = engine_in(engine, setting) if engine else Engines().get(setting, progress)
    reviewer = Reviewer(record, engine, setting, model, seed)
    task = Task(thread_count(threads), progress, stop=stop)
    return task.run(partial(reviewer.review, *limits(time, rollouts)))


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
        setting: Setting,
        model: Model | None,
        seed: int,
    ) -> None:
        self._record, self._plies, self._engine = record, records.plies_of(record), engine
        if any("wordsmog" in x.lower() for x in values(records.header_of(record), "game-type")):
            raise RulesError(f"{records.name_of(record)}: Kibitz judges only the classic game")
        self._valuation, self._notes = valuation_for(engine, model)
        self._model = self._valuation.model
        choice, events = list_choice(setting), record.events
        self._choice = checked_by_challenges(
            choice, [x for x in _upheld_words(record) if x not in engine.lexicon]
        )
        played = {word for x in events if x.kind == "play" for word in x.words}
        lacked = sum(word not in self._engine.lexicon for word in played)
        self._foreign = not self._choice.is_the_games and lacked > max(len(played) / 2, _FEW_WORDS)
        if self._foreign:
            note = f"{choice.name} lacks most of the game's words, so no turn is judged."
            self._notes = [*self._notes, note]
        self._maker, self._worth = MoveMaker(record.rules), leave_worth(self._engine)
        # Each game samples afresh, or the errors of a season would add up.
        moves = [(x.rack, x.move) for x in events]
        self._seed = int(fingerprint(hex(seed), moves), 16)

    def review(self, time: float, deals: float, task: Task) -> Review:
        deadline, plies = monotonic() + time, self._plies
        judge, turns = Judge(self._valuation, self._seed, task.quiet()), list[Turn]()
        shares = [_share_of_time(ply) for ply in plies]
        for number, ply in enumerate(plies):
            share = shares[number] / max(sum(shares[number:]), 1)
            budget = Budget(Budget(deadline, deals).share(share or 1).deadline, deals)
            turns += self._turns(ply, judge, budget if time and not task.stop() else None)
            task.progress("Reviewing", number + 1, len(plies))
        return self._whole(turns, [] if time else ["A static review does not judge endgames."])

    def luck_alone(self) -> Review:
        return self._whole([], [])

    def _whole(self, turns: list[Turn], notes: list[str]) -> Review:
        record, sides = self._record, []
        notes = [*self._choice.notes, *self._notes, *notes]
        for seat in 0, 1:
            luck: Luck | None = None
            if is_recorded(self._plies, seat):
                luck, drawn = luck_of(self._plies, seat, self._engine, self._model, self._seed)
                turns = [replace(x, luck=drawn.get(x.turn)) if x.seat == seat else x for x in turns]
            elif self._plies:
                notes.append(
                    f"The racks of {record.names[seat]} are not recorded, so their luck and most "
                    "of their choices are in the remainder."
                )
            own = [x for x in turns if x.seat == seat]
            judged, mistakes = sum(bool(x.method) for x in own), sum(bool(x.mistake) for x in own)
            costs = sum(x.win_cost for x in own), sum(x.equity_cost for x in own)
            who = record.players[seat], record.names[seat], record.scores[seat]
            sides.append(Side(*who, judged, mistakes, *costs, luck))
        forfeits = (
            f"{record.names[x.seat]} {x.move}" for x in record.events if x.kind == "forfeit"
        )
        return Review(
            records.name_of(record),
            self._engine.lexicon.name,
            notes,
            record.warnings,
            record.finished,
            (sides[0], sides[1]),
            self._split(sides, turns),
            turns,
            record.rules.layout.squares,
            next(forfeits, None),
        )

    def _split(self, sides: list[Side], turns: list[Turn]) -> Split:
        plies, result = self._plies, self._record.result
        unseen = max(sum(self._record.rules.tiles.counts) - RACK_SIZE, 1)
        start = self._model.chance(0, unseen, on_turn=not plies or not plies[0].event.seat)
        if result is None:
            seat, win = (turns[-1].seat, turns[-1].win) if turns else (0, start)
            result = 1 - win if seat else win
        first, second = (x.luck.excess[0] if x.luck else 0.0 for x in sides)
        skill, luck = (-sides[0].win_cost, sides[1].win_cost), (first, -second)
        return Split(result, start, skill, luck, result - start - sum(skill) - sum(luck))

    def _turns(self, ply: Ply, judge: Judge, budget: Budget | None) -> Iterator[Turn]:
        event, before, seat = ply.event, ply.before, ply.event.seat
        assert event.turn
        lead = before.scores[seat] - before.scores[1 - seat]
        unseen = before.bag + before.sizes[seat]
        stands = event.kind == "play" and not ply.withdrawn
        gain, placed = (event.score, len(ply.used or b"")) if stands else (0, 0)
        win = self._model.chance(lead + gain, max(unseen - placed, 1), on_turn=False)
        if placed == unseen and (result := self._record.result) is not None:
            win = 1 - result if seat else result
        lexicon, move = self._engine.lexicon, event.move or "-"
        phonies = [x for x in event.words if x not in lexicon and self._choice.is_the_games]
        turn = Turn(event.turn, seat, event.rack, move, event.score, before.scores, win)
        turn = replace(turn, phonies=tuple(phonies), withdrawn=ply.withdrawn, display=event.display)
        turn = self._judged(turn, ply, judge, budget)
        if not turn.method:
            turn = replace(turn, not_judged="the rack is not recorded")
        elif event.kind == "lost turn":
            turn = replace(turn, verdict="mistake", mistake="lost challenge", missed_word=None)
        elif ply.withdrawn or phonies:
            turn = replace(turn, verdict="mistake", mistake="phony played")
        yield turn
        if phonies and not ply.withdrawn:
            if_off = self._model.chance(lead, max(unseen, 1), on_turn=False)
            let_stand = Turn(
                event.turn, 1 - seat, "", "no challenge", 0, before.scores, 1 - turn.win
            )
            cost = max(win - if_off, 0)
            let_stand = replace(let_stand, method="static", verdict="mistake")
            yield replace(
                let_stand, win_cost=cost, equity_cost=event.score, mistake="phony let stand"
            )

    def _judged(self, turn: Turn, ply: Ply, judge: Judge, budget: Budget | None) -> Turn:
        before, event = ply.before, ply.event
        if self._foreign or not ply.has_rack or ply.used is None:
            return turn
        try:
            position = checked_position(before.view(event.seat), before.rules)
            problem = pose_playable(position, self._engine)
        except PositionError:
            return turn
        text, score, used = turn.move, event.computed or 0, ply.used
        if ply.withdrawn:
            text, score, used = "-", 0, b""
        leave = without(before.racks[event.seat], used)
        move = Move(text, score, self._maker.tiles(leave), score + self._worth(leave))
        is_sound = not problem.knowledge.missing and (
            move.kind != "exchange" or len(used) <= before.bag
        )
        if not is_sound or not (verdict := judge.verdict(problem, move, budget)):
            return turn
        best, word = verdict.best[0], None
        if verdict.mistake in _TEACHING and not best.move.startswith("-"):
            word = max(self._maker.words(before.board, self._maker.read(best.move, 0)), key=len)
        options = (x for x in verdict.best if not turn.phonies or x.move != turn.move)
        found: dict[str, Any] = verdict._asdict() | {
            "best": tuple(replace(x, display=position.display(x.move)) for x in options),
            "leave": move.leave,
            "verdict": "mistake" if verdict.mistake else "best" if best.move == text else "good",
            "missed_word": word if word and len(word) > 2 and word not in event.words else None,
        }
        return replace(turn, **found)


def _share_of_time(ply: Ply) -> float:
    if not ply.has_rack:
        return 0
    return _LATE_SHARE if ply.before.bag < 3 else 1


def _upheld_words(record: GameRecord) -> Iterator[str]:
    """Those of the plays that stood against a challenge."""
    words: tuple[str, ...] = ()
    for event in record.events:
        if event.kind in ("challenge", "penalty", "lost turn"):
            yield from words
        if event.turn or event.kind == "withdrawn":
            words = event.words
