"""Faulty dealers, written apart from Kibitz's own. Each gives `count` deals of `range(n)`."""

import functools
import random

import numpy as np


def fair(rng, count, n):
    return rng.permuted(np.tile(np.arange(n), (count, 1)), axis=1)


def swap(deals, i, j):
    rows = np.arange(len(deals))
    deals[rows, i], deals[rows, j] = deals[rows, j], deals[rows, i]


def loop(partner, places=lambda n: range(n - 1, 0, -1)):
    def deal(rng, count, n):
        deals = np.tile(np.arange(n), (count, 1))
        for i in places(n):
            swap(deals, i, partner(lambda limit: rng.integers(limit, size=count), i, n))
        return deals

    return deal


def tied_keys(keys):
    return lambda rng, count, n: rng.integers(keys, size=(count, n)).argsort(kind="stable")


def riffles(times):
    return lambda *arguments: tied_keys(2**times)(*arguments).argsort()


def fixed_swaps(rng, count, n):
    deals = np.tile(np.arange(n), (count, 1))
    for _ in range(7 * n):
        i = rng.integers(n, size=count)
        swap(deals, i, (i + rng.integers(1, n, size=count)) % n)
    return deals


def few_seeds(seeds):
    """Deals that share a seed are equal, and all others are independent."""

    def deal(rng, count, n):
        which = np.unique(rng.integers(seeds, size=count), return_inverse=True)[1]
        return fair(rng, count, n)[which]

    return deal


def sometimes(share, change):
    def deal(rng, count, n):
        deals, chosen = fair(rng, count, n), rng.random(count) < share
        deals[chosen] = change(rng, deals[chosen])
        return deals

    return deal


def put(item, place):
    def change(rng, deals):
        swap(deals, (deals == item).argmax(axis=1), place(rng, deals))
        return deals

    return change


def stick(rng, deals):
    return put(9, lambda *_: ((deals == 3).argmax(axis=1) + 1) % deals.shape[1])(rng, deals)


def not_reset(method):
    def deal(rng, count, n):
        deals = method(rng, count, n)
        for row in range(1, count):
            deals[row] = deals[row - 1][deals[row]]
        return deals

    return deal


def then_cut(method):
    def deal(rng, count, n):
        places = (np.arange(n) + rng.integers(n, size=(count, 1))) % n
        return np.take_along_axis(method(rng, count, n), places, 1)

    return deal


def random_comparison(rng, count, n):
    coin = random.Random(1)
    key = functools.cmp_to_key(lambda a, b: coin.random() - 0.5)
    return np.array([sorted(range(n), key=key) for _ in range(count)])


def counter_seeded(rng, count, n):
    """The C standard's example generator, seeded afresh with a number that counts up."""
    state = np.arange(count, dtype=np.uint32) + 1_700_000_000
    deals = np.tile(np.arange(n), (count, 1))
    for i in range(n - 1, 0, -1):
        state = state * 1103515245 + 12345
        swap(deals, i, (state >> 16 & 32767) % (i + 1))
    return deals


def low_bits(rng, count, n):
    state = rng.integers(1 << 64, size=count, dtype=np.uint64)
    deals = np.tile(np.arange(n), (count, 1))
    for i in range(n - 1, 0, -1):
        state = state * 6364136223846793005 + 1
        swap(deals, i, (state % (i + 1)).astype(int))
    return deals


def late_rig(rng, count, n):
    rigged = sometimes(0.04, put(0, lambda *_: 0))(rng, count // 10, n)
    return np.vstack([fair(rng, count - len(rigged), n), rigged])


def carry_over(rng, count, n):
    deals = fair(rng, count, n)
    for row in range(1, count, 50):
        put(deals[row - 1, -1], lambda *_: 0)(rng, deals[row : row + 1])
    return deals


def evened_out(rng, count, n):
    turns = (np.arange(n)[:, None] + np.arange(n)) % n
    squares = [rng.permutation(n)[turns][:, rng.permutation(n)] for _ in range(count // n)]
    return rng.permutation(np.vstack(squares))


swap_any = loop(lambda below, i, n: below(n), range)
sattolo = loop(lambda below, i, n: below(i))

# Each fault, and a pattern for its diagnosis.
FAULTS = {
    "swap with any": (swap_any, "any position"),
    "Sattolo": (sattolo, "Sattolo"),
    "Sattolo upward": (
        loop(lambda below, i, n: i + 1 + below(n - i - 1), lambda n: range(n - 1)),
        "Sattolo",
    ),
    "byte modulo": (loop(lambda below, i, n: below(256) % (i + 1)), "modulo"),
    "tied keys": (tied_keys(1000), "tie"),
    "ten riffles": (riffles(10), "riffles .about 10"),
    "fixed swaps": (fixed_swaps, "fixed count of swaps"),
    "20-bit seed": (few_seeds(1 << 20), "20 bits"),
    "loop ends early": (
        loop(lambda below, i, n: below(i + 1), lambda n: range(n - 1, 1, -1)),
        "off by one",
    ),
    "loop starts late": (
        loop(lambda below, i, n: below(i + 1), lambda n: range(n - 2, 0, -1)),
        "off by one",
    ),
    "index too wide": (loop(lambda below, i, n: below(min(i + 2, n))), "off by one"),
    "index rounded": (loop(lambda below, i, n: (below(2 * i) + 1) // 2), "rounded"),
    "one item forced": (sometimes(0.01, put(7, lambda *_: 30)), "'7' is forced to place 31"),
    "steered to a hand": (
        sometimes(0.04, put(7, lambda rng, x: rng.integers(7, size=len(x)))),
        "steered",
    ),
    "a sticky pair": (sometimes(0.01, stick), "stick together"),
    "a few unshuffled": (sometimes(0.0002, lambda rng, x: np.sort(x)), "not shuffled"),
    "Sattolo, not reset": (not_reset(sattolo), "Sattolo.*the one before"),
    "riffles, not reset": (not_reset(riffles(10)), "riffles.*the one before"),
    "small seed, not reset": (not_reset(few_seeds(1 << 24)), "seed.*the one before"),
    "riffles, then a cut": (then_cut(riffles(9)), "riffles"),
    "cuts alone": (then_cut(tied_keys(1)), "different deals|clumps"),
    "random comparison": (random_comparison, ""),
    "counter as the seed": (counter_seeded, "seeded afresh|depends on earlier"),
    "low bits": (low_bits, ""),
    "rigged near the end": (late_rig, "comes and goes|forced"),
    "last card carried over": (carry_over, "the one before"),
    "evened out": (evened_out, "evened out"),
}
