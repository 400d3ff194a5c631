"""What a review finds. Chances run from 0 to 1, and a tie counts half."""

from dataclasses import asdict, dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Method = Literal["simulation", "preendgame", "endgame", "static"]
Verdict = Literal["best", "good", "mistake", "unsure"]
Interval = tuple[float, float]
NO_CHALLENGE = "no challenge"  # as a turn's move
NO_RACK = "the rack is not recorded"
OWN_NOTE = "Kibitz:"  # starts what a review adds to a GCG


@dataclass(frozen=True)
class Option:
    move: str
    score: int
    leave: str
    win: float
    equity: float | None  # in an endgame, the spread gained
    display: str = ""  # the move as people read it


@dataclass(frozen=True)
class Turn:
    """A turn, or the choice to let the opponent's phony stand.

    It has either a `verdict` and a `method`, or the reason that it was `not_judged`. `mistake` is
    the kind of mistake, and is set exactly when that is the verdict. Every judged turn has its
    costs, against the first of `best`; their intervals are 95%, and a static review has none.
    """

    turn: int
    seat: int
    rack: str
    move: str
    score: int
    scores: tuple[int, int]  # before it, by seat
    win: float  # this player's, after it
    leave: str = ""  # if it was judged
    method: Method | None = None
    best: tuple[Option, ...] = ()
    win_cost: float = 0
    equity_cost: float = 0
    mistake: str | None = None
    missed_word: str | None = None
    phonies: tuple[str, ...] = ()
    withdrawn: bool = False
    luck: float | None = None  # in win chance, of the draw that gave this rack
    display: str = ""  # the move as people read it
    verdict: Verdict | None = None
    not_judged: str | None = None
    win_cost_interval: Interval | None = None
    equity_cost_interval: Interval | None = None
    win_if_it_stands: float | None = None  # these two for a phony, whose `win` is the second
    win_if_challenged: float | None = None
    words: tuple[str, ...] = ()  # that the move made
    unseen: str = ""  # by this player: the bag and the other rack
    rack_deduced: bool = False  # from the rest of the game, as the file does not give all of it
    notes: tuple[str, ...] = ()  # the file's own
    drawn: str = ""  # the tiles of the draw that has the `luck`
    reason: str | None = None  # the main one that a mistake is a mistake, in a sentence


class Chance(NamedTuple):
    """A draw of so many `tiles`, from a `pool` that held these blanks and S's."""

    turn: int
    tiles: int
    pool: int
    blanks: int
    esses: int


@dataclass(frozen=True)
class Luck:
    """Of one player's draws. `excess` is what they gave over what was expected, in win chance,
    points of equity, blanks and S's; `covariance` is that of a fair bag."""

    draws: int
    blanks: int
    esses: int
    excess: list[float]
    covariance: list[list[float]]
    chances: tuple[Chance, ...] = ()  # the draws that could have gone otherwise


@dataclass(frozen=True)
class Side:
    nickname: str
    name: str
    score: int
    judged: int  # turns
    mistakes: int
    win_cost: float
    equity_cost: float
    luck: Luck | None  # None if its racks were not recorded


@dataclass(frozen=True)
class Split:
    """The first player's `result` is the sum of the rest. Each pair is by seat, and is signed by
    what it did for the first player. `skill` sets every move beside the best by static equity,
    or in an endgame by a short search, so it is not the sum of the turns' costs."""

    result: float  # in an unfinished game, the chance at the end
    start: float
    skill: tuple[float, float]
    luck: tuple[float, float]
    remainder: float


@dataclass(frozen=True)
class Moment:
    """A draw or a move that decided the game. `turn` and `seat` are those of its `Turn`."""

    turn: int
    seat: int
    kind: Literal["draw", "move"]
    swing: float  # in that player's chance of winning
    text: str


@dataclass(frozen=True)
class Story:
    sentence: str
    moments: tuple[Moment, ...]  # in the order of play


@dataclass(frozen=True)
class Review:
    file: str
    lexicon: str  # that it was judged by
    notes: list[str]
    warnings: list[str]
    finished: bool
    sides: tuple[Side, Side]
    split: Split
    turns: list[Turn]
    layout: tuple[str, ...]
    forfeit: str | None = None  # who lost the game other than on points, and how
    story: Story | None = None  # None in a review that Kibitz 0.1 stored


def from_fields(fields: dict[str, Any]) -> Review:
    """The reverse of `as_fields`, after a trip through JSON."""
    turns = [x if "verdict" in x else _with_a_verdict(x) for x in fields["turns"]]
    return _adapter().validate_python(fields | {"turns": turns})


def _with_a_verdict(turn: dict[str, Any]) -> dict[str, Any]:
    """A turn as Kibitz 0.1 stored it."""
    if turn["mistake"]:
        return turn | {"verdict": "mistake"}
    if not turn["method"]:
        return turn | {"not_judged": "this review was made before reasons were kept"}
    is_best = any(x["move"] == turn["move"] for x in turn["best"][:1])
    return turn | {"verdict": "best" if is_best else "good"}


@cache
def _adapter() -> "TypeAdapter[Review]":
    from pydantic import TypeAdapter

    return TypeAdapter(Review)


def as_fields(review: Review) -> dict[str, Any]:
    """As `asdict`, which is several times slower."""
    turns = [vars(x) | {"best": [vars(y) for y in x.best]} for x in review.turns]
    sides = [vars(x) | {"luck": x.luck and vars(x.luck)} for x in review.sides]
    parts = {"split": vars(review.split), "story": review.story and asdict(review.story)}
    return vars(review) | {"sides": sides, "turns": turns} | parts
