"""Inputs to entries: open the input, judge its kind by its head, and hand it to a reader."""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from typing import IO, TYPE_CHECKING, Any, BinaryIO, TypeAlias, cast

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, Origin, PlacedError, ReadOptions, amended, attempt
from sudoku_cp.formats.limits import MAX_WORKBOOK_BYTES, TOO_LARGE
from sudoku_cp.formats.stream import ZIP, Line, Stream, decode, plain
from sudoku_cp.formats.symbols import make_entry
from sudoku_cp.formats.table import TableReader, find_table
from sudoku_cp.formats.text import TextReader, is_comment
from sudoku_cp.formats.toml import is_toml, read_toml
from sudoku_cp.formats.values import JsonLinesReader, read_literals
from sudoku_cp.formats.variants import ISS_START

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block

Source: TypeAlias = str | os.PathLike[str] | IO[Any]
Item: TypeAlias = "Entry | Block"
Progress: TypeAlias = Callable[[int], None]
"""Is told how many more bytes of the input have been read."""

HEAD_LINES = 60
SMALLEST_BLOCK_CHUNK = 2**14
"""A smaller input is read faster than NumPy is imported."""

_CELL = r"""(?:-?[0-9]{1,2}(?:\.0*)?|["'][^"'\n]{0,2}["']|[._]|null|None|nil|NaN|nan|NA)"""
_LITERAL = re.compile(
    rf"""[\[({{][\s|]*+(?:(?:{_CELL}[\s,]++){{3}}{_CELL}|["'][^"'\n]{{4}}|["']?[A-Za-z]\w*["']?\s*:\s*["'\[{{0-9])|\"\"\""""
)


def read_entries(source: Source, options: ReadOptions) -> Iterator[Entry]:
    return cast("Iterator[Entry]", read_items(source, options))


def read_items(
    source: Source, options: ReadOptions, *, blocks: bool = False, progress: Progress | None = None
) -> Iterator[Item]:
    """The records of a file, of "-" for standard input, or of puzzle text. Never none.

    With `blocks`, runs of plain 9x9 rows come as blocks.
    """
    if isinstance(source, os.PathLike) or (
        isinstance(source, str) and source != "-" and not is_puzzle_text(source)
    ):
        _require_file(os.fspath(source))
    return _items(source, options, blocks, progress)


def _require_file(name: str) -> None:
    if not os.path.exists(name):
        raise InputError(f"{name:.200}: no such file")
    if os.path.isdir(name):
        raise InputError(f"{name}: is a folder, not a file of puzzles")


def _items(
    source: Source, options: ReadOptions, blocks: bool, progress: Progress | None
) -> Iterator[Item]:
    name, opened = _open(source)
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
    if len(text) == 81 and re.fullmatch(r"[0-9.]+", text):
        return attempt(lambda: make_entry(text, options), 1)
    first, *others = islice(read_entries(io.BytesIO(_encoded(text)), options), 2)
    return (
        Entry(error="the text holds more than one puzzle") if others and not first.error else first
    )


def is_puzzle_text(source: str) -> bool:
    """Whether an argument that names no file is meant as a puzzle, and is no mistyped name."""
    text = plain(source).strip()
    if (
        "\n" in source
        or "://" in text
        or text.startswith(("[", "{", "N4Ig", ".~"))
        or ISS_START.match(text)
    ):
        return True
    if re.search(r"[0-9A-Za-z]\.[A-Za-z]{2}[A-Za-z0-9]*$", text) and len(text) < 100:
        return False
    common = len(re.findall(r"[-0-9._*xX,\s]", text))
    return (len(text) > 6 and common > 0.66 * len(text)) or (len(text) > 80 and "/" not in text)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _open(source: Source) -> tuple[str | None, AbstractContextManager[BinaryIO]]:
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "read"):
            raise InputError(f"expected a path, text or an open file, not {type(source).__name__}")
        name = getattr(source, "name", None)
        return name if isinstance(name, str) else None, nullcontext(cast("BinaryIO", source))
    if source == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed")
        # Unbuffered: a thread that waits on the buffer would hold its lock as Python exits.
        binary = getattr(sys.stdin, "buffer", sys.stdin)
        return "-", nullcontext(cast("BinaryIO", getattr(binary, "raw", binary)))
    if isinstance(source, str) and not os.path.exists(source) and is_puzzle_text(source):
        return None, io.BytesIO(_encoded(source))
    name = os.fspath(source)
    try:
        return name, open(name, "rb")
    except (OSError, ValueError) as error:
        raise InputError(
            f"{name:.200}: cannot be opened: {getattr(error, 'strerror', error)}"
        ) from None


