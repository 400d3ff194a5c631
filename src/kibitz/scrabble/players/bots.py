"""The bots that need no option, by name. The arena, `play` and the web app offer all of them."""

from kibitz.scrabble.players.champion import Champion
from kibitz.scrabble.players.people import Beginner, Casual, Club, Expert
from kibitz.scrabble.players.static import Greedy, Quick, Static

BOTS: dict[str, type] = {
    "champion": Champion,
    "quick": Quick,
    "static": Static,
    "greedy": Greedy,
    "expert": Expert,
    "club": Club,
    "casual": Casual,
    "beginner": Beginner,
}
