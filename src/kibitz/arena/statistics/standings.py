"""From matches to a table of ratings."""

from collections.abc import Sequence

from kibitz.arena.statistics import ratings
from kibitz.arena.statistics.results import Match, Rating

Player = tuple[str, str]  # a spec and a fingerprint


def sides(match: Match) -> tuple[Player, Player]:
    return (match.a, match.fingerprints[0]), (match.b, match.fingerprints[1])


def standings(
    matches: Sequence[Match], anchor: Player | None = None, anchor_elo: float = 0
) -> list[list[Rating]]:
    """A table, best first, for each set of players that games connect."""
    matches = [x for x in matches if x.games and len(set(sides(x))) == 2]
    players = list(dict.fromkeys(player for match in matches for player in sides(match)))
    pairings = [
        ratings.Pairing(players.index(sides(x)[0]), players.index(sides(x)[1]), x.pairs)
        for x in matches
    ]
    tables = []
    for group in ratings.groups(pairings):
        fixed = next((index for index in group if players[index] == anchor), None)
        origin = 0 if fixed is None else anchor_elo
        table = [
            _rating(players[index], origin + elo, width, matches)
            for index, (elo, width) in ratings.rate(group, pairings, fixed).items()
        ]
        tables.append(sorted(table, key=lambda rating: -rating.elo))
    return tables


def _rating(player: Player, elo: float, width: float, matches: Sequence[Match]) -> Rating:
    seats = [(x, sides(x).index(player)) for x in matches if player in sides(x)]
    games = sum(x.games for x, _ in seats)
    return Rating(
        player[0],
        elo,
        elo - width,
        elo + width,
        games,
        sum(x.games * (1 - x.score if side else x.score) for x, side in seats) / games,
        sum(x.cpu[side] for x, side in seats) / games,
        sum(x.forfeits[side] for x, side in seats),
        player[1],
    )
