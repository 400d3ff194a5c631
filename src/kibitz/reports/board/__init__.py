"""The one Scrabble board, `<k-board>`. The web app serves its files, and a report holds them."""

from pathlib import Path

FOLDER = Path(__file__).parent
