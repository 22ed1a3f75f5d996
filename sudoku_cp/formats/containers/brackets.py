"""Tokens to nested values, for JSON, literals and XML alike. A long set comes in parts."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple, TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.formats import limits
from sudoku_cp.formats.entry import PlacedError
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE

Test: TypeAlias = Callable[[Any], bool]

PART_CHARACTERS = 2**15  # a set that is longer than this is passed on in parts
PART_ITEMS = MAX_SIZE + 2  # and has more items than a grid has rows, with its labels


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


class _Open:
    """A bracket that has not been closed."""

    def __init__(self, token: Token) -> None:
        self.token, self.is_set = token, False
        self.members: list[tuple[str, Any, int]] = []  # a key or "", a value, and its line
        self.key = ""  # of the value that comes next
        self.leader = ""  # the first key that came twice: it starts each record
        self.row_ends: list[int] = []

    def add(self, value: object, line: int) -> None:
        if self.key and not self.leader and any(m[0] == self.key for m in self.members[-20:]):
            self.leader = self.key
        self.members.append((self.key, value, line))
        self.key = ""

    def value(self) -> Any:
        bracket, keys = self.token.value, [key for key, _, _ in self.members]
        if bracket == "<" and keys in ([], ["text"]):
            return self.members[0][1] if keys else ""
        if bracket in "{<" and 2 * keys.count("") <= len(keys):
            fields = self._fields(keys)
            lists = [field for field in fields.values() if isinstance(field, list)]
            return lists[0] if bracket == "<" and len(fields) == len(lists) == 1 else fields
        unkeyed = [member for member in self.members if not member[0]]
        return self._list(self._items(unkeyed)) if unkeyed or not keys else self._fields(keys)

    def _items(self, members: list[tuple[str, Any, int]]) -> Items:
        items = Items((value for _, value, _ in members), (line for _, _, line in members))
        items.is_set = self.is_set
        return items

    def _fields(self, keys: list[str]) -> dict[str, Any]:
        """A run of one key is a list. Keys that take turns, as puzzle and solution, are objects."""
        runs = [key for key, _ in groupby(keys)] if self.leader else []
        start = min(
            (keys.index(key) for key in set(runs[:99]) if runs.count(key) > 1), default=None
        )
        fields: dict[str, Any] = {}
        for key, run in groupby(self.members[:start], lambda member: member[0]):
            items = self._items(list(run))
            fields[key] = items if len(items) > 1 else items[0]
        objects: list[tuple[str, Any, int]] = []
        for key, value, line in [] if start is None else self.members[start:]:
            if not objects or key in objects[-1][1]:
                objects.append(("", {}, line))
            objects[-1][1][key] = value
        return fields | ({"": self._items(objects)} if objects else {})

    def _list(self, items: Items) -> Any:
        large = [item for item in items if isinstance(item, list) and len(item) >= MIN_SIZE]
        if self.token.value == "call" and len(large) == 1:
            others = [item for item in items if item is not large[0]]
            if all(len(str(item)) < MIN_SIZE**2 for item in others):  # its shape, or its type
                return large[0]
        ends = sorted({0, *(self.row_ends or _line_ends(items)), len(items)})
        rows = [Items(items[start:stop], items.lines[start:stop]) for start, stop in pairwise(ends)]
        return Items(rows, (row.lines[0] for row in rows if row)) if len(rows) > 1 else items


def _line_ends(items: Items) -> list[int]:
    """A flat list typed a row to a line is held to those rows, so that none is pooled."""
    if any(isinstance(item, list | dict) or len(str(item)) > 2 for item in items if item):
        return []
    ends = [at + 1 for at, (line, after) in enumerate(pairwise([*items.lines, 0])) if line != after]
    widths = [stop - start for start, stop in pairwise([0, *ends])]
    return ends if 2 * widths.count(len(ends)) > len(ends) >= MIN_SIZE else []


def read_bracket(opening: Token, tokens: Iterator[Token], holds_records: Test) -> Iterator[Any]:
    """The value that a token opens: whole, or in parts. At a fault, the records before it."""
    stack, count, size, due = [_Open(opening)], 0, 0, PART_CHARACTERS
    try:
        for token in tokens:
            kind, top, count, size = token.kind, stack[-1], count + 1, size + len(token.text)
            if kind == "open" or size > PART_CHARACTERS or count > PART_CHARACTERS:
                _check_limits(len(stack) + (kind == "open"), count, size, token.line)
            starts_record = size > due and kind in ("open", "value") and top.key == top.leader
            if starts_record and len(top.members) >= PART_ITEMS:
                due = size + PART_CHARACTERS
                if any(holds_records(value) for _, value, _ in top.members[-PART_ITEMS:]):
                    yield _take(stack, holds_records)
                    count, size, due = 0, 0, PART_CHARACTERS
            if kind == "open":
                stack.append(_Open(token))
            elif kind == "value":
                top.add(token.value, token.line)
            elif kind == "key" and (token.value or (top.members and not top.key)):
                top.key = token.value or str(top.members.pop()[1])
            elif kind == "block":
                yield _take(stack, holds_records)
                yield token.value
                count, size, due = 0, 0, PART_CHARACTERS
            elif kind == "row":
                top.row_ends.append(sum(not key for key, _, _ in top.members))
            elif kind == "close" and len(stack) > 1:
                stack[-2].add(stack.pop().value(), top.token.line)
            elif kind == "close":
                yield top.value()
                return
        last = stack[-1].token
        raise PlacedError(
            f"the {last.text.strip(' ,')[-1:]!r} here is never closed", line=last.line
        )
    except InputError:
        while stack and not any(holds_records(value) for _, value, _ in stack[-1].members):
            stack.pop()
        if stack:
            yield _take(stack, holds_records)
        raise


def _check_limits(depth: int, count: int, size: int, line: int) -> None:
    if depth > limits.MAX_NESTING:
        raise PlacedError(f"the record is {limits.TOO_DEEP}", line=line)
    if count > limits.MAX_RECORD_VALUES or size > limits.MAX_RECORD_BYTES:
        most = f"{limits.TOO_LARGE} or {limits.MAX_RECORD_VALUES:,} values"
        raise PlacedError(f"a record is {most}", line=line)


def _take(stack: list[_Open], holds_records: Test) -> Any:
    """All that the open brackets hold so far. They keep only the fields that describe the set."""
    inner: list[tuple[Any, int]] = []
    for opened in reversed(stack):
        kept = [m for m in opened.members if m[0] not in ("", opened.leader)][:MAX_SIZE]
        opened.members += [(opened.key, value, line) for value, line in inner]
        opened.is_set = True
        inner = [(opened.value(), opened.token.line)]
        is_innermost = opened is stack[-1]
        opened.members = [] if is_innermost else [m for m in kept if not holds_records(m[1])]
    return inner[0][0]
