"""The plain rows of a delimited table as blocks: where each field of each line is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_letters, digits

import numpy as np

from sudoku_cp.formats.blocks import FEWEST_ROWS, Block, Flags, Indexes
from sudoku_cp.formats.columns.texts import TextCoding, Texts
from sudoku_cp.formats.containers.claims import are_free_of_rules, claim_frame, cut_lines
from sudoku_cp.formats.containers.table import LONGEST_REMARK, Table

_OPENING = np.isin(np.arange(256), list(f'{digits}{ascii_letters}."'.encode()))
"""What a line may start with, and be no comment."""


def claim_rows(
    table: Table, sizes: Sequence[int], chunk: bytes, first: int
) -> Iterator[Block | bytes]:
    lines = split_lines(chunk)
    if lines is None:
        return iter([chunk])
    fields, are_rows = _fields(lines, table)
    are_rows[: max(0, table.header.number + 1 - first)] = False
    frame = table.columns.frame([_emptied(field, ~are_rows) for field in fields])
    claimed = claim_frame(frame, first + np.arange(len(lines)), sizes)
    if claimed is None:
        return iter([chunk])
    block, plain = claimed
    plain &= are_rows & are_free_of_rules(frame, table.columns, len(lines))
    coding = block.frame.codings[0]
    if not table.is_strict and isinstance(coding, TextCoding):
        plain &= len(coding.outline) == coding.size**2
    return cut_lines((block, plain), lines)


def split_lines(chunk: bytes) -> Texts | None:
    """The whole lines, with their ends. None if there are few, or a lone return ends one."""
    stops = np.flatnonzero(np.frombuffer(chunk, np.uint8) == ord("\n")) + 1
    if len(stops) < FEWEST_ROWS or (b"\r" in chunk and chunk.count(b"\r") != chunk.count(b"\r\n")):
        return None
    return Texts(chunk, np.concatenate([[0], stops[:-1]]), stops)


def _emptied(field: Texts, rows: Flags) -> Texts:
    return replace(field, stops=np.where(rows, field.starts, field.stops))


def _fields(lines: Texts, table: Table) -> tuple[list[Texts], Flags]:
    """Each column, and which lines have the table's shape."""
    chunk, columns = lines.data, table.columns
    data = np.frombuffer(chunk, np.uint8)

    def places_of(character: str) -> Indexes:
        is_there = character.encode() in chunk
        return np.flatnonzero(data == ord(character)) if is_there else np.empty(0, np.intp)

    def count_in_lines(places: Indexes) -> Indexes:
        return np.diff(np.searchsorted(places, lines.stops), prepend=0)

    quotes, delimiters = places_of('"'), places_of(table.delimiter)
    if len(quotes):
        delimiters = _outside_quotes(delimiters, quotes, lines)
    counts = count_in_lines(delimiters)
    are_rows = (counts == columns.width - 1) & _OPENING[data[lines.starts]]
    before, padded = counts.cumsum() - counts, np.append(delimiters, 0)
    cuts = [padded.take(before + k, mode="clip") for k in range(columns.width - 1)]
    ends = lines.stops - 1 - (data[lines.stops - 2] == ord("\r"))
    starts = [lines.starts, *(cut + 1 for cut in cuts)]
    fields = [Texts(chunk, *span) for span in zip(starts, [*cuts, ends], strict=True)]
    if len(quotes):  # they may only wrap whole fields
        wrapped = [_are_wrapped(field) for field in fields]
        are_rows &= count_in_lines(quotes) == 2 * np.sum(wrapped, axis=0)
        fields = [
            Texts(chunk, field.starts + quote, field.stops - quote)
            for field, quote in zip(fields, wrapped, strict=True)
        ]
    if not _is_utf8(chunk):  # then each line's encoding is judged by itself
        are_rows &= count_in_lines(np.flatnonzero(data > 127)) == 0
    if not table.is_strict:
        are_rows &= count_in_lines(places_of("@")) == 0
        for k in set(range(columns.width)) - {*columns.puzzle, *columns.solution}:
            are_rows &= fields[k].lengths <= LONGEST_REMARK
    return fields, are_rows


def _outside_quotes(places: Indexes, quotes: Indexes, lines: Texts) -> Indexes:
    """Those with an even number of quotes before them on their line."""
    marks = np.zeros(len(lines.data), np.uint8)
    marks[quotes] = 1
    are_open = np.diff(np.searchsorted(quotes, lines.stops), prepend=0) % 2 == 1
    marks[lines.stops[are_open] - 1] = 1  # a quote that is left open ends with its line
    are_outside: Flags = np.bitwise_xor.accumulate(marks)[places] == 0
    return places[are_outside]


def _are_wrapped(field: Texts) -> Flags:
    data = np.frombuffer(field.data, np.uint8)
    opens = data.take(field.starts, mode="clip") == ord('"')
    closes = data.take(field.stops - 1, mode="clip") == ord('"')
    wrapped: Flags = opens & closes & (field.lengths > 1)
    return wrapped


def _is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode("utf-8", "ignore").encode() == data
