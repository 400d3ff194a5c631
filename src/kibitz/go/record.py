"""A game of Go as a file holds it."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple, Self

from kibitz.core.errors import whole_number
from kibitz.core.io import files
from kibitz.go.board import Board, before_move, steps_of
from kibitz.go.rules import Rules, rules_of
from kibitz.go.sgf import collection, nodes, reading, writing
from kibitz.go.sgf.nodes import Node

LARGEST_FILE = 10 * files.MEGABYTE
FIRST_ENDING = "The game first ended here:"  # a comment, where a new result takes the place of one


class Branch(NamedTuple):
    """A variation that leaves a line."""

    variation: int
    number: int  # of the move that it replaces
    move: str  # that it starts with; empty if it starts otherwise


class GameRecord:
    """One line of one game in an SGF file. Raises `FileFormatError`, with the move.

    It is `game` of `games`, and `variation` of that game's `variations`, of which the first is the
    main line. `board` is the last position, `names` are Black's and White's, and `result` is as
    written. Those three can be changed. The rest of the file is kept, and `to_sgf` writes it all.
    """

    board: Board
    names: tuple[str, str]
    result: str
    warnings: list[str]
    assumes_rules: bool  # neither the file nor the caller named rules that Kibitz knows
    game: int
    games: int
    variation: int
    variations: int
    branches: list[Branch]
    comments: dict[int, str]  # by the number of moves before them
    program: str  # that wrote the file
    _as_read: Board | None

    def __init__(
        self,
        path: files.PathLike,
        *,
        game: int = 1,
        variation: int = 1,
        rules: str | Rules | None = None,
    ) -> None:
        """`rules` come before the file's own."""
        data = files.read_bytes(path, LARGEST_FILE, "a game")
        self._read(data, str(path), game, variation, rules)

    @classmethod
    def from_text(
        cls,
        text: str | bytes,
        *,
        name: str = "the game",
        game: int = 1,
        variation: int = 1,
        rules: str | Rules | None = None,
    ) -> Self:
        record = cls.__new__(cls)
        data = text.encode(errors="replace") if isinstance(text, str) else text
        record._read(data, name, game, variation, rules)
        return record

    @classmethod
    def from_board(cls, board: Board, names: tuple[str, str] = ("", ""), result: str = "") -> Self:
        record = cls.from_text("(;)")
        record.board, record.names, record.result = board, names, result
        record.warnings, record.assumes_rules, record._as_read = [], False, None
        record._lacks_rules = False
        return record

    def _read(
        self, data: bytes, name: str, game: int, variation: int, rules: str | Rules | None
    ) -> None:
        self._name, self._rules = name, None if rules is None else rules_of(rules)
        self._file, self._doubts = collection.read(data, name)
        self._open(game, variation)

    def _open(self, game: int, variation: int) -> None:
        self.games = len(self._file.games)
        self.game = whole_number(f"{self._name}: the game", game, 1, self.games)
        place = self._name if game == 1 else f"{self._name}, game {game}"
        root = nodes.parsed(self._file.games[game - 1], place, self._file.first_line(game - 1))
        lines = nodes.variations(root)
        self.variations = len(lines[root])
        self.variation = whole_number(f"{place}: the variation", variation, 1, self.variations)
        line = nodes.line_of(root, lines, variation)
        place += "" if variation == 1 else f", variation {variation}"
        replayed = reading.replay(line, place, self._rules, is_main=variation == 1)
        self.board, self.assumes_rules, warnings = replayed
        self.warnings = warnings + self._doubts
        if self._file.gaps[game].lstrip().startswith(";"):
            self.warnings.append("a bracket ends the game, but more nodes follow it")
        self.names = nodes.first(line, "PB"), nodes.first(line, "PW")
        self.result = nodes.first(line, "RE")
        self._lacks_rules = self.assumes_rules and not nodes.first(line, "RU")
        self.program = nodes.first(line, "AP")
        self._as_read, self._facts_read = self.board, self._facts()
        self.branches, self.comments, played = [], {}, 0
        for node in line:
            played += len(node.moves)
            if node.comment:
                self.comments[played] = f"{self.comments.get(played, '')}\n{node.comment}".strip()
            self.branches += [
                Branch(lines[x][0], played + 1, reading.first_move(x, self.board.size))
                for x in node.children
                if variation not in lines[x]
            ]

    @property
    def notes(self) -> list[str]:
        """The warnings, and what was assumed of the rules."""
        counting = "Japanese rules are" if self.board.rules.territory else "area scoring is"
        assumed = f"it names no rules, so {counting} assumed"
        return self.warnings + ([assumed] if self._lacks_rules else [])

    def select(self, *, game: int | None = None, variation: int = 1) -> Self:
        """Another line of this game, or of another game in the file, as it was read."""
        record = copy(self)
        record._open(self.game if game is None else game, variation)
        return record

    def position(self, move: int | None = None) -> Board:
        """The board before a move, which is counted from 1; by default, after the last one."""
        if move is None:
            return self.board
        return before_move(self.board, whole_number("the move", move, 1, len(self.board.moves) + 1))

    def play(self, move: str, number: int | None = None) -> Self:
        """The line with `move` in place of move `number`, or else at the end. If the game has no
        such variation, it gains one. Raises `IllegalMoveError`."""
        colour, name = (board := self.position(number).play(move)).moves[-1]
        root, line = self._tree()
        fork = writing.fork_before(line, len(board.moves))
        end = writing.graft(fork, [writing.move_node(colour, name, board.size)])
        return self.from_text(
            self._file.text_with(self.game - 1, nodes.serialised(root)),
            name=self._name, game=self.game, variation=nodes.variations(root)[end][0],
            rules=self._rules,
        )  # fmt: skip

    def to_sgf(
        self, comments: Mapping[int, str] = {}, lines: Mapping[int, Sequence[str]] = {}
    ) -> str:
        """The whole file, to be saved in UTF-8. `comments` are added after moves, and `lines` as
        variations that replace moves. Both are by the move's number; comment 0 is on the game."""
        root, line = self._tree()
        for number, moves in lines.items():
            board = start = self.position(number)
            for move in moves:
                board = board.play(move, superko=False)
            added = writing.nodes_of(steps_of(board)[len(steps_of(start)) - 1 :], board.size)
            writing.graft(writing.fork_before(line, number), added)
        for number, node in enumerate([root, *(x for x in line for _ in x.moves)]):
            if number in comments:
                node.add_comment(comments[number])
        return self._file.text_with(self.game - 1, nodes.serialised(root))

    def _facts(self) -> dict[str, str]:
        facts = {"PB": self.names[0], "PW": self.names[1], "RE": self.result}
        return writing.terms_of(self.board) | facts

    def _tree(self) -> tuple[Node, list[Node]]:
        """A new copy of the game and its line, with the changes that were made to this record."""
        root = nodes.parsed(self._file.games[self.game - 1], self._name)
        line, read = nodes.line_of(root, nodes.variations(root), self.variation), self._facts_read
        if read["RE"] not in ("", "?", self.result):
            line[-1].add_comment(f"{FIRST_ENDING} {read['RE']}.")
        if not (line := self._regrown(root, line)):
            root, read = writing.tree_of(self.board), {}
            line = list(root.walk())
        facts, terms = self._facts(), ("RU", "KM")
        # Either of the terms, if it is left out, is assumed from the other.
        has_new_terms = any(facts[key] != read.get(key) for key in terms)
        for key, value in facts.items():
            is_needed = has_new_terms and key in terms and not any(key in node for node in line)
            if is_needed or value != read.get(key):
                holder = next((node for node in line if key in node), root)
                holder.put(key, *filter(None, [value]))
                if key == "RU":
                    root.put(writing.VERSION, writing.LATEST)
        return root, line

    def _regrown(self, root: Node, line: list[Node]) -> list[Node]:
        """The board's moves become the main line. Empty if they are another game altogether."""
        ours, theirs = steps_of(self.board), steps_of(self._as_read) if self._as_read else ()
        if ours == theirs:
            return line
        pairs = enumerate(zip(ours, theirs, strict=False))
        parting = (at for at, (x, y) in pairs if (x.stones, x.move) != (y.stones, y.move))
        shared = next(parting, min(len(ours), len(theirs)))
        if not shared or (shared < len(theirs) and not theirs[shared].move):
            return []
        fork = writing.fork_before(line, 1 + sum(bool(step.move) for step in ours[:shared]))
        added = writing.nodes_of(ours[shared - 1 :], self.board.size)
        end = writing.graft(fork, added)
        if end.children or (not added and ours[-1].mover != theirs[shared - 1].mover):
            end = writing.graft(end, [Node.of({"PL": [self.board.mover[0].upper()]})])
        writing.promote(root, end)
        return nodes.line_of(root, nodes.variations(root), 1)
