"""Work out, from the first rows of a file, which columns hold the deal and which are labels."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise, zip_longest

from kibitz.core.errors import InputError
from kibitz.fair.auditor.deals import Column, spelling
from kibitz.fair.auditor.deck import cards_of
from kibitz.fair.auditor.reading.joined import Splitter

_ENOUGH_ROWS = 15
_NEARLY_ALL = 0.9
_LABEL_HEADING = re.compile(
    r"(?:table|board|player|seat|user|dealer|game|match|round|deal|hand|draw|row|line|index|id|no"
    r"|nr|number|#|time|timestamp|date|datetime|score|points|total|result|winner|seed|name|remark"
    r"|note|comment|label)s?(?:[\W_]*(?:id|no|nr|num|number|name|time))?[.:#]?",
    re.IGNORECASE,
)


class Layout:
    """Picks the items out of a row. `chosen` are the user's own columns, numbered from 1."""

    def __init__(
        self,
        rows: list[list[str]],
        header: list[str],
        deck: Sequence[str] | None,
        chosen: Sequence[int] = (),
    ) -> None:
        self._spelling = cache(spelling)
        self._deck, self._splitter = set(map(spelling, deck or ())), Splitter(deck)
        self._chosen, self._from_the_end = [number - 1 for number in chosen], False
        usual = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        self._header = header if len(header) >= usual else []
        self._plan(rows)
        if not chosen and len(set(map(len, rows))) > 1:  # perhaps labels of several words lead
            fit, header = self._fit(rows), self._header
            self._from_the_end, self._header = True, []
            self._plan([row[::-1] for row in rows])
            if self._fit(rows) <= fit:
                self._from_the_end, self._header = False, header
                self._plan(rows)

    def items(self, row: list[str]) -> list[str]:
        """`row` is used up."""
        if self._from_the_end:
            row.reverse()
        if self._chosen and len(row) <= max(self._chosen):
            raise InputError(f"there is no column {max(self._chosen) + 1}")
        if len(row) > self._width and (self._is_closed or not self._is_item(row[self._width])):
            del row[self._width :]  # a remark, on a line that is longer than the first ones
        if self._joined:
            cells = [(row[x].strip(), size) for x, size in self._joined.items() if x < len(row)]
            if self._from_the_end:
                cells.reverse()
            return [item for cell in cells for item in self._splitter.split(*cell)]
        if self._chosen:
            return [row[index] for index in self._chosen]
        for index in reversed(self._labels):
            del row[index : index + 1]
        return row[::-1] if self._from_the_end else row

    @property
    def guessed(self) -> list[Column]:
        """The column of each place, unless that is certain or there is none."""
        if self._chosen or self._joined or self._from_the_end:
            return []
        return [self._column(x) for x in range(self._width) if x not in self._labels]

    @property
    def notes(self) -> list[str]:
        if self._chosen or not (labels := [x for x in self._labels if x in self._filled]):
            return []
        if self._from_the_end:
            return ["Left out the words around each deal: they are labels, not items."]
        names = ", ".join(self._column(index).name for index in labels)
        return [
            f"Left out {names}: the values there are labels, not items. --columns overrides this."
        ]

    def _column(self, index: int) -> Column:
        heading = self._header[index] if index < len(self._header) else ""
        stems = [re.sub("[0-9]+", "0", x) for x in self._header]
        return Column(index + 1, heading, bool(heading) and stems.count(stems[index]) > 1)

    def _plan(self, rows: list[list[str]]) -> None:
        columns = [[x for x in column if x] for column in zip_longest(*rows, fillvalue="")]
        self._width, self._rows = len(columns), len(rows)
        self._filled = {index for index, column in enumerate(columns) if column}
        self._joined = self._joined_columns(columns)
        if self._joined or self._chosen:
            kept = self._joined or self._chosen
            self._labels = [x for x in range(self._width) if x not in kept]
        else:
            self._labels = self._label_columns(columns)
        self._is_closed = self._width - 1 in self._labels or bool(self._chosen)
        kept_values = (column for x, column in enumerate(columns) if x not in self._labels)
        self._known = self._deck or set(map(self._spelling, set(chain(*kept_values))))

    def _fit(self, rows: list[list[str]]) -> tuple[int, int]:
        """How many items each row gives, and how many in all are of the stated deck.

        Both are 0 if the rows differ in length, or only some are of joined cards.
        """
        try:
            deals = [self.items(list(row)) for row in rows]
        except InputError:
            return 0, 0
        forms = {(len(deal), bool(self._joined and cards_of(deal))) for deal in deals}
        if len(forms) != 1:
            return 0, 0
        return len(deals[0]), sum(self._spelling(x) in self._deck for x in chain(*deals))

    def _is_item(self, cell: str) -> bool:
        cell = cell.strip()
        return self._spelling(cell) in self._known or cell.isdigit()

    def _joined_columns(self, columns: list[list[str]]) -> dict[int, int]:
        """The columns whose cells hold several items each, and how many."""
        indexes = [x for x in self._chosen or range(len(columns)) if 0 <= x < len(columns)]
        sizes = {x: size for x in indexes if (size := self._items_in_a_cell(columns[x]))}
        varied = {x: n for x, n in sizes.items() if 2 * len(set(columns[x])) > self._rows}
        hands = {x: n for x, n in varied.items() if not "".join(columns[x]).isdigit()}
        if self._deck:
            plain = [x for x in indexes if self._share_in_deck(columns[x]) > _NEARLY_ALL]
            if self._chosen and sizes:
                return {x: sizes.get(x, 1) for x in indexes}
            if not plain:
                return varied or sizes
            cards = [x for x in plain if cards_of(columns[x])]  # one card, beside a whole hand
            return dict(sorted((hands | dict.fromkeys(cards, 1)).items())) if hands else {}
        # Names are runs of letters too, but they come again and again.
        cells = list(chain(*(columns[x] for x in hands)))
        if len(set(cells)) <= len(cells) * 0.8 or self._rows < _ENOUGH_ROWS:
            return {}
        if len(indexes) == 1:
            return hands
        return {x: n for x, n in hands.items() if not re.fullmatch("[A-Z]?[a-z]+", columns[x][0])}

    def _items_in_a_cell(self, column: list[str]) -> int:
        """How many items nearly all these cells can be read as, if that is several. Or else 0."""
        if self._share_in_deck(column) > 0.5:
            return 0
        sizes: Counter[int] = Counter()
        for cell, copies in Counter(column).items():
            sizes.update(dict.fromkeys(sorted(map(len, self._splitter.readings(cell))), copies))
        size, cells = sizes.most_common(1)[0] if sizes else (0, 0)
        return (
            size if size > 1 and cells >= (_NEARLY_ALL if self._deck else 0.5) * self._rows else 0
        )

    def _share_in_deck(self, column: list[str]) -> float:
        return sum(self._spelling(cell) in self._deck for cell in column) / max(len(column), 1)

    def _label_columns(self, columns: list[list[str]]) -> list[int]:
        headed = {
            index
            for index, heading in enumerate(self._header[: len(columns)])
            if _LABEL_HEADING.fullmatch(heading) and not cards_of(columns[index])
        }
        by_value = {index for index, column in enumerate(columns) if not column}
        if self._rows >= _ENOUGH_ROWS:
            by_value |= {x for x, column in enumerate(columns) if self._counts_up(column)}
            if self._deck:
                by_value |= {
                    x for x, cells in enumerate(columns) if self._share_in_deck(cells) < 0.5
                }
            else:
                by_value |= self._unlike_the_rest(columns, by_value | headed)
        for labels in by_value | headed, by_value:
            for index, column in enumerate(columns):  # the further words of a remark
                if index - 1 in labels and len(column) < _NEARLY_ALL * self._rows:
                    labels.add(index)
            if len(labels) < len(columns):
                return sorted(labels)
        return []

    def _counts_up(self, column: list[str]) -> bool:
        steps = list(pairwise((len(value), value) for value in column))
        return len(column) == self._rows and all(a < b for a, b in steps)

    def _unlike_the_rest(self, columns: list[list[str]], labels: set[int]) -> set[int]:
        """With no deck to go by: the columns whose values are mostly not those of the others.

        One that never changes may be an item that is stuck, if it is written as the items are.
        """
        forms = {x: _form_of(column) for x, column in enumerate(columns) if x not in labels}
        full = Counter(form for x, form in forms.items() if 2 * len(columns[x]) > self._rows)
        usual = "card" if full["card"] else "letter" if full["letter"] > 1 else None
        usual = usual or max(full, key=lambda form: (full[form], form == "number"), default="")
        alike = [x for x, form in forms.items() if form == usual]
        homes = Counter(chain.from_iterable(set(columns[x]) for x in alike))
        unlike = set()
        for index, form in forms.items():
            column, own = columns[index], 1 if index in alike else 0
            strangers = [value for value in column if homes[value] == own]
            if 2 * len(strangers) <= len(column):
                continue
            others = [columns[x] for x in alike if x != index]
            values = set(chain(*others))
            would_have_come = len(others) > 1 and sum(map(len, others)) > 5 * len(values)
            is_remark = form == "word" and len(column) < _NEARLY_ALL * self._rows
            is_stuck = len(set(strangers)) == 1 and not _is_far(strangers[0], values)
            is_apart = form in ("number", "word") and would_have_come and not is_stuck
            if form != usual or is_remark or is_apart:
                unlike.add(index)
        if unlike | labels:  # "Deal 7:"
            first = min(unlike | labels)
            if all(len(set(column)) == 1 for column in columns[:first]):
                unlike.update(range(first))
        return unlike


def _form_of(column: list[str]) -> str:
    """How most of the values are written."""
    forms: Counter[str] = Counter()
    for value, copies in Counter(column).items():
        form = "number" if value.isdigit() else "letter" if len(value) == 1 else "word"
        forms["card" if cards_of([value]) else form] += copies
    return forms.most_common(1)[0][0]


def _is_far(value: str, others: set[str]) -> bool:
    """Whether it is a number that is not even next to the others."""
    is_number = re.fullmatch("[0-9]{1,18}", value)
    return bool(is_number) and others.isdisjoint(str(int(value) + step) for step in (-1, 1))
