"""A game and bots from outside Kibitz, which the tests load by their specs."""

import ctypes
import errno
import os
import random
import signal
import sys
import time


class Nim:
    """Take one to three sticks. Whoever takes the last wins."""

    def __init__(self, sticks: int = 9, clock: float | None = None):
        self.sticks, self.clock = sticks, clock

    def start(self, source):
        return Pile(self.sticks + source.below(4), self.clock)


class Pile:
    def __init__(self, sticks, clock):
        self.sticks, self.time_left, self.mover, self.result = sticks, clock, 0, None

    def view(self):
        return self.sticks

    def play(self, move, seconds):
        if move not in ("1", "2", "3") or int(move) > self.sticks:
            raise ValueError(f"cannot take {move}")
        self.sticks -= int(move)
        self.result = None if self.sticks else 1 - self.mover
        self.mover = 1 - self.mover

    def __str__(self):
        return f"{self.sticks} left"


class Erring:
    """Plays best, except by mistake."""

    def __init__(self, errs=0.0):
        self.errs = errs

    def choose(self, sticks):
        print("thinking", file=sys.stdout) if self.errs == 1 else None
        best = sticks % 4 if random.random() >= self.errs else 0
        return best or random.randint(1, min(3, sticks))


def full_disk():
    try:
        raise OSError(errno.ENOSPC, "No space left on device")
    except OSError:
        raise RuntimeError("cannot write my log") from None


class Faulty:
    """Goes wrong only before a pile of eleven or more."""

    def __init__(self, fault: str):
        self.fault = fault

    def choose(self, sticks):
        if sticks < 11:
            return 1
        if self.fault == "spin":
            print("spinning", os.getpid(), flush=True)
        return {
            "raise": lambda: 1 / 0,
            "quit": lambda: sys.exit(0),
            "exit": lambda: os._exit(3),
            "segfault": lambda: ctypes.string_at(0),
            "sleep": lambda: time.sleep(1000),
            "spin": lambda: 9**9**9**9,
            "input": input,
            "illegal": lambda: "=4\n\x1b",
            "nothing": lambda: None,
        }[self.fault]()


class Unlucky(Faulty):
    """Its machine fails at its first move, in any game."""

    def choose(self, view):
        return {
            "memory": lambda: bytearray(1 << 60),
            "disk": full_disk,
            "killed": lambda: os.kill(os.getpid(), signal.SIGKILL),  # as the system would
        }[self.fault]()


class Busy:
    def __init__(self, work: float = 0, rest: float = 0):
        self.work, self.rest = work, rest

    def choose(self, sticks):
        until = time.process_time() + self.work
        while time.process_time() < until:
            pass
        time.sleep(self.rest)
        return min(3, sticks)


class Aim:
    """Each names two numbers. The nearer to (0.7, 3) wins, but for some noise."""

    def start(self, source):
        return Shots(source.below(1000) / 1000 - 0.5)


class Shots:
    def __init__(self, noise):
        self.lead, self.mover, self.result = noise, 0, None

    def view(self):
        return None

    def play(self, move, seconds):
        x, y = map(float, move.split())
        self.lead += ((x - 0.7) ** 2 + (y - 3) ** 2 / 100) * (2 if self.mover else -2)
        self.result = float(self.lead > 0) if self.mover else None
        self.mover = 1


class Archer:
    def __init__(self, x: float = 0.1, y: int = 9, idle: int = 0):
        self.shot = f"{x} {y}"

    def choose(self, view):
        return self.shot
