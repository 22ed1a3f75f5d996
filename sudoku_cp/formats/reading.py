"""The pipeline from an input to its entries. Only here does a field go through it again."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeAlias, cast

from sudoku_cp.errors import InputError
from sudoku_cp.formats.build import build
from sudoku_cp.formats.entry import Entry, Origin, ReadOptions, amended, attempt
from sudoku_cp.formats.frames import is_table
from sudoku_cp.formats.layouts.symbols import BARE_CLASSIC
from sudoku_cp.formats.records import Aside, Board, Fault, Field, Piece, Record, Setter
from sudoku_cp.formats.setters.signs import ISS_START
from sudoku_cp.formats.settle import Built, settle, with_asides
from sudoku_cp.formats.sources import Source, as_file, open_source, require_source
from sudoku_cp.formats.stated import with_solution
from sudoku_cp.formats.stream import HEAD_BYTES, Stream
from sudoku_cp.model.geometry import size_for

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block

Item: TypeAlias = "Entry | Block"
Progress: TypeAlias = Callable[[int], None]
"""Is told how many more bytes of the input have been read."""

_BARE_ISS = re.compile(r"\.[-\w.~=]+", re.ASCII)


class Reader(Iterator[Entry]):
    """An input's entries. Until the first is taken, they can be had with blocks instead."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        require_source(source)
        self._source, self._options = source, options
        self._items: Iterator[Item] | None = None

    def items(self, blocks: Sequence[int]) -> Iterator[Item]:
        if self._items is None:
            self._items = read_items(self._source, self._options, blocks=blocks)
        return self._items

    def __next__(self) -> Entry:
        item = next(self.items(()))
        if isinstance(item, Entry):
            return item
        self._items = chain(item.entries(), self.items(()))  # someone else asked for blocks
        return next(self)

    def close(self) -> None:
        items, self._items = self._items, iter(())
        if isinstance(items, Generator):
            items.close()


def read_entries(source: Source, options: ReadOptions) -> Iterator[Entry]:
    return cast("Iterator[Entry]", read_items(source, options))


def read_items(
    source: Source,
    options: ReadOptions,
    *,
    blocks: Sequence[int] = (),
    progress: Progress | None = None,
) -> Iterator[Item]:
    """The records of a file, of "-" for standard input, or of puzzle text. Never none.

    Runs of plain rows come as blocks, if `blocks` has their size.
    """
    if is_table(source):
        return _table_items(source, options, blocks)
    require_source(source)
    if isinstance(source, str) and BARE_CLASSIC.fullmatch(source) and not os.path.exists(source):
        return iter([read_one(source, options)])
    return _items(source, options, blocks, progress)


def read_one(text: str, options: ReadOptions) -> Entry:
    """The only record in a text."""
    if BARE_CLASSIC.fullmatch(text) and not options.kind:  # without importing the containers
        return _entry(Record(Board(text), 1, f"{text}\n".encode()), options)
    if _BARE_ISS.fullmatch(text) and ISS_START.match(text) and not (options.kind or options.column):
        return _entry(Record(Setter("iss", text), 1, f"{text}\n".encode()), options)
    first, *others = islice(read_entries(as_file(text), options), 2)
    is_one = first.error or not others
    return first if is_one else Entry(error="the text holds more than one puzzle")


def _items(
    source: Source, options: ReadOptions, blocks: Sequence[int], progress: Progress | None
) -> Iterator[Item]:
    name, opened = open_source(source)
    with opened as file:
        stream = Stream(file, progress)
        built = _built(_pieces(stream, name or "", options, bool(blocks)), name, options)
        is_empty = True
        for item in settle(built, options, stream.is_live):
            is_empty = False
            if isinstance(item, Entry):
                yield item if item.file == name else amended(item, file=name)
            else:
                yield from as_wanted(item, blocks)
    if is_empty:
        cause = "no puzzle found" if stream.head.strip() else "empty input: no puzzle found"
        yield Entry(error=cause, file=name, _ends_input=True)


