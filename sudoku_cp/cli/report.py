"""Writing a stream of results in the chosen format, and working out the exit code."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from sudoku_cp.cli.feed import Bar, Feed
from sudoku_cp.cli.options import Inputs, Writing
from sudoku_cp.cli.output import Output, say, warn_if_misnamed
from sudoku_cp.cli.rows import close_table
from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import TYPED_KINDS, Entry, place
from sudoku_cp.formats.frames import Column, Frame
from sudoku_cp.solving.result import Result
from sudoku_cp.views.columns import Columns, Same, csv_lines, json_lines
from sudoku_cp.views.records import csv_line, record_line
from sudoku_cp.views.rows import ARRAYS, form_named_by, table_writer
from sudoku_cp.views.tables import TableWriter
from sudoku_cp.views.terminal import Style

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block
    from sudoku_cp.solving.block_results import BlockResults

NO, USAGE, UNKNOWN, ERROR, INTERRUPTED = 1, 2, 3, 4, 130
EXIT_CODES = {"invalid": USAGE, "unsupported": USAGE, "unknown": UNKNOWN, "error": ERROR}

IN_ARRAYS = ("line", "puzzle", "status", "solution")
"""The usual fields that an .npz file has, before a command's own."""
EXAMPLES = {
    "line": 1, "solution_matches": True, "seconds": 0.5, "wrong_cells": ["r1c1"],
    "count": 1, "exact": True, "rating": 1.5,
}  # fmt: skip
"""Values that give fields their types in Parquet."""

View = Callable[[Any, Style], str]


class Views(NamedTuple):
    grid: View
    line: View
    fields: Sequence[str] = Result.FIELDS
    """The columns of the CSV."""
    line_has_reason: bool = False


def complain(result: Result) -> None:
    say(": ".join(filter(None, (place(result.file, result.line), result.reason or result.status))))


def _form(writing: Writing, keep_columns: bool) -> str | None:
    """As the options name it. A file must not hold text under the name of Parquet or NumPy."""
    form: str | None = writing.form
    named = form_named_by(writing.output)
    if named in TYPED_KINDS and form:
        raise InputError(f"--format {form} writes text, not {named}; leave it out")
    if named in TYPED_KINDS or (keep_columns and not form and named in ("csv", "jsonl")):
        form = named
    if keep_columns and form in ("grid", "line", "npy"):
        raise InputError(f"--keep-columns needs records, as in --format jsonl or csv; not {form}")
    return form or ("jsonl" if keep_columns else None)


def kept_columns(frame: Frame, fields: Sequence[str]) -> dict[str, Column]:
    """A table's other columns. One that has the name of a field becomes `input_NAME`."""
    others = frame.others()
    if frame.name == "name":  # then it is that field
        del others["name"]
    kept: dict[str, Column] = {}
    for name, column in others.items():
        key = name
        while key in fields or key in kept or (key != name and key in others):
            key = f"input_{key}"
        kept[key] = column
    return kept


