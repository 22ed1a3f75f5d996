"""The plain records of JSON Lines, and of a long JSON array, as blocks. `json` parses them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from sudoku_cp.formats.blocks import Block, Indexes
from sudoku_cp.formats.containers import roles
from sudoku_cp.formats.containers.claims import cut_lines
from sudoku_cp.formats.containers.json_lists import list_codings, quote_lists
from sudoku_cp.formats.containers.object_blocks import claim_records
from sudoku_cp.formats.containers.table_blocks import split_lines
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.unread import holds_rule, may_hold_rule
from sudoku_cp.formats.limits import MAX_RECORD_BYTES

SAMPLES = 5  # the records in which lists of digits are looked for

_decode = json.JSONDecoder().raw_decode
_FAULTS = (ValueError, RecursionError)
_OPENING = re.compile(r"\s*(\{[^][{}]*:\s*)?\[\s*")
"""The start of an array, alone or as a field of an object whose earlier fields are simple."""
_COMMA = re.compile(r"\s*,\s*")


def claim_lines(
    options: ReadOptions, sizes: Sequence[int], chunk: bytes, first: int
) -> Iterator[Block | bytes]:
    lines = split_lines(chunk)
    if lines is None:
        return iter([chunk])
    sample = lines[1:SAMPLES]
    whole_lines = chunk[: lines.stops[-1] - 1]
    quoted = quote_lists(whole_lines, list_codings(sample.joined()))
    records = _load_lines(quoted, len(lines))
    numbers = first + np.arange(len(lines))
    claimed = claim_records(records, _load_line(sample.tolist()[0]), numbers, sizes, options)
    return cut_lines(claimed, lines)


def _load_lines(data: bytes, count: int) -> list[Any]:
    """A value for each line. They are parsed in one call, unless one of them is faulty."""
    with suppress(*_FAULTS):
        text = b"".join([b"[[", data.replace(b"\n", b"],["), b"]]"]).decode()
        rows, end = _decode(text)
        if end == len(text) and len(rows) == count:
            return [row[0] if type(row) is list and len(row) == 1 else None for row in rows]
    return list(map(_load_line, data.decode("utf-8", "surrogateescape").split("\n")))


def _load_line(text: str) -> Any:
    """None unless the line is UTF-8, and one value."""
    try:
        value, end = _decode(text)
        if not text.isascii():
            text.encode()
    except _FAULTS:
        return None
    return value if end == len(text) or text[end:].isspace() else None


def claim_items(
    texts: Iterable[str], options: ReadOptions, sizes: Sequence[int], fewest: int
) -> Iterator[str | Block]:
    """A document's text, with blocks in place of the plain items of the array that opens it.

    Each block is followed by the line ends that it took, so that the lines keep their numbers.
    """
    texts = iter(texts)
    rest = next(texts, "")
    opening = _OPENING.match(rest)
    if opening and _is_free_of_rules(opening[1]):
        yield opening[0]
        rest = rest[opening.end() :]
        line = 1 + opening[0].count("\n")
        for text in chain([""], texts):
            items = _Items(rest + text, line)
            if len(items.records) >= fewest:
                yield from items.claim(sizes, options)
            else:
                yield items.text[: items.end]
            rest, line = items.text[items.end :], int(items.lines[-1])
            has_array_ended = len(rest) > min(len(items.text) // 2, MAX_RECORD_BYTES)
            if has_array_ended:
                break
    yield from chain([rest], texts)


def _is_free_of_rules(wrapper: str | None) -> bool:
    """Whether the start of an object leads to a set, and says nothing of that set's puzzles."""
    fields = _load_line(f"{wrapper}null}}") if wrapper else {}
    if not isinstance(fields, dict):
        return False
    if roles.find_names(tuple(fields), roles.SOLUTION_NAMES):
        return False
    if any(holds_rule(name, value) for name, value in fields.items()):
        return False
    array_name = next(reversed(fields), None)
    return array_name is None or not may_hold_rule(array_name)


class _Items:
    """The whole items with which a text starts, each with the comma after it."""

    def __init__(self, text: str, first_line: int) -> None:
        self.text = text
        self.records: list[Any] = []
        self.bounds = [len(text) - len(text.lstrip())]
        """Where each item starts, and then where the rest of the text does."""
        self.sample: Any = None
        """The first item, with its lists as they were."""
        self._parse()
        self.lines = first_line + np.searchsorted(_line_ends(text), self.bounds)
        """The line of each bound."""

    @property
    def end(self) -> int:
        return self.bounds[-1]

    def _parse(self) -> None:
        try:
            self.sample, end = _decode(self.text, self.end)
        except _FAULTS:
            return
        quoted = self.text
        if codings := list_codings(self.text[:end].encode()):
            quoted = quote_lists(self.text.encode(), codings).decode()
        self._take_items(quoted, most=len(quoted))
        while self._take_items(self.text, most=1):  # its list was within a string
            self._take_items(quoted, most=len(quoted))

    def _take_items(self, text: str, most: int) -> bool:
        """Go on to the first item that is faulty or unfinished. Says whether any was taken."""
        records, bounds = self.records, self.bounds
        start = self.end
        with suppress(*_FAULTS):
            for _ in range(most):
                record, end = _decode(text, bounds[-1])
                comma = _COMMA.match(text, end)
                if comma is None:
                    break
                records.append(record)
                bounds.append(comma.end())
        return self.end > start

    def claim(self, sizes: Sequence[int], options: ReadOptions) -> Iterator[str | Block]:
        text, bounds, lines = self.text, self.bounds, self.lines
        done = 0
        if claimed := claim_records(self.records, self.sample, lines[:-1], sizes, options):
            block, plain = claimed
            for rows in block.runs(plain, margin=1):
                yield text[done : bounds[rows.start]]
                yield block.take(rows)
                yield "\n" * (lines[rows.stop] - lines[rows.start])
                done = bounds[rows.stop]
        yield text[done : self.end]


def _line_ends(text: str) -> Indexes:
    data = text.encode("ascii", "replace")  # a byte for each character
    return np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
