"""A delimited table of puzzles to records. A bare list of 9x9 puzzles is a table of one column."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import partial

from sudoku_cp.errors import InputError
from sudoku_cp.formats.columns import Columns, find_columns
from sudoku_cp.formats.entry import Entry, ReadOptions, amended, attempt
from sudoku_cp.formats.fields import holds_puzzle
from sudoku_cp.formats.limits import MAX_RECORD_BYTES, TOO_LARGE
from sudoku_cp.formats.rows import is_border
from sudoku_cp.formats.stream import Line, decode
from sudoku_cp.formats.symbols import BARE_CLASSIC
from sudoku_cp.formats.text import TextReader, is_comment, solutions_follow

DELIMITERS = (",", "\t", ";", "|", " ", ":")
LONGEST_REMARK = 32
"""With no header, a longer field beside the puzzle sends its line to the text reader."""


class TableReader:
    """Takes lines one by one, like TextReader."""

    def __init__(
        self, columns: Columns, delimiter: str, preamble: Sequence[Line], options: ReadOptions
    ) -> None:
        self.columns, self.delimiter, self.options = columns, delimiter, options
        self.first_line = preamble[-1].number + 1 if preamble else 1
        self._preamble = preamble
        self._text = TextReader(options)
        """With no header nothing binds a line to the columns, so this takes those that differ."""
        self._open: list[Line] = []
        """The lines of a record whose quoted field has not ended."""
        self._open_bytes = self._last_line = self._last_row = 0
        self._warning = columns.warning

    @property
    def header(self) -> bytes:
        return b"".join(line.raw for line in self._preamble) + self._text.header

    @property
    def is_strict(self) -> bool:
        """Whether every line is a row, because a header or an option says so."""
        return self.columns.header is not None or bool(
            self.options.column or self.options.solution_column
        )

    @property
    def has_classic_rows(self) -> bool:
        """Whether 81 digits in the puzzle's column are, as they stand, a classic 9x9 puzzle."""
        options, columns = self.options, self.columns
        usual = options.size in (None, 9) and options.box in (None, "3x3") and not options.symbols
        return usual and len(columns.puzzle) == 1 and len(columns.solution) <= 1

    @property
    def is_at_rest(self) -> bool:
        """Whether the last line was a whole row, so that nothing is being held."""
        return self._last_row == self._last_line > 0

    def feed(self, line: Line) -> Iterator[Entry]:
        self._last_line = line.number
        if line.number < self.first_line:
            return
        text = line.text
        fields = split(text, self.delimiter)
        if not self.is_strict:
            if fields and self._fits(text, fields):
                yield from self._text.one_line(self._read(fields, line.number, line.raw))
            else:
                yield from self._text.feed(line)
        elif self._open and not self._is_whole_row(fields):
            yield from self._continue(line)
        else:
            yield from self.close()
            if fields is None and not is_comment(text):
                self._open, self._open_bytes = [line], len(line.raw)
            elif fields and not self._is_filler(text, fields):
                yield self._read(fields, line.number, line.raw)

    def close(self) -> Iterator[Entry]:
        if self._open:
            yield Entry(error="a quoted field never ends", line=self._open[0].number)
        self._open = []
        yield from self._text.close()

    def _continue(self, line: Line) -> Iterator[Entry]:
        self._open.append(line)
        self._open_bytes += len(line.raw) + 64
        if self._open_bytes > MAX_RECORD_BYTES:
            raise InputError(
                f"the record that starts on line {self._open[0].number} is {TOO_LARGE}"
            )
        if line.raw.count(b'"') % 2:
            raw = b"".join(part.raw for part in self._open)
            if (fields := split(decode(raw), self.delimiter)) is not None:
                number, self._open = self._open[0].number, []
                yield self._read(fields, number, raw)

    def _read(self, fields: Sequence[str], number: int, raw: bytes) -> Entry:
        entry = attempt(partial(self.columns.read, fields, self.options), number, raw)
        self._last_row = number
        warning, self._warning = self._warning, None
        return amended(entry, warnings=(*entry.warnings, warning)) if warning else entry

    def _is_whole_row(self, fields: Sequence[str] | None) -> bool:
        """A stray quote must not swallow the good rows that follow it."""
        if fields is None or len(fields) != self.columns.width:
            return False
        return len(field := fields[self.columns.puzzle.start]) > 64 and holds_puzzle(
            field, self.options
        )

    def _is_filler(self, text: str, fields: Sequence[str]) -> bool:
        if is_comment(text):
            return self.columns.puzzle.start == 0 or not self._is_whole_row(fields)
        repeats_header = bool(self._preamble) and text == self._preamble[-1].text
        return (
            repeats_header
            or not "".join(fields).strip()
            or (self.delimiter == "|" and "--" in text and is_border(text))
        )

    def _fits(self, text: str, fields: Sequence[str]) -> bool:
        columns = self.columns
        if len(fields) != columns.width or "@" in text or not re.match(r'[\w."]', text):
            return False
        remarks = [
            f for k, f in enumerate(fields) if k not in columns.puzzle and k not in columns.solution
        ]
        short = all(len(remark) <= LONGEST_REMARK for remark in remarks)
        return short and bool(BARE_CLASSIC.fullmatch(fields[columns.puzzle.start]))


def split(text: str, delimiter: str) -> list[str] | None:
    """The fields of a record, or None while a quoted one is still open."""
    if '"' not in text:
        return text.split(delimiter)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    try:
        records = list(
            csv.reader(
                [text.rstrip("\r\n") + "\n", ""],
                delimiter=delimiter,
                skipinitialspace=delimiter != " ",
            )
        )
    except csv.Error:
        return text.split(delimiter)
    return records[0] if len(records) == 2 else None


def find_table(head: Sequence[Line], options: ReadOptions) -> TableReader | None:
    """A reader for the table that these lines begin, if they begin one."""
    lines = [line for line in head if line.text.strip() and not is_comment(line.text)]
    found, refusal = [], None
    for delimiter in DELIMITERS:
        if delimiter != "," and not any(delimiter in line.text for line in lines):
            continue
        records = _records(lines, delimiter)
        try:
            columns = find_columns([fields for _, fields in records], options)
        except InputError as error:
            refusal = refusal or error
            continue
        if columns is None:
            continue
        if columns.header is None:
            reader = TableReader(columns, delimiter, [], options)
            fitting = sum(reader._fits(line.text, fields) for line, fields in records)
            if reader.is_strict or (
                2 * fitting > len(records) and not solutions_follow(head, options)
            ):
                found.append(reader)
        elif delimiter not in " :":
            last = records[columns.header][0].number
            rule = [
                line for line in head[last : last + 1] if "--" in line.text and is_border(line.text)
            ]
            found.append(TableReader(columns, delimiter, [*head[:last], *rule], options))
    if refusal and not any(reader.columns.width > 1 for reader in found):
        raise refusal
    return max(
        found, key=lambda r: (r.columns.width > 1, r.columns.header is not None), default=None
    )


def _records(lines: Sequence[Line], delimiter: str) -> list[tuple[Line, list[str]]]:
    records, start, text = [], None, ""
    for line in lines:
        start, text = start or line, text + line.text
        if (fields := split(text, delimiter)) is None:
            text += "\n"
            continue
        if "".join(fields).strip() and not ("--" in text and is_border(text)):
            records.append((start, fields))
        start, text = None, ""
    return records
