"""Make puzzles from a player's mistakes, and from self-play."""

from collections.abc import Callable, Iterator
from itertools import count as numbers
from pathlib import Path

from kibitz.core.errors import InputError, expect, printable, quoted, whole_number
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import SeededSource, fresh_seed
from kibitz.scrabble.engine.engine import Engine, engine_or_usual, source_of
from kibitz.scrabble.engine.problem import Problem, pose_playable
from kibitz.scrabble.errors import IllegalMoveError
from kibitz.scrabble.explanations.comparer import Comparer
from kibitz.scrabble.explanations.pair import is_same
from kibitz.scrabble.formats import cgp
from kibitz.scrabble.game.game import Game
from kibitz.scrabble.game.record import GameRecord
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import position_of
from kibitz.scrabble.reviews.results import NO_CHALLENGE, Review, Turn
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation.named import valid_move
from kibitz.scrabble.simulation.valuation import Model, Valuation, valuation_for
from kibitz.scrabble.study.puzzles.answers import WIN_MARGIN, Answer, answer_to
from kibitz.scrabble.study.puzzles.puzzle import Puzzle
from kibitz.scrabble.study.puzzles.tags import tags_of

MOST_PUZZLES = 100_000
_DEALS = 1200
_TRIES, _PATIENCE = 2, 300  # positions in a game; and games in a row that give no puzzle
_LOOKED_AT, _DECIDED = 12, 0.08  # moves; and a chance this near to 0 or 1
# Each game is searched for one sort of position, so that a set is not all bingos.
_SORTS = ("subtle", "bingo", "quiet", "subtle", "endgame")


def puzzles_from_review(
    game: GameRecord,
    review: Review,
    engine: Engine | None = None,
    *,
    seat: int | None = None,
    model: Model | None = None,
    seed: int = 0,
    threads: int | None = None,
    stop: Callable[[], bool] = bool,
) -> Iterator[Puzzle]:
    """One for each of a `seat`'s mistakes, or both seats', that has a clear answer.

    `engine` must have the word list that the `review` used; by default it is the one of that name.
    """
    mistakes = mistakes_of(game, review, seat)
    engine = Engine(review.lexicon) if engine is None else engine_or_usual(engine)
    task, name = Task(thread_count(threads), stop=stop), printable(Path(review.file).name)

    def made() -> Iterator[Puzzle]:
        for turn in mistakes:
            if turn.mistake == "lost challenge" or turn.move == NO_CHALLENGE:
                continue
            problem = pose_playable(game.position(turn.turn), engine)
            valuation = valuation_for(problem.engine, model)[0]
            comparer = Comparer(problem, valuation, seed, task, _DEALS)
            played = None if turn.withdrawn else _valid(problem, turn.move)
            source = f"{name}, turn {turn.turn}"
            puzzle = _puzzle(comparer, answer_to(comparer, True), source, played, turn.move)
            if stop():
                return
            if puzzle:
                yield puzzle

    return made()


def mistakes_of(game: GameRecord, review: Review, seat: int | None) -> list[Turn]:
    """A seat's, or both seats'. Raises `InputError` unless the review is of this game."""
    expect("the game", game, GameRecord, "a GameRecord, such as GameRecord(FILE)")
    expect("the review", review, Review, "a Review, such as review(GAME)")
    if seat is not None:
        whole_number("the seat", seat, 0, 1)
    moves = {x.turn: x.move or "-" for x in game.events if x.turn}
    if any(x.move not in (NO_CHALLENGE, moves.get(x.turn)) for x in review.turns):
        raise InputError(f"the review of {quoted(review.file)} is not of this game")
    return [x for x in review.turns if x.mistake and seat in (None, x.seat)]


def _valid(problem: Problem, move: str) -> Move | None:
    """A record may hold a play that stood against the rules."""
    try:
        return valid_move(problem, move)
    except IllegalMoveError:
        return None


