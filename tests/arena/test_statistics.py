import numpy as np
import pytest
from scipy.optimize import minimize

from kibitz.arena.statistics import ratings
from kibitz.arena.statistics.pairs import Sprt, elo_estimate, expected_score, log_likelihood

SHARES = np.linspace(0, 1, 5)


def pair_law(score, shared):
    """In a share of the pairs the deal decides, so each player wins once."""
    p = 0.5 + (score - 0.5) / (1 - shared)
    return (1 - shared) * np.array([(1 - p) ** 2, 0, 2 * p * (1 - p), 0, p * p]) + shared * (
        SHARES == 0.5
    )


@pytest.mark.parametrize(
    "counts", [[3, 1, 9, 2, 5], [0, 0, 12, 0, 0], [0, 0, 4, 0, 7], [0, 6, 0, 0, 0]]
)
@pytest.mark.parametrize("score", [0.2, 0.55, 0.9])
def test_the_likelihood_is_that_of_the_best_fitting_distribution(counts, score):
    def loss(law):
        return -sum(n * np.log(p) for n, p in zip(counts, law, strict=True) if n)

    limits = {"type": "eq", "fun": lambda law: [law.sum() - 1, law @ SHARES - score]}
    best = minimize(loss, np.full(5, 0.2), bounds=[(1e-9, 1)] * 5, constraints=limits, tol=1e-12)
    expected = best.fun - loss(np.array(counts) / sum(counts))
    assert -log_likelihood(counts, score) == pytest.approx(expected, abs=1e-4)


def test_a_long_match_has_the_usual_interval():
    counts = np.array([1000, 100, 6000, 100, 2800])
    score = counts @ SHARES / 10_000
    error = 1.96 * np.sqrt(counts @ (SHARES - score) ** 2) / 10_000
    expected = [400 * np.log10(x / (1 - x)) for x in (score, score - error, score + error)]
    assert elo_estimate(counts.tolist()) == pytest.approx(expected, abs=0.05)


def test_sweeps_and_mirror_matches_give_finite_and_honest_numbers():
    elo, low, high = elo_estimate([0, 0, 0, 0, 10])
    assert 0 < low < elo < high == 2000
    assert elo_estimate([10, 0, 0, 0, 0]) == pytest.approx((-elo, -high, -low))
    assert elo_estimate([0, 0, 0, 0, 10**7]) == (2000, 2000, 2000)
    elo, low, high = elo_estimate([0, 0, 50, 0, 0])
    assert elo == 0 and 5 < high < 30 and low == pytest.approx(-high)


@pytest.mark.slow
@pytest.mark.parametrize(("pairs", "elo", "shared"), [(15, 0, 0), (40, 150, 0.3), (500, 20, 0.7)])
def test_intervals_cover_the_truth(pairs, elo, shared):
    samples = np.random.default_rng(1).multinomial(
        pairs, pair_law(expected_score(elo), shared), 400
    )
    covered = [low <= elo <= high for _, low, high in map(elo_estimate, samples.tolist())]
    assert 0.925 <= np.mean(covered) <= 0.98


@pytest.mark.slow
@pytest.mark.parametrize(("elo", "wrong"), [(0, "high"), (60, "low")])
def test_the_sprt_keeps_its_error_rates(elo, wrong):
    rng, test, verdicts = np.random.default_rng(2), Sprt(0, 60), []
    for _ in range(200):
        counts, outcomes = (
            [0] * 5,
            iter(rng.choice(5, 5000, p=pair_law(expected_score(elo), 0.4))),
        )
        while not (verdict := test.verdict(counts)):
            counts[next(outcomes)] += 1
        verdicts.append(verdict)
    assert 1 <= verdicts.count(wrong) <= 16


@pytest.mark.slow
def test_ratings_cover_the_truth_from_the_mean_and_from_an_anchor():
    rng, truth, covered = np.random.default_rng(3), np.array([-90, 0, 20, 70]), []
    for _ in range(300):
        pairings = [
            ratings.Pairing(
                a, b, rng.multinomial(100, pair_law(expected_score(truth[a] - truth[b]), 0.4))
            )
            for a, b in [(0, 1), (1, 2), (2, 3), (3, 0), (1, 3)]
        ]
        free, anchored = ratings.rate(range(4), pairings), ratings.rate(range(4), pairings, 0)
        assert anchored[0] == (0, 0)
        covered.append(
            [abs(free[2][0] - 20) <= free[2][1], abs(anchored[2][0] - 110) <= anchored[2][1]]
        )
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.03)


def test_players_that_never_met_are_not_rated_together():
    pairings = [ratings.Pairing(*x, [0, 0, 0, 0, 5]) for x in [(0, 1), (2, 3), (4, 5), (5, 0)]]
    assert sorted(ratings.groups(pairings)) == [[0, 1, 4, 5], [2, 3]]
    assert 100 < ratings.rate([2, 3], pairings)[2][0] < 1000
