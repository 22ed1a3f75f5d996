"""The plain records of JSON Lines, and of a long JSON array, as blocks.

The records are parsed by `json`. Parsing a list of 81 numbers would take longer than solving it,
so such a list is first turned into a string.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sudoku_cp.formats.blocks import Block
from sudoku_cp.formats.columns.texts import TextCoding, Texts
from sudoku_cp.formats.containers import roles
from sudoku_cp.formats.containers.claims import cut_lines
from sudoku_cp.formats.containers.object_blocks import claim_records
from sudoku_cp.formats.containers.table_blocks import split_lines
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.symbols import OUTLINE
from sudoku_cp.formats.layouts.unread import holds_rule, may_hold_rule
from sudoku_cp.formats.limits import MAX_RECORD_BYTES

SAMPLES = 5  # the records in which lists of digits are looked for

_decode = json.JSONDecoder().raw_decode
_FAULTS = (ValueError, RecursionError)
_DIGIT_LIST = re.compile(rb"\[[\s0-9,]*+(?:\[[\s0-9,]*+\][\s,]*+)*+\]")
_OPENING = re.compile(r"\s*(\{[^][{}]*:\s*)?\[\s*")
"""The start of an array, alone or as a field of an object whose earlier fields are simple."""
_COMMA = re.compile(r"\s*,\s*")


def claim_lines(
    options: ReadOptions, sizes: Sequence[int], chunk: bytes, first: int
) -> Iterator[Block | bytes]:
    lines = split_lines(chunk)
    if lines is None:
        return iter([chunk])
    codings = _list_codings(lines[1:SAMPLES].joined())
    records = _load_lines(_quote_lists(chunk[: lines.stops[-1] - 1], codings), len(lines))
    sample = _load_line(lines[1:2].tolist()[0])
    claimed = claim_records(records, sample, first + np.arange(len(lines)), sizes, options)
    return cut_lines(claimed, lines)


def _load_lines(data: bytes, count: int) -> list[Any]:
    """A value for each line. They are parsed in one call, unless one of them is faulty."""
    with suppress(*_FAULTS):
        text = "[[" + data.decode().replace("\n", "],[") + "]]"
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
        rest, line = rest[opening.end() :], 1 + opening[0].count("\n")
        for text in chain([""], texts):
            items = _Items(rest + text)
            if len(items.records) >= fewest:
                yield from items.claim(line, sizes, options)
            else:
                yield items.text[: items.bounds[-1]]
            line += items.text.count("\n", 0, items.bounds[-1])
            rest = items.text[items.bounds[-1] :]
            if len(rest) > min(len(items.text) // 2, MAX_RECORD_BYTES):  # the array has ended
                break
    yield from chain([rest], texts)


def _is_free_of_rules(wrapper: str | None) -> bool:
    """Whether the start of an object leads to a set, and says nothing of that set's puzzles."""
    fields = _load_line(f"{wrapper}null}}") if wrapper else {}
    if not isinstance(fields, dict):
        return False
    is_solutions = roles.find_names(tuple(fields), roles.SOLUTION_NAMES)
    states_rule = any(holds_rule(name, value) for name, value in fields.items())
    return not (is_solutions or states_rule or any(map(may_hold_rule, list(fields)[-1:])))


class _Items:
    """The whole items with which a text starts, each with the comma after it."""

    def __init__(self, text: str) -> None:
        self.text, self.records, self.bounds = text, list[Any](), [len(text) - len(text.lstrip())]
        try:
            self.sample, end = _decode(text, self.bounds[0])
        except _FAULTS:
            return
        codings = _list_codings(text[:end].encode())
        quoted = _quote_lists(text.encode(), codings).decode() if codings else text
        while self._take_item(quoted) or self._take_item(text):
            pass

    def _take_item(self, text: str) -> bool:
        try:
            record, end = _decode(text, self.bounds[-1])
        except _FAULTS:
            return False
        if comma := _COMMA.match(text, end):
            self.records.append(record)
            self.bounds.append(comma.end())
        return bool(comma)

    def claim(self, line: int, sizes: Sequence[int], options: ReadOptions) -> Iterator[str | Block]:
        data = self.text[: self.bounds[-1]].encode("ascii", "replace")  # a byte for each character
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
        lines = line + np.searchsorted(ends, self.bounds)
        done = 0
        if claimed := claim_records(self.records, self.sample, lines[:-1], sizes, options):
            block, plain = claimed
            for rows in block.runs(plain, margin=1):
                yield self.text[done : self.bounds[rows.start]]
                yield block.take(rows)
                yield "\n" * (lines[rows.stop] - lines[rows.start])
                done = self.bounds[rows.stop]
        yield self.text[done : self.bounds[-1]]


def _list_codings(sample: bytes) -> set[TextCoding]:
    """Of the lists in some text that are grids of digits."""
    outlines = set(_DIGIT_LIST.findall(sample.translate(OUTLINE)))
    codings = (TextCoding.of(Texts.of([outline.decode()])) for outline in outlines)
    return {coding for coding in codings if coding and b"," in coding.outline}


def _quote_lists(data: bytes, codings: set[TextCoding]) -> bytes:
    """Write each list that has one of these codings as a string, padded to the same length."""
    if not codings:
        return data
    quoted = np.frombuffer(data, np.uint8).copy()
    openings = np.flatnonzero(quoted == ord("["))
    for coding in codings:
        length = len(coding.outline)
        starts = openings[openings + length <= len(data)]
        starts = starts[quoted[starts + length - 1] == ord("]")]
        digits, fits = coding.read(Texts(data, starts, starts + length))
        strings = np.full((np.count_nonzero(fits), length), ord(" "), np.uint8)
        end = 1 + coding.size**2
        strings[:, 0] = strings[:, end] = ord('"')
        strings[:, 1:end] = digits[fits] + ord("0")
        if len(strings):
            sliding_window_view(quoted, length, writeable=True)[starts[fits]] = strings
    return quoted.tobytes()
