"""The plain rows of a table as blocks. A row is claimed only if it is sure to read the same."""

from collections.abc import Iterator, Sequence
from string import ascii_letters, digits
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sudoku_cp.formats.blocks import FEWEST_ROWS, Block, Bytes, Flags, Indexes
from sudoku_cp.formats.containers.table import LONGEST_REMARK, Table
from sudoku_cp.formats.layouts.unread import holds_rule
from sudoku_cp.model.geometry import Geometry

Span: TypeAlias = tuple[Indexes, Indexes]  # where one field of each line starts and stops

LONGEST_NAME = 64
_OPENING = np.isin(np.arange(256), list(f'{digits}{ascii_letters}."'.encode()))
_NAME = np.isin(np.arange(256), list(f"{digits}{ascii_letters}._-".encode()))


def claim_rows(
    table: Table, sizes: Sequence[int], chunk: bytes, first: int
) -> Iterator[Block | bytes]:
    """The blocks are of whichever of these sizes most rows have."""
    data, columns = np.frombuffer(chunk, np.uint8), table.columns
    ends = np.flatnonzero(data == ord("\n"))
    returns = (data[ends - 1] == ord("\r")) & (ends > 0)
    has_lone_return = b"\r" in chunk and np.count_nonzero(data == ord("\r")) != returns.sum()
    if len(ends) < FEWEST_ROWS or len(data) < 81 or has_lone_return:
        yield chunk
        return
    bounds = np.concatenate([[0], ends + 1])
    plain, spans = _fields(data, chunk, (bounds[:-1], ends - returns), table)
    plain[: max(0, table.header.number + 1 - first)] = False
    starts, stops = spans[columns.puzzle.start]
    size = max(sizes, key=lambda size: int(np.count_nonzero(stops - starts == size**2)))
    givens = _digits(data, (starts, stops), size, plain)
    stated = _digits(data, spans[columns.solution.start], size, plain) if columns.solution else None
    names = None if columns.name is None else _names(data, spans[columns.name], plain)
    if columns.definition is not None:
        plain &= np.equal(*spans[columns.definition])
    for column, name in columns.rules:
        values = _padded(data, spans[column], plain)
        texts = values.view(f"S{values.shape[1]}")[:, 0]
        rules = [text for text in set(texts.tolist()) if holds_rule(name, text.decode("latin-1"))]
        plain &= ~np.isin(texts, np.array(rules, "S"))
    yield from Block(Geometry.of(size), first, givens, stated, names, chunk, bounds).cut(plain)


def _fields(data: Bytes, chunk: bytes, lines: Span, table: Table) -> tuple[Flags, list[Span]]:
    """Which lines have the table's shape, and where each of their fields is."""
    (starts, ends), columns = lines, table.columns

    def found(character: str) -> tuple[Indexes, Indexes, Indexes]:
        """Where it occurs; and for each line, its first occurrence and how many it has."""
        places = np.flatnonzero(data == ord(character)) if character.encode() in chunk else ends[:0]
        before = np.searchsorted(places, starts)
        return places, before, np.searchsorted(places, ends) - before

    places, before, count = found(table.delimiter)
    plain = (count == columns.width - 1) & _OPENING[data[starts]]
    places = np.append(places, 0)
    cuts = [places[np.minimum(before + k, len(places) - 1)] for k in range(columns.width - 1)]
    spans = list(zip([starts, *(cut + 1 for cut in cuts)], [*cuts, ends], strict=True))
    if b'"' in chunk:  # quotes may only wrap whole fields
        quotes = found('"')[2]
        for k, (left, right) in enumerate(spans):
            opens, closes = data.take(left, mode="clip") == ord('"'), data[right - 1] == ord('"')
            wrapped = opens & closes & (right - left > 1)
            spans[k], quotes = (left + wrapped, right - wrapped), quotes - 2 * wrapped
        plain &= quotes == 0
    if not table.is_strict:
        plain &= found("@")[2] == 0
        for k in set(range(columns.width)) - {*columns.puzzle, *columns.solution}:
            plain &= spans[k][1] - spans[k][0] <= LONGEST_REMARK
    return plain, spans


def _digits(data: Bytes, span: Span, size: int, plain: Flags) -> Bytes:
    """A column of grids, a character a cell. Rows that hold anything else stop being plain."""
    plain &= span[1] - span[0] == size**2
    cells: Bytes = sliding_window_view(data, size**2)[np.where(plain, span[0], 0)]
    dots = cells == ord(".")
    cells -= ord("0")
    if dots.any():
        cells *= ~dots
    if cells.max() > size:
        plain &= cells.max(axis=1) <= size
    return cells


def _padded(data: Bytes, span: Span, plain: Flags) -> Bytes:
    """A column of short texts, padded with zero bytes. A row with a long one stops being plain."""
    plain &= span[1] - span[0] <= LONGEST_NAME
    lengths = np.where(plain, span[1] - span[0], 0)
    offsets = np.arange(max(lengths.max(), 1))
    texts = data.take(span[0][:, None] + offsets, mode="clip") * (offsets < lengths[:, None])
    return np.asarray(texts, np.uint8)


def _names(data: Bytes, span: Span, plain: Flags) -> Bytes:
    names = _padded(data, span, plain)
    plain &= (_NAME[names].sum(axis=1) == span[1] - span[0]) & ~np.isin(names[:, 0], list(b"\0-"))
    return names
