"""What the opponent does after a candidate."""

from collections import Counter

import numpy as np

from kibitz.scrabble.position.packed import Play
from kibitz.scrabble.rules.rules import RACK_SIZE
from kibitz.scrabble.simulation.results import Replies, Reply
from kibitz.scrabble.simulation.rollouts import COLUMNS, NO_ESTIMATE, PLIES, REPLY, RolloutRunner
from kibitz.scrabble.solver.states import MoveMaker

_LISTED = 10


def replies_to(runner: RolloutRunner, index: int, deals: int) -> Replies:
    maker = MoveMaker(runner.problem.rules)
    play, board = runner.candidates[index].play, runner.raw.board
    board = maker.board_after(board, play) if play.is_placement else board
    results = runner.run(range(deals), np.array([index]), 1, NO_ESTIMATE)[:, 0]
    counts = Counter(map(Play._make, results[results[:, PLIES] > 0, REPLY:COLUMNS].tolist()))
    heat = np.zeros(len(board))
    for reply, count in counts.items():
        if reply.is_placement:
            heat[maker.squares(board, reply)] += count
    return Replies(
        sum(x.score * n for x, n in counts.items()) / deals,
        sum(n for x, n in counts.items() if x.is_placement and len(x.tiles) == RACK_SIZE) / deals,
        [Reply(maker.text(board, x), x.score, n / deals) for x, n in counts.most_common(_LISTED)],
        (heat / deals).reshape(maker.rules.layout.rows, -1).tolist(),
    )
