"""Judging the kind of an input by its first lines."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions
from sudoku_cp.formats.limits import MAX_WORKBOOK_BYTES
from sudoku_cp.formats.setters import ISS_START
from sudoku_cp.formats.setters.toml import is_toml, read_toml
from sudoku_cp.formats.stream import ZIP, Stream, decode, plain
from sudoku_cp.formats.table import TableReader, find_table
from sudoku_cp.formats.text import TextReader, is_comment
from sudoku_cp.formats.values import JsonLinesReader, read_literals

LineReader: TypeAlias = TextReader | TableReader | JsonLinesReader

HEAD_LINES = 60
_CELL = r"""(?:-?[0-9]{1,2}(?:\.0*)?|["'][^"'\n]{0,2}["']|[._]|null|None|nil|NaN|nan|NA)"""
_LITERAL = re.compile(
    rf"""[\[({{][\s|]*+(?:(?:{_CELL}[\s,]++){{3}}{_CELL}|["'][^"'\n]{{4}}|["']?[A-Za-z]\w*["']?\s*:\s*["'\[{{0-9])|\"\"\""""
)


def reader_for(stream: Stream, name: str, options: ReadOptions) -> LineReader | Iterator[Entry]:
    """A reader to feed with lines; or, for a kind that is not made of lines, its entries."""
    if stream.head.startswith(ZIP):
        from sudoku_cp.formats.workbook import read_workbook

        return read_workbook(stream.whole(MAX_WORKBOOK_BYTES // 10), options)
    head = stream.head_lines(HEAD_LINES)
    texts = (plain(line.text).strip() for line in head)
    lines = [text for text in texts if text not in ("", ".") and not is_comment(text)]
    first = lines[0] if lines else ""
    if re.match(r"<[?!A-Za-z]", first):
        from sudoku_cp.formats.markup import read_xml

        return read_xml(stream.chunks(), options)
    if is_toml(name, lines):
        return iter([read_toml(decode(stream.whole()), options)])
    if ISS_START.match(first):
        from sudoku_cp.formats.setters.iss import is_one_iss_puzzle, read_iss_file

        if is_one_iss_puzzle(lines, options):
            return iter([read_iss_file(decode(stream.whole()), options)])
        return TextReader(options)
    if _is_json_lines(lines):
        return JsonLinesReader(options)
    if re.match(r"\{|\[\s*(?:$|[\[{\"'])", first):
        return read_literals(stream.chunks(), options)
    if table := find_table(head, options):
        return table
    if _is_literal(lines):
        return read_literals(stream.chunks(), options)
    if options.column:
        raise InputError(f"--column {options.column!r}: the input is no table with that column")
    return TextReader(options, head)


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
