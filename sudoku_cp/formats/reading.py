"""Inputs to entries: feed an input to the reader for its kind, and say where each record stood."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, TypeAlias, cast

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, Origin, PlacedError, ReadOptions, amended, attempt
from sudoku_cp.formats.limits import TOO_LARGE
from sudoku_cp.formats.sources import Source, as_file, open_source, require_source
from sudoku_cp.formats.stream import Line, Stream
from sudoku_cp.formats.symbols import BARE_CLASSIC, make_entry

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block
    from sudoku_cp.formats.kinds import LineReader

Item: TypeAlias = "Entry | Block"
Progress: TypeAlias = Callable[[int], None]
"""Is told how many more bytes of the input have been read."""

SMALLEST_BLOCK_CHUNK = 2**14
"""A smaller input is read faster than NumPy is imported."""


def read_entries(source: Source, options: ReadOptions) -> Iterator[Entry]:
    return cast("Iterator[Entry]", read_items(source, options))


def read_items(
    source: Source, options: ReadOptions, *, blocks: bool = False, progress: Progress | None = None
) -> Iterator[Item]:
    """The records of a file, of "-" for standard input, or of puzzle text. Never none.

    With `blocks`, runs of plain 9x9 rows come as blocks.
    """
    require_source(source)
    if isinstance(source, str) and BARE_CLASSIC.fullmatch(source) and not os.path.exists(source):
        return iter([read_one(source, options)])  # without importing the general readers
    return _items(source, options, blocks, progress)


def _items(
    source: Source, options: ReadOptions, blocks: bool, progress: Progress | None
) -> Iterator[Item]:
    name, opened = open_source(source)
    origin, empty = Origin(), True
    try:
        with opened as file:
            stream = Stream(file, progress)
            for item, header in _read(stream, name or "", options, blocks):
                origin = (
                    origin
                    if (header, stream.encoding) == origin
                    else Origin(header, stream.encoding)
                )
                empty = False
                if isinstance(item, Entry):
                    yield amended(item, file=name, _origin=origin)
                else:
                    yield item.placed(name, origin)
            if empty:
                raise InputError(
                    "no puzzle found" if stream.head.strip() else "empty input: no puzzle found"
                )
    except InputError as error:
        yield Entry(
            error=str(error), file=name, line=getattr(error, "line", None), _ends_input=True
        )
    except OSError as error:
        yield Entry(error=f"cannot be read: {error.strerror or error}", file=name, _ends_input=True)


def read_one(text: str, options: ReadOptions) -> Entry:
    """The only record in a text."""
    if BARE_CLASSIC.fullmatch(text):
        return attempt(lambda: make_entry(text, options), 1, f"{text}\n".encode())
    first, *others = islice(read_entries(as_file(text), options), 2)
    return (
        Entry(error="the text holds more than one puzzle") if others and not first.error else first
    )


def _read(
    stream: Stream, name: str, options: ReadOptions, blocks: bool
) -> Iterator[tuple[Item, bytes]]:
    """Each record, and the header that belongs above it."""
    from sudoku_cp.formats.kinds import reader_for

    reader = reader_for(stream, name, options)
    if isinstance(reader, Iterator):
        yield from ((entry, b"") for entry in reader)
        return
    mark = BOM_UTF8 if stream.head.startswith(BOM_UTF8) else b""
    for item in _feed(reader, stream, blocks):
        yield item, mark + reader.header.removeprefix(mark)


def _feed(reader: "LineReader", stream: Stream, blocks: bool) -> Iterator[Item]:
    number = 1
    try:
        for chunk in stream.whole_lines():
            if chunk is None:
                yield from reader.close()
                yield Entry(error=f"the line is {TOO_LARGE}", line=number)
                number += 1
                continue
            for part in _parts(chunk, number, reader, blocks):
                if isinstance(part, bytes):
                    lines = part.splitlines(keepends=True)
                    empty = len(lines) > 1 and not part.strip(b" \r\n")  # then one will do
                    for line in enumerate(lines[:1] if empty else lines, number):
                        yield from reader.feed(Line(*line))
                    number += len(lines)
                else:
                    yield part
                    number += len(part)
    except InputError as error:
        yield from reader.close()
        raise PlacedError(str(error), line=number) from None
    yield from reader.close()


def _parts(chunk: bytes, first: int, reader: object, blocks: bool) -> "Iterator[Block | bytes]":
    """The chunk as blocks, where they are wanted, and the lines between them."""
    from sudoku_cp.formats.table import TableReader

    if not (
        blocks
        and isinstance(reader, TableReader)
        and reader.has_classic_rows
        and len(chunk) >= SMALLEST_BLOCK_CHUNK
    ):
        yield chunk
        return
    from sudoku_cp.formats.blocks import split_chunk

    yield from split_chunk(chunk, first, reader)
