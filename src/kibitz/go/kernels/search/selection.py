"""Which child a simulation tries next. docs/contributors/go-search.md has the formulas."""

from cython import cclass, cfunc, compiled, declare, final, inline, nogil, void

if not compiled:
    from kibitz.core.kernels.floats import (
        FLOATS,
        F32Buffer,
        Floats,
        alike,
        at_least,
        exp,
        f32,
        floats_at,
        log,
        new_floats,
        put_floats,
        roots,
        sqrt,
    )  # fmt: skip
    from kibitz.core.kernels.machine import ConstF64, ConstI32, f64, i32, i64, zero_fields
    from kibitz.fair.kernels.stream import Stream
    from kibitz.go.kernels.playouts.learned_policy import FRACTION_BITS
    from kibitz.go.kernels.search.tree import Tree

# The rules for choosing.
FLAT = declare(ConstI32, 0)  # at random, by the rate of wins
UCB = declare(ConstI32, 1)  # the highest upper confidence bound
RAVE = declare(ConstI32, 2)  # the same, blended with AMAF
GUIDED = declare(ConstI32, 3)  # by the network's priors, as in PUCT

MOST_CHILDREN = declare(ConstI32, 384)  # 19x19 and the pass, in whole vectors
EXPLORATION_POWER = declare(ConstF64, 0.4)  # of a parent's visits, where PUCT takes their root


@cfunc
@inline
@nogil
def upper_bound(wins: Floats, visits: Floats, width: Floats) -> Floats:
    """wins / visits + width / √visits. Where there are no visits, the rate is 0 and √visits 1."""
    counted: Floats = visits + at_least(alike(0), alike(1) - visits * alike(1e6))
    return (wins + width * roots(counted)) / counted


@final
@cclass
class Selection:
    rule: i32
    exploration: f32
    power: i32  # flat search weighs a move by floor + slope * rate ** power
    floor: f32
    slope: f32
    rave_exploration: f32
    equivalence: f32
    greed: f32  # the weight of the lead, beside that of the chance
    point: f32  # what a point of lead is worth
    caution: f32  # the reduction of first-play urgency
    stream: Stream
    scores: F32Buffer

    def __init__(self, stream: Stream, rule: i32, constants: dict[str, float]) -> None:
        zero_fields(self)
        self.stream, self.rule, self.exploration = stream, rule, constants["exploration"]
        self.power, self.floor = int(constants["power"]), constants["floor"]
        self.slope, self.equivalence = constants["slope"], constants["equivalence"]
        self.rave_exploration = constants["rave_exploration"]
        self.greed, self.caution = constants["greed"], constants["caution"]
        self.point = constants["greed"] / (2 * constants["size"])
        self.scores = new_floats(MOST_CHILDREN)

    @cfunc
    @nogil
    def choose(self, tree: Tree, node: i32) -> i32:
        """The node's visits include the one in hand."""
        first, count = tree.first[node], tree.width(node)
        earlier: f64 = max(tree.visits[node] - 1, 1.0)
        if self.rule == FLAT:
            return first + self.draw(tree, first, count)
        if self.rule == GUIDED:
            self.score_guided(tree, node, earlier)
        else:
            self.score_bounds(tree, first, count, earlier)
        best: i32 = 0
        most = self.scores[0]
        for at in range(1, count):
            if self.scores[at] > most:
                best, most = at, self.scores[at]
        return first + best

    @cfunc
    @inline
    @nogil
    def draw(self, tree: Tree, first: i32, count: i32) -> i32:
        total: f32 = 0
        for at in range(count):
            rate: f32 = (tree.wins[first + at] + 1) / (tree.visits[first + at] + 2)
            weight = self.slope
            for _ in range(self.power):
                weight *= rate
            total += self.floor + weight
            self.scores[at] = total
        top: i64 = self.stream.next64() >> (64 - FRACTION_BITS)
        mark: f32 = total * top * (1.0 / (1 << FRACTION_BITS))
        passed: i32 = 0
        for at in range(count - 1):
            passed += self.scores[at] <= mark
        return passed

    @cfunc
    @inline
    @nogil
    def score_bounds(self, tree: Tree, first: i32, count: i32, earlier: f64) -> void:
        """A move that was never tried comes before all that were."""
        width = alike(self.exploration * sqrt(log(earlier)))
        amaf_width = beta = alike(0)
        if self.rule == RAVE:
            amaf_total: f32 = 0
            for at in range(count):
                amaf_total += tree.amaf_visits[first + at]
            amaf_width = alike(self.rave_exploration * sqrt(log(max(amaf_total, 1.0))))
            beta = alike(sqrt(self.equivalence / (3 * earlier + self.equivalence)))
        for part in range((count + FLOATS - 1) // FLOATS):
            at = first + part * FLOATS
            visits = floats_at(tree.visits, at)
            score = upper_bound(floats_at(tree.wins, at), visits, width)
            if self.rule == RAVE:
                wins, seen = floats_at(tree.amaf_wins, at), floats_at(tree.amaf_visits, at)
                score += beta * (upper_bound(wins, seen, amaf_width) - score)
            untried = at_least(alike(0), alike(1) - visits * alike(1e6))
            put_floats(
                self.scores, part * FLOATS, score + untried * (alike(100) + width * alike(20))
            )

    @cfunc
    @inline
    @nogil
    def score_guided(self, tree: Tree, node: i32, earlier: f64) -> void:
        """A child starts from its parent's results, less `caution`, which count as a quarter of a
        visit. Its lead is measured from the parent's, so that points matter in any game."""
        usual = alike(1 - (tree.wins[node] + 0.5) / (earlier + 1) - self.caution)
        usual_lead = alike(-tree.leads[node] / earlier)
        width = alike(self.exploration * exp(EXPLORATION_POWER * log(earlier)))
        most, one, little = alike(self.equivalence), alike(1), alike(0.25)
        for part in range((tree.width(node) + FLOATS - 1) // FLOATS):
            at = tree.first[node] + part * FLOATS
            visits, seen = floats_at(tree.visits, at), floats_at(tree.amaf_visits, at)
            worth: Floats = most / (most + seen + one)
            wins: Floats = floats_at(tree.wins, at) + worth * floats_at(tree.amaf_wins, at)
            rate: Floats = (wins + little * usual) / (visits + worth * seen + little)
            gain: Floats = (floats_at(tree.leads, at) - visits * usual_lead) / (visits + little)
            bonus: Floats = width * floats_at(tree.prior, at) / (visits + one)
            score: Floats = alike(1 - self.greed) * rate + alike(self.point) * gain + bonus
            put_floats(self.scores, part * FLOATS, score)
