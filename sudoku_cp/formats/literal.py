"""Array literals of any common language, and JSON, as nested values, a record at a time."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

from sudoku_cp.formats.entry import PlacedError
from sudoku_cp.formats.limits import (
    MAX_NESTING,
    MAX_RECORD_BYTES,
    MAX_RECORD_VALUES,
    TOO_DEEP,
    TOO_LARGE,
)
from sudoku_cp.formats.stream import plain
from sudoku_cp.formats.symbols import BLANK_WORDS
from sudoku_cp.model.geometry import MAX_SIZE

_TOKEN = re.compile(
    r"""[ \t,]*+(?:
        (?P<open>[\[({]) | (?P<close>[\])}]) | (?P<newline>\r\n?|\n)
      | (?P<comment>(?:\#(?!\()|//|%|--[ ])[^\r\n]*+|/\*.*?(?:\*/|\Z))
      | (?P<string>\"\"\".*?(?:\"\"\"|\Z)
          | "(?:[^"\\\r\n]++|\\.?)*+(?:"|\Z)|'(?:[^'\\\r\n]++|\\.?)*+(?:'|\Z))
      | (?P<word>-?[\w.]++!?|[-*?]) | (?P<key>[:=]>?) | (?P<row>[;|]) | (?P<other>.) | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)
_CONSTANTS = {"true": True, "false": False} | dict.fromkeys(
    set(BLANK_WORDS[6:]) | {"nothing", "missing"}
)
STREAMED = "\0streamed"
"""A key that marks an object whose records have been yielded already."""
_NUMBER = re.compile(r"(-?[0-9]{1,18})(?:\.0*|[uUiLl][0-9]*)?")


class Items(list[Any]):
    """A list that knows its lines."""

    def __init__(self, line: int = 0) -> None:
        super().__init__()
        self.line = line
        self.lines: list[int] = []
        """The line of each item."""


class _Open:
    """A bracket that has not been closed."""

    def __init__(self, bracket: str, line: int) -> None:
        self.bracket = bracket
        self.items = Items(line)
        self.fields: dict[str, Any] = {}
        self.key: str | None = None
        self.word: str | None = None
        """A bare name; the next token tells whether it is a value, a key or part of a call."""
        self.row_ends: list[int] = []
        self.streaming = False

    def add(self, value: object, line: int) -> None:
        if self.key is not None:
            self.fields[self.key], self.key = value, None
        else:
            self.items.append(value)
            self.items.lines.append(line)

    def _line_ends(self) -> list[int]:
        """A flat list typed a row to a line is held to those rows, so that none is pooled."""
        lines = self.items.lines
        if any(isinstance(item, list | dict) or len(str(item)) > 2 for item in self.items if item):
            return []
        ends = [at for at in range(1, len(lines)) if lines[at] != lines[at - 1]]
        size = len(ends) + 1
        widths = [stop - start for start, stop in pairwise([0, *ends, len(lines)])]
        return ends if 2 * widths.count(size) > size > 3 else []

    def value(self) -> Any:
        if not self.items and (self.fields or self.bracket == "{"):
            return self.fields
        if self.bracket == "(" and self.items and isinstance(self.items[0], list):
            rest = [item for item in self.items[1:] if isinstance(item, list)]
            return self.items if rest else self.items[0]  # a call, such as array([...], dtype=int)
        ends = sorted({0, *(self.row_ends or self._line_ends()), len(self.items)})
        if len(ends) <= 2:
            return self.items
        rows = Items(self.items.line)
        for start, stop in pairwise(ends):
            rows.append(row := Items(self.items.lines[start]))
            rows.lines.append(row.line)
            row.extend(self.items[start:stop])
            row.lines = self.items.lines[start:stop]
        return rows


def parse(chunks: Iterable[bytes], is_record: Callable[[Any], bool]) -> Iterator[tuple[Any, int]]:
    """Each outermost value and its line; of a long list of records, each record as it ends."""
    stack: list[_Open] = []
    values = size = 0
    for kind, text, line in _tokens(chunks):
        top = stack[-1] if stack else None
        values, size = (values + 1, size + len(text)) if top else (0, 0)
        if values > MAX_RECORD_VALUES or size > MAX_RECORD_BYTES:
            raise PlacedError(f"a record is {TOO_LARGE} or {MAX_RECORD_VALUES:,} values", line=line)
        if kind == "open":
            if len(stack) >= MAX_NESTING:
                raise PlacedError(f"brackets are {TOO_DEEP}", line=line)
            if top:
                top.word = None
            stack.append(_Open(text, line))
            continue
        if top is None:
            if kind == "string" and is_record(string := _string(text)):
                yield string, line
            continue
        if top.word is not None and kind != "key" and not (kind == "word" and top.word == "new"):
            top.add(top.word, line)
        word, top.word = top.word, None
        if kind == "close":
            closed = stack.pop()
            if closed.streaming:
                for outer in stack[-1:]:
                    outer.fields[STREAMED], outer.key = True, None
                continue
            if not stack:
                yield closed.value(), closed.items.line
                continue
            top = stack[-1]
            if closed.items or closed.fields or top.key is not None or text != "]":
                top.add(closed.value(), closed.items.line)
        elif kind == "string":
            top.add(_string(text), line)
        elif kind == "word":
            _add_word(top, text, line)
        elif kind == "key" and top.key is None and (word or top.items):
            top.key = word or str(top.items.pop())
            del top.items.lines[len(top.items) :]
        elif kind == "row":
            top.row_ends.append(len(top.items))
        if len(top.items) == MAX_SIZE + 1 and isinstance(top.items[0], str | list | dict):
            top.streaming = top.streaming or any(map(is_record, top.items[:8]))
        if top.streaming and top.items:
            yield from zip(top.items, top.items.lines, strict=True)
            top.items, values, size = Items(line), 0, 0
    if stack:
        if any(map(is_record, stack[0].items[:8])):
            yield from zip(stack[0].items, stack[0].items.lines, strict=True)
        raise PlacedError(
            f"the {stack[-1].bracket!r} here is never closed", line=stack[-1].items.line
        )


def _add_word(top: _Open, text: str, line: int) -> None:
    if number := _NUMBER.fullmatch(text):
        top.add(int(number[1]) if len(text) < 4 or text[0] != "0" or "." in text else text, line)
    elif text.lower() in _CONSTANTS:
        top.add(_CONSTANTS[text.lower()], line)
    elif text[0].isalpha():
        top.word = text
    else:
        top.add(text, line)


def _string(token: str) -> str:
    if token.startswith('"""'):
        return token.strip('"')
    if "\\" in token:
        try:
            return str(json.loads(f'"{token[1:-1]}"'))
        except ValueError:
            pass
    return token[1:-1]


def _tokens(chunks: Iterable[bytes]) -> Iterator[tuple[str, str, int]]:
    """The kind, text and line of each token. One that touches a chunk's end waits for the next."""
    line, rest = 1, ""
    pieces = codecs.iterdecode(chunks, "utf-8", "replace")
    while True:
        piece = next(pieces, None)
        text = rest + (piece or "")
        rest = ""
        for match in _TOKEN.finditer(text):
            kind = match.lastgroup
            if kind is None:
                break
            token = match[kind]
            if (
                piece is not None
                and match.end() == len(text)
                and kind not in ("open", "close")
                and token != "\n"
            ):
                rest = token
                break
            if kind not in ("newline", "comment", "other"):
                yield kind, token if kind == "string" else plain(token), line
            elif kind == "other" and not token.isascii() and plain(token) == ".":
                yield "word", ".", line
            line += 1 if kind == "newline" else token.count("\n")
        if len(rest) > MAX_RECORD_BYTES:
            raise PlacedError(f"a value is {TOO_LARGE}", line=line)
        if piece is None:
            return