class Report:
    """A command's feed, output and progress bar, and the tally of what it has seen."""

    def __init__(
        self,
        inputs: Inputs,
        writing: Writing,
        views: Views,
        *,
        blocks: Sequence[int] = (),
        also: Path | None = None,
        keep_columns: bool = False,
    ) -> None:
        form = _form(writing, keep_columns)
        self.feed = Feed(inputs, blocks=() if form == "grid" else blocks)
        self.output = Output(writing.output, [*inputs.sources, also], [self.feed])
        warn_if_misnamed(writing.output)
        self.form = form or ("grid" if self.feed.is_single() else "line")
        self.views = views
        self.statuses: Counter[str] = Counter()
        self._keeps_columns = keep_columns
        self._table: TableWriter | None = None
        self._bar = Bar(wanted=True)
        self._written = 0

    @property
    def is_records(self) -> bool:
        return self.form not in ("grid", "line")

    def __enter__(self) -> Self:
        if self.form in TYPED_KINDS or self._keeps_columns:
            examples = {k: v for k, v in EXAMPLES.items() if k in self.views.fields}
            self._table = table_writer(self.form, self.write, examples=examples)
        self.output.__enter__()
        if self._table:
            self._write_columns({name: [] for name in self.views.fields}, 0, None)
        elif self.form == "csv":
            self.output.write(csv_line(self.views.fields))
        return self

    def __exit__(self, *details: Any) -> None:
        self._bar.clear()
        self.output.may_replace = self.has_puzzles
        close_table(self._table, self.output, details)

    @property
    def has_puzzles(self) -> bool:
        """Whether any record could be read."""
        return self.statuses["invalid"] < self.statuses.total()

    def tally(self, status: str, count: int = 1) -> None:
        self.statuses[status] += count
        if self._bar.wanted:
            done = self.statuses.total()
            self._bar.show(done, self.feed.share(done))

    def write(self, text: str | bytes) -> None:
        if self.output.is_terminal:  # results show the progress, and a bar would get in their way
            self._bar.pause()
        self.output.write(text)

    def say(self, message: str) -> None:
        """One line on standard error, clear of the progress bar."""
        self._bar.pause()
        say(message)

    def add(
        self, result: Result, extra: Mapping[str, Any] | None = None, entry: Entry | None = None
    ) -> None:
        """Write a result. A fault that the format has no room for goes to standard error.

        `extra` holds a command's further fields, and `entry` has the columns to keep.
        """
        shown = self.form == "grid" or (self.form == "line" and self.views.line_has_reason)
        unreadable = result.status == "invalid" and self.form == "grid"
        if unreadable or (result.status in EXIT_CODES and not shown):
            complain(result)
        if self.is_records:
            self._write_record(result, extra, entry)
        elif self.form == "line":
            self.write(self.views.line(result, self.output.style))
        elif not unreadable:
            self.write(("\n" if self._written else "") + self.views.grid(result, self.output.style))
        self._written += 1
        self.tally(result.status)

    def add_block(self, results: "BlockResults", lines: View) -> None:
        """Write many results. `lines` is the line form of all of them."""
        from sudoku_cp.views.blocks import result_columns

        if self.is_records:
            self.write_records(result_columns(results), results.block)
        else:
            self.write(lines(results, self.output.style))
        for status, count in Counter(results.statuses()).items():
            self.tally(status, count)

    def write_records(self, columns: Columns, block: "Block") -> None:
        """Write a record for each row of a block. A field that has no column is null."""
        fields = {name: columns.get(name, Same(None)) for name in self.views.fields}
        self._write_columns(fields, len(block), block.frame)

    def _write_record(
        self, result: Result, extra: Mapping[str, Any] | None, entry: Entry | None
    ) -> None:
        record = result.record()
        if extra:
            record = {name: {**record, **extra}[name] for name in self.views.fields}
        if self.form in ARRAYS:
            from sudoku_cp.views.arrays import digit_fields

            record |= digit_fields(result)
        if self._table:
            columns = {name: [record[name]] for name in self.views.fields}
            self._write_columns(columns, 1, entry._frame if entry else None)
        else:
            self.write(record_line(record, self.form, self.views.fields))

    def _write_columns(self, columns: dict[str, Column], count: int, frame: Frame | None) -> None:
        if self.form == "npy":
            columns = {"solution": columns["solution"]}
        elif self.form == "npz":
            columns = {k: v for k, v in columns.items() if k in IN_ARRAYS or k not in Result.FIELDS}
        if self._keeps_columns and frame:
            columns |= kept_columns(frame, self.views.fields)
        if self._table:
            self._table.add(columns, count)
        else:
            self.write((json_lines if self.form == "jsonl" else csv_lines)(columns, count))

    def exit_code(self, *refusals: str) -> int:
        """The highest that applies. `refusals` are the verdicts that mean "no" to this command."""
        codes = dict.fromkeys(refusals, NO) | EXIT_CODES
        return max((codes.get(status, 0) for status in +self.statuses), default=0)

    def point_to_diagnose(self) -> None:
        if self.output.is_terminal and (self.statuses["multiple"] or self.statuses["unsolvable"]):
            say("To see why, and how to mend it, run `sudoku-cp diagnose` on the same input.")
