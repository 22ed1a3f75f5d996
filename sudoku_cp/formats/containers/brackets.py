"""Tokens to nested values, for JSON, literals and XML alike. A long set comes in parts."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.formats import limits
from sudoku_cp.formats.containers.members import Bracket, Token
from sudoku_cp.formats.entry import PlacedError
from sudoku_cp.model.geometry import MAX_SIZE

Test: TypeAlias = Callable[[Any], bool]

PART_CHARACTERS = 2**15  # a set that is longer than this is passed on in parts
PART_ITEMS = MAX_SIZE + 2  # and has more items than a grid has rows, with its labels


def read_bracket(opening: Token, tokens: Iterator[Token], holds_records: Test) -> Iterator[Any]:
    """The value that a token opens: whole, or in parts. At a fault, the records before it."""
    stack = [Bracket(opening)]
    count = size = 0  # the tokens and the characters since the last part
    due = PART_CHARACTERS  # the size at which to look for a set again
    try:
        for token in tokens:
            kind, top = token.kind, stack[-1]
            count += 1
            size += len(token.text)
            if kind == "open" or size > PART_CHARACTERS or count > PART_CHARACTERS:
                depth = len(stack) + 1 if kind == "open" else len(stack)
                _check_limits(depth, count, size, token.line)
            starts_record = size > due and kind in ("open", "value") and top.key == top.leader
            if starts_record and len(top.members) >= PART_ITEMS:
                due = size + PART_CHARACTERS
                if any(holds_records(value) for _, value, _ in top.members[-PART_ITEMS:]):
                    yield _take(stack, holds_records)
                    count, size, due = 0, 0, PART_CHARACTERS
            if kind == "open":
                stack.append(Bracket(token))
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
                stack.pop()
                stack[-1].add(top.value(), top.token.line)
            elif kind == "close":
                yield top.value()
                return
        last = stack[-1].token
        bracket = last.text.strip(" ,")[-1:]
        raise PlacedError(f"the {bracket!r} here is never closed", line=last.line)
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


def _take(stack: list[Bracket], holds_records: Test) -> Any:
    """All that the open brackets hold so far. They keep only the fields that describe the set."""
    *outer, inner = stack
    inner.is_set = True
    value = inner.value()
    inner.members = []
    for bracket in reversed(outer):
        fields = [member for member in bracket.members if member[0] not in ("", bracket.leader)]
        bracket.members.append((bracket.key, value, inner.token.line))
        bracket.is_set = True
        value = bracket.value()
        bracket.members = [field for field in fields[:MAX_SIZE] if not holds_records(field[1])]
        inner = bracket
    return value
