"""A teacher that is another engine, which must know KataGo's `kata-raw-nn` command."""

import numpy as np

from kibitz.go.gtp.client import Client, EngineFailure
from kibitz.go.points import Colour
from kibitz.go.training.games import Evaluation, Floats


class OutsideTeacher:
    def __init__(self, command: str) -> None:
        self._client, self._size = Client(command), 0

    def begin(self, size: int) -> None:
        self._size = size
        self._client.ask(f"boardsize {size}")
        self._client.ask("clear_board")

    def evaluate(self, colour: Colour, komi: float) -> Evaluation:
        self._client.ask(f"komi {komi:g}")
        words = self._client.ask("kata-raw-nn 0").split()

        def after(key: str, count: int = 1) -> Floats:
            start = words.index(key) + 1
            return np.nan_to_num(np.array(words[start : start + count], np.float32))

        def grid(key: str) -> Floats:
            return after(key, self._size**2).reshape(self._size, self._size)[::-1].ravel()

        try:
            policy = np.append(grid("policy"), after("policyPass"))
            win, lead = after("whiteLoss")[0], -after("whiteLead")[0]
            return Evaluation(policy, -grid("whiteOwnership"), float(win), float(lead))
        except (ValueError, IndexError):
            raise EngineFailure("its reply to kata-raw-nn is not as KataGo's") from None

    def play(self, colour: Colour, move: str) -> None:
        self._client.ask(f"play {colour} {move}")

    def close(self) -> None:
        self._client.close()
