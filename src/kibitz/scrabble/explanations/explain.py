"""Check what is asked, and compare a move with another."""

from collections.abc import Callable
from dataclasses import replace

from kibitz.core.errors import InputError, quoted, whole_number
from kibitz.core.tasks.parallel import thread_count
from kibitz.core.tasks.progress import Progress, silent
from kibitz.core.tasks.task import Task
from kibitz.fair.seeded import fresh_seed
from kibitz.scrabble.engine.engine import Engine
from kibitz.scrabble.engine.problem import Problem, pose_playable
from kibitz.scrabble.explanations.comparer import Comparer
from kibitz.scrabble.explanations.results import Explanation
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.position.position import Position
from kibitz.scrabble.simulation.inference import Inference, sure_tiles
from kibitz.scrabble.simulation.named import Phony, named_phonies, risk_sentence, valid_move
from kibitz.scrabble.simulation.valuation import Model, valuation_for

MOST_ROLLOUTS = 1_000_000


def explain(
    position: Position | str,
    move: Move | str,
    other: Move | str | None = None,
    engine: Engine | None = None,
    *,
    phony: bool = False,
    challenged: bool = False,
    rollouts: int | None = None,
    opponent: Inference | str | None = None,
    last: Move | str | None = None,
    model: Model | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress = silent,
    stop: Callable[[], bool] = bool,
) -> Explanation:
    """Compare `move` with an `other`, by default the best of the rest, and say why they differ.

    It works until the answer is precise, or for so many `rollouts`. With `phony`, the first move is
    one, and is valued as if it stands, or as `challenged` off. The rest is as for `simulate`.
    """
    problem = pose_playable(position, engine, sure_tiles(opponent), last)
    first, second, risk = named_moves(problem, move, other, phony, challenged)
    deals = None if rollouts is None else whole_number("rollouts", rollouts, 1, MOST_ROLLOUTS)
    valuation, notes = valuation_for(problem.engine, model)
    problem = replace(problem, notes=(*problem.notes, *notes))
    seed = fresh_seed() if seed is None else seed

    def work(task: Task) -> Explanation:
        comparer = Comparer(problem, valuation, seed, task, deals, opponent)
        if not (rival := second or comparer.best_besides(first)):
            raise InputError(f"move {quoted(str(move))}: there is no other move to compare it with")
        return (
            _risked(comparer, risk, rival, challenged) if risk else comparer.compare(first, rival)
        )

    return Task(thread_count(threads), progress, stop=stop).run(work)


def named_moves(
    problem: Problem, move: Move | str, other: Move | str | None, phony: bool, challenged: bool
) -> tuple[Move, Move | None, Phony | None]:
    """Raises `InputError`, or one of its kinds."""
    if challenged and not phony:
        raise InputError("only a phony can be challenged off")
    risk = named_phonies(problem, [move])[0] if phony else None
    first = risk.stands if risk else valid_move(problem, move)
    return first, None if other is None else valid_move(problem, other), risk


def _risked(comparer: Comparer, phony: Phony, other: Move, challenged: bool) -> Explanation:
    stands = comparer.compare(phony.stands, other)
    off = comparer.compare(phony.off, other, "losing the turn")
    found, own = off if challenged else stands, stands.moves[0]
    lost = off.moves[0].win - off.moves[1].win + stands.moves[1].win
    first = replace(
        found.moves[0],
        move=own.move,
        display=own.display,
        phonies=phony.words,
        challenged=challenged,
    )
    note = (
        f"{own.display} is a phony, as the list lacks {', '.join(phony.words)}. It is valued here "
        f"{'as challenged off' if challenged else 'as if it stands'}. "
        f"{risk_sentence(own.win, lost, stands.moves[1].win, stands.moves[1].display)}"
    )
    return replace(found, moves=(first, found.moves[1]), notes=[*found.notes, note])
