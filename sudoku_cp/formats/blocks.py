"""The fast reader: plain 9x9 rows of a table as arrays, with no Python object for each.

It claims a row only when it is sure that TableReader would read it the same way. Every
other row is left to TableReader.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sudoku_cp.formats.entry import Entry, Origin, amended, attempt
from sudoku_cp.formats.stream import Line
from sudoku_cp.formats.table import LONGEST_REMARK, TableReader, split

Bytes: TypeAlias = NDArray[np.uint8]
Indexes: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]

FEWEST_ROWS = 4
"""A shorter run of plain rows is not worth a block."""
LONGEST_NAME = 64


@dataclass(frozen=True)
class Block:
    """Consecutive lines of a file, each a classic 9x9 puzzle."""

    line: int
    """The number of the first."""
    givens: Bytes
    """(n, 81) digits."""
    stated: Bytes | None
    """(n, 81) digits of the stated solutions, if the table has them."""
    chunk: bytes
    bounds: Indexes
    """Row k is chunk[bounds[k]:bounds[k + 1]]."""
    name_bounds: tuple[Indexes, Indexes] | None
    reader: TableReader
    file: str | None = None
    origin: Origin = Origin()

    def __len__(self) -> int:
        return len(self.givens)

    def placed(self, file: str | None, origin: Origin) -> "Block":
        return replace(self, file=file, origin=origin)

    def text(self, start: int, stop: int) -> bytes:
        return self.chunk[self.bounds[start] : self.bounds[stop]]

    def entry(self, row: int) -> Entry:
        """One row, as the general reader gives it."""
        line, reader = Line(self.line + row, self.text(row, row + 1)), self.reader
        read = partial(
            reader.columns.read, split(line.text, reader.delimiter) or [], reader.options
        )
        return amended(attempt(read, line.number, line.raw), file=self.file, _origin=self.origin)

    def names(self, start: int, stop: int) -> Bytes | None:
        """The rows' names, padded with zero bytes."""
        if self.name_bounds is None:
            return None
        starts, ends = (bound[start:stop] for bound in self.name_bounds)
        return _padded(np.frombuffer(self.chunk, np.uint8), starts, ends)


def split_chunk(chunk: bytes, first: int, reader: TableReader) -> Iterator[Block | bytes]:
    """Cut whole lines, numbered from `first`, into blocks and the stretches between them."""
    data = np.frombuffer(chunk, np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    returns = (data[ends - 1] == ord("\r")) & (ends > 0)
    if (
        len(ends) < FEWEST_ROWS
        or len(data) < 81
        or (b"\r" in chunk and np.count_nonzero(data == ord("\r")) != returns.sum())
    ):
        yield chunk
        return
    bounds = np.concatenate([[0], ends + 1])
    plain, starts, stops = _fields(data, chunk, bounds[:-1], ends - returns, reader)
    plain[: max(0, reader.first_line - first)] = False

    columns = reader.columns
    givens = _digits(data, starts[columns.puzzle.start], stops[columns.puzzle.start], plain)
    stated = names = None
    for column in columns.solution:
        stated = _digits(data, starts[column], stops[column], plain)
    if columns.name is not None:
        names = starts[columns.name], stops[columns.name]
        _keep_simple_names(data, *names, plain)
    if columns.definition is not None:
        plain &= starts[columns.definition] == stops[columns.definition]

    done = 0
    for start, stop in (
        np.flatnonzero(np.diff(plain, prepend=False, append=False)).reshape(-1, 2).tolist()
    ):
        if start > 0 or not reader.is_at_rest:
            start += 1
        if stop - start >= FEWEST_ROWS:
            rows = slice(start, stop)
            yield chunk[done : bounds[start]]
            yield Block(
                first + start,
                givens[rows],
                None if stated is None else stated[rows],
                chunk,
                bounds[start : stop + 1],
                None if names is None else (names[0][rows], names[1][rows]),
                reader,
            )
            done = bounds[stop]
    yield chunk[done:]


def _fields(
    data: Bytes, chunk: bytes, starts: Indexes, ends: Indexes, reader: TableReader
) -> tuple[Flags, list[Indexes], list[Indexes]]:
    """Which lines have the table's shape, and where each of their fields starts and stops."""

    def found(character: str) -> tuple[Indexes, Indexes, Indexes]:
        """Where it occurs; and for each line, its first occurrence and how many it has."""
        places = np.flatnonzero(data == ord(character)) if character.encode() in chunk else ends[:0]
        before = np.searchsorted(places, starts)
        return places, before, np.searchsorted(places, ends) - before

    columns = reader.columns
    places, before, count = found(reader.delimiter)
    plain = count == columns.width - 1
    places = np.append(places, 0)
    cuts = [places[np.minimum(before + k, len(places) - 1)] for k in range(columns.width - 1)]
    lefts, rights = [starts, *(cut + 1 for cut in cuts)], [*cuts, ends]

    if b'"' in chunk:  # quotes may only wrap whole fields
        quotes = found('"')[2]
        for k, (left, right) in enumerate(zip(lefts, rights, strict=True)):
            wrapped = (
                (data.take(left, mode="clip") == 34) & (data[right - 1] == 34) & (right - left > 1)
            )
            lefts[k], rights[k], quotes = left + wrapped, right - wrapped, quotes - 2 * wrapped
        plain &= quotes == 0
    plain &= _OPENING[data[starts]]
    if not reader.is_strict:
        plain &= found("@")[2] == 0
        for k in set(range(columns.width)) - {*columns.puzzle, *columns.solution}:
            plain &= rights[k] - lefts[k] <= LONGEST_REMARK
    return plain, lefts, rights


def _digits(data: Bytes, starts: Indexes, stops: Indexes, plain: Flags) -> Bytes:
    """A column of 81 characters as digits. Rows that hold anything else stop being plain."""
    plain &= stops - starts == 81
    digits: Bytes = sliding_window_view(data, 81)[np.where(plain, starts, 0)]
    dots = digits == ord(".")
    digits -= ord("0")
    if dots.any():
        digits *= ~dots
    if digits.max() > 9:
        plain &= digits.max(axis=1) <= 9
    return digits


def _padded(data: Bytes, starts: Indexes, stops: Indexes) -> Bytes:
    places = starts[:, None] + np.arange((stops - starts).max())
    return np.asarray(data.take(places, mode="clip") * (places < stops[:, None]), np.uint8)


def _keep_simple_names(data: Bytes, starts: Indexes, stops: Indexes, plain: Flags) -> None:
    """A name in a block is written out as it is, so it must need no quoting or escaping."""
    lengths = stops - starts
    plain &= (
        (lengths > 0) & (lengths <= LONGEST_NAME) & (data.take(starts, mode="clip") != ord("-"))
    )
    names = _padded(data, starts, np.where(plain, stops, starts))
    plain &= _NAME[names].sum(axis=1) == lengths


def _table(characters: bytes) -> Flags:
    return np.isin(np.arange(256), list(characters))


_WORD = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_OPENING = _table(_WORD + b'."')
_NAME = _table(_WORD + b"._-")