def _table_items(table: object, options: ReadOptions, blocks: Sequence[int]) -> Iterator[Item]:
    """Of a table in memory. A fault in its columns is raised, since no row can then be read."""
    from sudoku_cp.formats.columns.foreign import columns_of
    from sudoku_cp.formats.containers.batches import batches_of, read_batches

    pieces = read_batches(batches_of(columns_of(table)), options)
    for item in settle(_built(pieces, None, options), options, is_live=False):
        yield from [item] if isinstance(item, Entry) else as_wanted(item, blocks)


def as_wanted(block: "Block", sizes: Sequence[int]) -> Iterable[Item]:
    """The block, if it is of one of these sizes and more than one puzzle; else its entries."""
    geometry = block.geometry
    is_wanted = geometry.size in sizes and geometry.has_default_boxes and len(block) > 1
    return [block] if is_wanted else block.entries()


def _pieces(
    stream: Stream, name: str, options: ReadOptions, wants_blocks: bool
) -> "Iterator[Origin | Piece]":
    """What kind of file it is; what its container yields; and last, whatever stopped that."""
    from sudoku_cp.formats.containers.opening import open_container
    from sudoku_cp.formats.sniff import sniff

    try:
        plan = sniff(stream, name, options)
        yield plan.origin(BOM_UTF8 if stream.head.startswith(BOM_UTF8) else b"", stream.encoding)
        for piece in open_container(stream, plan, options, wants_blocks):
            content = piece.content if isinstance(piece, Record) else None
            if stream.fault and isinstance(content, Fault) and content.ends_input:
                break  # the container's fault only follows from the stream's
            yield piece
        if stream.fault:
            raise InputError(stream.fault)
    except InputError as error:
        line = getattr(error, "line", None) or stream.line
        yield Record(Fault(stream.fault or str(error), ends_input=True), line)


def _built(
    pieces: "Iterator[Origin | Piece]", name: str | None, options: ReadOptions
) -> "Iterator[Built | Aside | Block]":
    origin, has_begun, expected = Origin(), False, None
    for piece in pieces:
        if isinstance(piece, Origin):
            origin = piece
        elif isinstance(piece, Aside):
            if not has_begun and len(origin.header) < HEAD_BYTES:
                header = origin.header + piece.header.removeprefix(BOM_UTF8)
                origin = origin._replace(header=header)
            if piece.warning or piece.unread_rule:
                yield piece
        elif isinstance(piece, Record):
            has_begun, board = True, piece.content
            if isinstance(board, Board) and not size_for(len(board.cells)):
                piece = piece._replace(content=board._replace(expected=expected))
            entry = _entry(piece, options, file=name, _origin=origin, _row=piece.row)
            expected = len(entry.puzzle.givens) if entry.puzzle else expected
            yield Built(entry, piece.waits, piece.waits and not getattr(board, "annotations", ""))
        else:
            expected = len(piece.geometry.cells)
            yield replace(piece, file=name, origin=origin)


def _entry(record: Record, options: ReadOptions, **place: object) -> Entry:
    entry = attempt(partial(_read, record, options), record.line, record.text)
    warnings, name = record.warnings + entry.warnings, entry.puzzle and (record.name or entry.name)
    entry = amended(entry, name=name, warnings=warnings, **place)
    if record.unread_rules:
        return with_asides(entry, (Aside(unread_rule=r) for r in record.unread_rules), options)
    return entry


def _read(record: Record, options: ReadOptions) -> Entry:
    match record.content:
        case Board() as board:
            return build(board, record.stated, options)
        case Fault(message, ends_input):
            return Entry(error=message, _ends_input=ends_input)
        case Setter(kind, data):
            from sudoku_cp.formats.setters.dispatch import READERS

            return with_solution(READERS[kind](data, options), record.stated)
        case Field(text):
            entry = read_one(text, replace(options, column=None, solution_column=None, kind=None))
            return with_solution(amended(entry, _ends_input=False), record.stated)
