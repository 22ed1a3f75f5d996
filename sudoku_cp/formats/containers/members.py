"""What stands between a pair of brackets, as one value: a list, an object or rows of cells."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Any, NamedTuple, TypeAlias

from sudoku_cp.formats.layouts.rows import LONGEST_CELL
from sudoku_cp.model.geometry import MIN_SIZE

Member: TypeAlias = tuple[str, Any, int]
"""A key or "", a value, and its line. A plain tuple, as one is made for every token."""

KEYS_RECALLED = 20  # a key repeats if it is among so many before it: more than a record has
RUNS_JUDGED = 99  # records begin within so many runs of keys; it bounds the time


class Token(NamedTuple):
    kind: str  # open, close, value, key (the last value was one), row (it ends here), block, other
    value: Any  # a bracket is "call" after a function's name, and "<" in XML
    line: int
    text: str = ""


class Items(list[Any]):
    """A list that knows the line of each item, and whether it is a part of a long set."""

    def __init__(self, items: Iterable[Any] = (), lines: Iterable[int] = ()) -> None:
        super().__init__(items)
        self.lines, self.is_set = list(lines), False


class Bracket:
    """A bracket that has not been closed."""

    def __init__(self, token: Token) -> None:
        self.token, self.is_set = token, False
        self.members: list[Member] = []
        self.key = ""  # of the value that comes next
        self.leader = ""  # the first key that came twice: it starts each record
        self.row_ends: list[int] = []

    def add(self, value: object, line: int) -> None:
        if self.key and not self.leader:
            recent = self.members[-KEYS_RECALLED:]
            if any(key == self.key for key, _, _ in recent):
                self.leader = self.key
        self.members.append((self.key, value, line))
        self.key = ""

    def value(self) -> Any:
        bracket, keys = self.token.value, [key for key, _, _ in self.members]
        if bracket == "<" and keys in ([], ["text"]):
            return self.members[0][1] if keys else ""
        is_mostly_keyed = 2 * keys.count("") <= len(keys)
        if bracket in "{<" and is_mostly_keyed:
            fields = self._fields(keys)
            lists = [field for field in fields.values() if isinstance(field, list)]
            return lists[0] if bracket == "<" and len(fields) == len(lists) == 1 else fields
        unkeyed = [member for member in self.members if not member[0]]
        if keys and not unkeyed:
            return self._fields(keys)
        return self._list(self._items(unkeyed))

    def _items(self, members: list[Member]) -> Items:
        items = Items((value for _, value, _ in members), (line for _, _, line in members))
        items.is_set = self.is_set
        return items

    def _fields(self, keys: list[str]) -> dict[str, Any]:
        """A run of one key is a list. Keys that take turns, as puzzle and solution, are objects."""
        start = _first_turn(keys) if self.leader else None
        fields: dict[str, Any] = {}
        for key, run in groupby(self.members[:start], lambda member: member[0]):
            items = self._items(list(run))
            fields[key] = items if len(items) > 1 else items[0]
        if start is not None:
            fields[""] = self._items(_objects(self.members[start:]))
        return fields

    def _list(self, items: Items) -> Any:
        large = [item for item in items if isinstance(item, list) and len(item) >= MIN_SIZE]
        if self.token.value == "call" and len(large) == 1:
            others = [item for item in items if item is not large[0]]
            if all(len(str(item)) < MIN_SIZE**2 for item in others):  # its shape, or its type
                return large[0]
        ends = sorted({0, *(self.row_ends or _line_ends(items)), len(items)})
        rows = [Items(items[start:stop], items.lines[start:stop]) for start, stop in pairwise(ends)]
        if len(rows) <= 1:
            return items
        return Items(rows, (row.lines[0] for row in rows if row))


def _first_turn(keys: list[str]) -> int | None:
    """The first place of a key that comes again after others."""
    runs = [key for key, _ in groupby(keys)]
    returning = [key for key in set(runs[:RUNS_JUDGED]) if runs.count(key) > 1]
    return min(map(keys.index, returning), default=None)


def _objects(members: list[Member]) -> list[Member]:
    """Gather members into objects. A key that the last object has already begins the next."""
    objects: list[Member] = []
    fields: dict[str, Any] = {}
    for key, value, line in members:
        if not objects or key in fields:
            fields = {}
            objects.append(("", fields, line))
        fields[key] = value
    return objects


def _line_ends(items: Items) -> list[int]:
    """A flat list typed a row to a line is held to those rows, so that none is pooled."""
    if any(
        isinstance(item, list | dict) or len(str(item)) > LONGEST_CELL for item in items if item
    ):
        return []
    successive = pairwise([*items.lines, 0])
    ends = [at for at, (line, after) in enumerate(successive, 1) if line != after]
    widths = [stop - start for start, stop in pairwise([0, *ends])]
    height = len(ends)
    is_mostly_square = 2 * widths.count(height) > height
    return ends if height >= MIN_SIZE and is_mostly_square else []
