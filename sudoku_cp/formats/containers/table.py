"""A delimited table of puzzles to records. A bare list of 9x9 puzzles is a table of one column."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sudoku_cp.errors import InputError
from sudoku_cp.formats.containers.columns import Columns, Fields, find_columns
from sudoku_cp.formats.containers.roles import GRIDS, text_holds
from sudoku_cp.formats.containers.text import Lines, is_comment, read_text
from sudoku_cp.formats.entry import PlacedError, ReadOptions
from sudoku_cp.formats.layouts.symbols import BARE_CLASSIC
from sudoku_cp.formats.limits import MAX_RECORD_BYTES, TOO_LARGE
from sudoku_cp.formats.records import Aside, Fault, Line, Piece, Record, left_out
from sudoku_cp.formats.stream import lines_of
from sudoku_cp.model.geometry import MAX_SIZE

DELIMITERS = ",\t;| :"
LONGEST_REMARK = 32  # with no header, a longer field sends its line to the text container
LINE_OVERHEAD = 64  # the bytes that a held line takes beside its text
_RULER = re.compile(r"[-+=|:\s]*--[-+=|:\s]*")  # as under the header of a Markdown table


class Table(NamedTuple):
    delimiter: str
    columns: Columns
    is_strict: bool  # whether every line is a row, because a header or an option says so
    header: Line = Line(0, "")

    def fits(self, text: str, fields: Fields) -> bool:
        """With no header nothing binds a line to the columns, so it must plainly be like them."""
        columns = self.columns
        if len(fields) != columns.width or "@" in text or not re.match(r'[\w."]', text):
            return False
        grids = (*columns.puzzle, *columns.solution)
        are_short = all(len(f) <= LONGEST_REMARK for k, f in enumerate(fields) if k not in grids)
        return are_short and bool(BARE_CLASSIC.fullmatch(fields[columns.puzzle.start]))


def find_table(lines: Sequence[Line], options: ReadOptions) -> Table | None:
    """The table that these lines begin, if they begin one."""
    found, refusals = [], []
    for delimiter in DELIMITERS:
        if delimiter != "," and not any(delimiter in line.text for line in lines):
            continue
        rows = [
            (line, fields)
            for line, fields in _rows(lines, delimiter, lambda _: False)
            if fields and isinstance(line, Line)
        ]
        try:
            columns = find_columns([fields for _, fields in rows], options)
        except InputError as error:  # an option names a column that this delimiter does not give
            refusals.append(error)
            continue
        if columns and columns.header is None:
            is_strict = bool(options.column or options.solution_column or options.kind)
            table = Table(delimiter, columns, is_strict)
            if is_strict or 2 * sum(table.fits(line.text, row) for line, row in rows) > len(rows):
                found.append(table)
        elif columns and columns.header is not None and delimiter not in " :":
            found.append(Table(delimiter, columns, True, rows[columns.header][0]))
    if refusals and not any(table.columns.width > 1 for table in found):
        raise refusals[0]
    return max(
        found, key=lambda table: (table.columns.width > 1, table.header.number > 0), default=None
    )


def read_table(lines: Lines, table: Table, options: ReadOptions) -> Iterator[Piece]:
    if table.is_strict:
        return _read_strictly(lines, table, options)
    return read_text((_row_if_alike(line, table) for line in lines), options)


def _row_if_alike(line: "Line | Piece", table: Table) -> "Line | Piece":
    if isinstance(line, Line):
        fields = split(line.text, table.delimiter)
        if fields and table.fits(line.text, fields):
            return table.columns.record(fields, line.number, line.raw)
    return line


def _read_strictly(lines: Lines, table: Table, options: ReadOptions) -> Iterator[Piece]:
    columns, header = table.columns, table.header

    def is_whole(fields: Fields) -> bool:
        field = fields[columns.puzzle.start] if len(fields) == columns.width else ""
        return len(field) > MAX_SIZE and text_holds(field, options) in GRIDS

    def is_ruler(line: Line, fields: Fields) -> bool:
        return line.number == header.number + 1 and not fields and "--" in line.text

    yield from columns.asides(header.number)
    for line, fields in _rows(lines, table.delimiter, is_whole):
        if not isinstance(line, Line):
            yield line
        elif fields is None:
            yield Record(Fault("a quoted field never ends"), line.number)
        elif line.number < header.number and fields and not is_comment(line.text):
            yield left_out(line.number, line.text, line.raw)
        elif line.number <= header.number or is_ruler(line, fields):
            yield Aside(header=line.raw)
        elif is_comment(line.text) and (columns.puzzle.start == 0 or not is_whole(fields)):
            continue
        elif fields and line.text.lstrip() != header.text.lstrip():  # as where files were joined
            yield columns.record(fields, line.number, line.raw)


def _rows(
    lines: Lines, delimiter: str, is_whole: Callable[[Fields], bool]
) -> "Iterator[tuple[Line | Piece, Fields | None]]":
    """Each row, its lines joined, and its fields: none if it is empty, None if a quote never ends.

    A stray quote does not swallow the whole rows that follow it.
    """
    held: list[Line] = []
    size = 0

    def unpacked() -> "Iterator[Line | Piece]":
        """A block is none if it lies in a quoted field."""
        for item in lines:
            if held and not isinstance(item, Line | Record | Aside):
                yield from lines_of(item)
            else:
                yield item

    def goes_on(line: Line, fields: Fields | None) -> bool:
        """Whether the line belongs to the open field: it is no row, or it closes the quote."""
        return not (fields and is_whole(fields)) or _closes_quote(line.text, delimiter)

    for line in unpacked():
        fields = split(line.text, delimiter) if isinstance(line, Line) else ()
        if held and isinstance(line, Line) and goes_on(line, fields):
            held.append(line)
            size += len(line.raw) + LINE_OVERHEAD
            if size > MAX_RECORD_BYTES:
                raise PlacedError(f"the record is {TOO_LARGE}", line=held[0].number)
            if row := _joined_row(held, delimiter):
                yield row
                held = []
            continue
        if held:
            yield held[0], None
            held = []
        if not isinstance(line, Line):
            yield line, ()
        elif fields is None and not is_comment(line.text):
            held, size = [line], 0
        else:
            yield line, () if _is_empty(line.text, fields or ()) else fields
    if held:
        yield held[0], None


def _closes_quote(text: str, delimiter: str) -> bool:
    return text.count('"') % 2 == 1 and f'"{delimiter}' in text


def _joined_row(lines: Sequence[Line], delimiter: str) -> tuple[Line, Fields] | None:
    """The lines as one row, if the last ends the quoted field that the first began."""
    if lines[-1].text.count('"') % 2 == 0:
        return None
    text = "\n".join(line.text for line in lines)
    fields = split(text, delimiter)
    if fields is None:
        return None
    return Line(lines[0].number, text, b"".join(line.raw for line in lines)), fields


def _is_empty(text: str, fields: Fields) -> bool:
    is_ruler = "|" in text and bool(_RULER.fullmatch(text))
    return is_ruler or not "".join(fields).strip()


def split(text: str, delimiter: str) -> Fields | None:
    """The fields of a row, or None while a quoted one is still open."""
    if '"' not in text:
        return text.split(delimiter)
    reader = csv.reader([f"{text}\n", ""], delimiter=delimiter, skipinitialspace=delimiter != " ")
    limit = csv.field_size_limit()  # the whole process's, so it is raised only while it is needed
    try:
        if len(text) > limit:
            csv.field_size_limit(len(text))
        rows = list(reader)
    except csv.Error:
        return text.split(delimiter)
    finally:
        csv.field_size_limit(limit)
    return rows[0] if len(rows) == 2 else None
