"""Review a game: judge each turn, value each draw, and add them up."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kibitz.core.errors import duration
from kibitz.core.io.files import PathLike
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.tasks.task import Task
from kibitz.core.versions import fingerprint
from kibitz.fair.seeded import checked_seed
from kibitz.scrabble.engine.engine import Engine, Engines, choices_of, engine_in, engine_or_usual
from kibitz.scrabble.errors import RulesError
from kibitz.scrabble.formats.gcg.conventions import values
from kibitz.scrabble.game import record as records
from kibitz.scrabble.game.record import GameRecord
from kibitz.scrabble.reviews import wording
from kibitz.scrabble.reviews.judging.judge import USUAL_DEALS
from kibitz.scrabble.reviews.judging.turns import GameJudge
from kibitz.scrabble.reviews.luck.ledger import USUAL_DRAWS, Ledger, ledger_of, with_its_draw
from kibitz.scrabble.reviews.luck.story import story_of
from kibitz.scrabble.reviews.results import Review, Side, Turn
from kibitz.scrabble.reviews.word_list import choice_for
from kibitz.scrabble.rules.setting import Setting, UserChoices
from kibitz.scrabble.simulation.budget import deals_for
from kibitz.scrabble.simulation.valuation import Model, valuation_for

_DEALS_A_SECOND, _FEWEST_DEALS = USUAL_DEALS / 10, 300  # the most for a move, by a game's time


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
    """Judge each turn until its verdict is clear, with at most `rollouts` a move. A `time` limits
    the game's seconds too; with 0, it is judged at once by static equity. Once it is stopped, the
    turns that are left are judged that way.

    The word list is the one that the game names, if it is kept here and the `engine` was not
    given another.
    """
    choices = UserChoices() if engine is None else choices_of(engine_or_usual(engine))
    record = game if isinstance(game, GameRecord) else records.open_record(game, choices)
    setting = records.setting_for(record, choices)
    if engine and setting.words_from == "default":  # to give an engine is to choose its list
        setting = records.setting_for(record, replace(choices, words=setting.words))
    engine = engine_in(engine, setting) if engine else Engines().get(setting, progress)
    reviewer = Reviewer(record, engine, setting, model, seed)
    task = Task(thread_count(threads), progress, stop=stop)
    return task.run(partial(reviewer.review, *limits(time, rollouts)))


def limits(time: float | None, rollouts: int | None) -> tuple[float, float]:
    """The seconds for a game, and the most deals for a move."""
    if time is None:
        time, usual = math.inf, USUAL_DEALS
    else:
        time = 0 if time == 0 else duration("the time", time)
        usual = max(round(time * _DEALS_A_SECOND), _FEWEST_DEALS)
    return time, deals_for(usual if rollouts is None else rollouts, None)


class Reviewer:
    def __init__(
        self,
        record: GameRecord,
        engine: Engine,
        setting: Setting,
        model: Model | None,
        seed: int,
    ) -> None:
        self._record, self.engine = record, engine
        if any("wordsmog" in x.lower() for x in values(records.header_of(record), "game-type")):
            raise RulesError(f"{records.name_of(record)}: Kibitz judges only the classic game")
        self._valuation, self._notes = valuation_for(engine, model)
        self.choice, events = choice_for(record, setting, engine.lexicon), record.events
        # Each game samples afresh, or the errors of a season would add up.
        moves = [(x.rack, x.move) for x in events]
        self._seed = int(fingerprint(hex(checked_seed(seed)), moves), 16)
        self._luck_seed = int(fingerprint(moves), 16)  # a game has one luck, whatever the seed

    def judge(self) -> GameJudge:
        return GameJudge(self._record, self.engine, self.choice, self._valuation, self._seed)

    def review(self, time: float, deals: float, task: Task, draws: int = USUAL_DRAWS) -> Review:
        """Each real draw is compared with about so many `draws`."""
        ledger = self._ledger(draws, task.stop)
        turns = self.judge().turns(time, deals, task)
        return self._whole(ledger, turns, wording.judging_notes(turns, is_static=not time))

    def luck_alone(self, draws: int = USUAL_DRAWS) -> Review:
        return self._whole(self._ledger(draws, bool), [], [])

    def _ledger(self, draws: int, stop: Callable[[], bool]) -> Ledger:
        return ledger_of(self._record, self.engine, self._valuation, self._luck_seed, draws, stop)

    def _whole(self, ledger: Ledger, turns: list[Turn], notes: list[str]) -> Review:
        record, sides = self._record, []
        stand_ins = self._notes if self.choice.can_judge else ()
        notes = [*self.choice.notes, *stand_ins, *notes, *ledger.notes]
        turns = [with_its_draw(x, ledger) for x in turns]
        for seat, luck in enumerate(ledger.sides):
            own = [x for x in turns if x.seat == seat]
            judged, mistakes = sum(bool(x.method) for x in own), sum(bool(x.mistake) for x in own)
            costs = sum(x.win_cost for x in own), sum(x.equity_cost for x in own)
            who = record.players[seat], record.names[seat], record.scores[seat]
            sides.append(Side(*who, judged, mistakes, *costs, luck))
        forfeits = (
            f"{record.names[x.seat]} {x.move}" for x in record.events if x.kind == "forfeit"
        )
        found = Review(
            records.name_of(record),
            self.engine.lexicon.name,
            notes,
            record.warnings,
            record.finished,
            (sides[0], sides[1]),
            ledger.split,
            turns,
            record.rules.layout.squares,
            next(forfeits, None),
        )
        return replace(found, story=story_of(found, ledger.turns))