def puzzles_from_self_play(
    count: int,
    engine: Engine | None = None,
    *,
    model: Model | None = None,
    seed: int | None = None,
    threads: int | None = None,
    stop: Callable[[], bool] = bool,
) -> Iterator[Puzzle]:
    """Each is from a game of its own, and has only one answer. They are made as they are taken."""
    whole_number("the count", count, 1, MOST_PUZZLES)
    engine, seed = engine_or_usual(engine), fresh_seed() if seed is None else seed
    valuation, task = valuation_for(engine, model)[0], Task(thread_count(threads), stop=stop)
    return _from_self_play(count, engine, valuation, seed, task)


def _from_self_play(
    count: int, engine: Engine, valuation: Valuation, seed: int, task: Task
) -> Iterator[Puzzle]:
    made = latest = 0
    for number in numbers():
        if number - latest > _PATIENCE:
            raise InputError(f"{_PATIENCE} games in a row had no move that is clearly best")
        problems = _played(Game(engine, source=SeededSource(seed, number)), engine)
        for problem in _promising(problems, valuation, _SORTS[number % len(_SORTS)])[:_TRIES]:
            comparer = Comparer(problem, valuation, seed + number, task, _DEALS)
            puzzle = _puzzle(comparer, answer_to(comparer, False), "self-play")
            if task.stop():
                return
            if puzzle:
                yield puzzle
                made, latest = made + 1, number
                break
        if made == count:
            return


def _played(game: Game, engine: Engine) -> Iterator[Problem]:
    while not game.over:
        position = game.view().position
        yield pose_playable(position, engine)
        game.play(engine.best(position))


def _promising(problems: Iterator[Problem], valuation: Valuation, sort: str) -> list[Problem]:
    """Those of a sort in which one move stands out before any rollout, the likeliest first."""
    if sort == "endgame":
        return [x for x in problems if not x.knowledge.bag and len(x.knowledge.rack) > 2]
    found = []
    for problem in (x for x in problems if x.knowledge.bag):
        moves = list(problem.engine.moves(problem.position, _LOOKED_AT))
        with valuation.runner(problem, moves, {b"": 1}, 0) as runner:
            wins = runner.priors().tolist()
        (win, first), *others = sorted(((x, n) for n, x in enumerate(wins)), reverse=True)
        lead, best = win - max(others, default=(win, 0))[0], moves[first]
        if best.kind == "play" and len(best.tiles) == RACK_SIZE:
            own = "bingo"
        elif best.score == max(x.score for x in moves):
            own = "plain"
        else:
            own = "subtle" if first else "quiet"  # whether static equity misses it too
        if own == sort and lead >= WIN_MARGIN and _DECIDED < win < 1 - _DECIDED:
            found.append((lead, problem))
    return [x for _, x in sorted(found, key=lambda x: -x[0])]


def _puzzle(
    comparer: Comparer,
    answer: Answer | None,
    source: str,
    played: Move | None = None,
    recorded: str | None = None,
) -> Puzzle | None:
    """The answer is explained against the valid move that was `played`, or else a tempting one."""
    if not answer:
        return None
    problem, right = comparer.problem, [answer.move, *answer.equals]
    foils = [played] if played else [*_tempting(problem), answer.runner_up]
    foil = next((x for x in foils if not any(is_same(problem, x, y) for y in right)), None)
    if not foil or (why := comparer.compare(answer.move, foil)).better != 0:
        return None
    return Puzzle(
        _cgp(problem),
        answer.move.text,
        tags_of(problem, answer.move, why),
        tuple(x.text for x in answer.equals),
        answer.move.display,
        f"{why.summary} {why.reason}",
        problem.engine.lexicon.name,
        source,
        recorded,
    )


def _tempting(problem: Problem) -> list[Move]:
    engine, position = problem.engine, problem.position
    return [engine.best(position), engine.moves(position, 1, by="score")[0]]


def _cgp(problem: Problem) -> str:
    """It names a kept word list; and in an endgame, it has the other rack, which follows."""
    raw, source, knowledge = problem.raw, source_of(problem.engine), problem.knowledge
    stated = {x: y for x, y in cgp.operations(raw.operations).items() if x != "lex"}
    if source and source.kept:
        stated["lex"] = source.name
    racks = knowledge.rack, b"" if knowledge.bag else knowledge.unseen
    return position_of(raw._replace(racks=racks, operations=cgp.joined(stated)), problem.rules).cgp
