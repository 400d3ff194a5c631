"""What a puzzle is about, from its answer and from why that is best."""

from kibitz.scrabble.engine.problem import Problem
from kibitz.scrabble.explanations.results import Explanation, Kind
from kibitz.scrabble.position.move import Move
from kibitz.scrabble.rules.rules import RACK_SIZE

_TAGS: dict[Kind, str] = {
    "blocks": "block",
    "opens": "defence",
    "reply": "defence",
    "setup": "setup",
    "leave": "leave",
    "score": "score",
    "stuck": "stuck tile",
    "out": "going out",
}
_LEAST_POINTS, _LEAST_SHARE = 3, 0.5  # a fact's weight; and that as a share of the main one's
_FISHED = 2  # tiles, at most


def tags_of(problem: Problem, answer: Move, why: Explanation) -> tuple[str, ...]:
    """`why` has the answer first. The phase of the game always comes last."""
    facts = [x for x in why.facts if x.favours == 0]
    least = max(_LEAST_POINTS, _LEAST_SHARE * max((x.points for x in facts), default=0))
    tags = [_TAGS[x.kind] for x in facts if x.kind in _TAGS and x.points >= least]
    if "block" in tags:
        tags = [x for x in tags if x != "defence"]
    if answer.kind != "play":
        tags.insert(0, answer.kind)
    elif len(answer.tiles) == RACK_SIZE:
        tags.insert(0, "bingo")
    elif len(answer.tiles) <= _FISHED and answer.score < why.moves[1].score:
        tags += ["fish" for x in facts if x.kind == "bingo chance"]
    return (*dict.fromkeys(tags), _phase(problem))


def _phase(problem: Problem) -> str:
    if problem.knowledge.bag <= RACK_SIZE:
        return "pre-endgame" if problem.knowledge.bag else "endgame"
    return "middle game" if any(problem.raw.board) else "opening"