def _read(
    stream: Stream, name: str, options: ReadOptions, blocks: bool
) -> Iterator[tuple[Item, bytes]]:
    """Each record, and the header that belongs above it."""
    head = stream.head_lines(HEAD_LINES)
    texts = (plain(line.text).strip() for line in head)
    lines = [text for text in texts if text not in ("", ".") and not is_comment(text)]
    reader: TextReader | TableReader | JsonLinesReader | None = None
    whole: Iterator[Entry] = iter(())
    if stream.head.startswith(ZIP):
        from sudoku_cp.formats.workbook import read_workbook

        whole = read_workbook(stream.whole(MAX_WORKBOOK_BYTES // 10), options)
    elif lines and re.match(r"<[?!A-Za-z]", lines[0]):
        from sudoku_cp.formats.markup import read_xml

        whole = read_xml(stream.chunks(), options)
    elif is_toml(name, lines):
        whole = iter([read_toml(decode(stream.whole()), options)])
    elif lines and ISS_START.match(lines[0]):
        from sudoku_cp.formats.variants.iss import is_one_iss_puzzle, read_iss_file

        if is_one_iss_puzzle(lines, options):
            whole = iter([read_iss_file(decode(stream.whole()), options)])
        else:
            reader = TextReader(options)
    elif _is_json_lines(lines):
        reader = JsonLinesReader(options)
    elif lines and re.match(r"\{|\[\s*(?:$|[\[{\"'])", lines[0]):
        whole = read_literals(stream.chunks(), options)
    elif (reader := find_table(head, options)) is None:
        if _is_literal(lines):
            whole = read_literals(stream.chunks(), options)
        elif options.column:
            raise InputError(
                f"--column {options.column!r}: the input is not a table with that column"
            )
        else:
            reader = TextReader(options, head)
    yield from ((entry, b"") for entry in whole)
    if reader is not None:
        mark = stream.head[:3] if stream.head.startswith(b"\xef\xbb\xbf") else b""
        for item in _feed(reader, stream, blocks):
            yield item, mark + reader.header.removeprefix(mark)


def _feed(
    reader: TextReader | TableReader | JsonLinesReader, stream: Stream, blocks: bool
) -> Iterator[Item]:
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
                    empty = len(lines) > HEAD_LINES and not part.strip(b" \r\n")  # then one will do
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


def _is_json_lines(lines: Sequence[str]) -> bool:
    def is_record(line: str) -> bool:
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            return False
        return isinstance(value, dict) or (
            isinstance(value, list) and (len(value) > 64 or any(isinstance(v, list) for v in value))
        )

    records = [line[0] in "[{" and is_record(line) for line in lines[:10]]
    return (
        bool(lines)
        and lines[0] != "["
        and sum(records) >= max(1, len(records) / 2)
        and (records[0] or sum(records) > 1)
    )


def _is_literal(lines: Sequence[str]) -> bool:
    """Whether the lines hold an array, and no puzzle line or grid to which it is only a remark."""
    remarks = any(re.match(r"[0-9.]{9}", line) for line in lines)
    return not remarks and bool(
        _LITERAL.search("\n".join(re.sub(r"(?:#|//).*", "", line) for line in lines))
    )
