"""When a card is next due, by FSRS."""

from datetime import UTC, datetime, timedelta
from sqlite3 import Row

# A card that was right comes back after days. One that was wrong comes back once in the sitting.
_RETRY = (timedelta(minutes=5),)


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def rescheduled(row: Row, correct: bool, now: float) -> dict[str, float | None]:
    """The new values of a card's columns, after an answer."""
    import fsrs

    card = fsrs.Card(row["id"])
    if row["due"] is not None:
        memory = fsrs.State(row["state"]), row["step"], row["stability"], row["difficulty"]
        card = fsrs.Card(row["id"], *memory, moment(row["due"]), moment(row["last_review"]))
    scheduler = fsrs.Scheduler(learning_steps=_RETRY, relearning_steps=_RETRY)
    rating = fsrs.Rating.Good if correct else fsrs.Rating.Again
    card, _ = scheduler.review_card(card, rating, moment(now))
    return {
        "state": int(card.state),
        "step": card.step,
        "stability": card.stability,
        "difficulty": card.difficulty,
        "due": card.due.timestamp(),
        "last_review": now,
    }
