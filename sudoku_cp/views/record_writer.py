"""A command's records, singly or a block at a time, as JSON Lines, CSV, Parquet or NumPy."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import TYPED_KINDS, Entry
from sudoku_cp.formats.frames import Column, Frame
from sudoku_cp.solving.result import Result
from sudoku_cp.views.columns import Columns, Same, csv_lines, json_lines
from sudoku_cp.views.records import csv_line, record_line
from sudoku_cp.views.rows import ARRAYS, table_writer
from sudoku_cp.views.tables import TableWriter, Write

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block

NOT_IN_NPZ = frozenset(Result.FIELDS) - {"line", "puzzle", "status", "solution"}
EXAMPLES = {
    "line": 1, "solution_matches": True, "seconds": 0.5, "wrong_cells": ["r1c1"],
    "count": 1, "exact": True, "rating": 1.5,
}  # fmt: skip
"""Values that give fields their types in Parquet."""


class RecordWriter:
    """Within `with`, which ends the file whatever happens, so that the rows so far can be read.

    With `keeps_columns`, each record also has the other columns of its puzzle's table.
    """

    def __init__(
        self, form: str, fields: Sequence[str], write: Write, keeps_columns: bool = False
    ) -> None:
        if form == "npy" and fields != Result.FIELDS:
            raise InputError("an .npy file holds only solutions, not these records; try .npz")
        self._form, self._fields, self._write = form, fields, write
        self._keeps_columns = keeps_columns
        self._table: TableWriter | None = None
        """Needed unless each record is a line whose fields are known beforehand."""
        if form in TYPED_KINDS or keeps_columns:
            examples = {name: value for name, value in EXAMPLES.items() if name in fields}
            self._table = table_writer(form, write, examples=examples)

    def __enter__(self) -> Self:
        if self._table:
            self._add_columns({name: [] for name in self._fields}, 0, None)
        elif self._form == "csv":
            self._write(csv_line(self._fields))
        return self

    def __exit__(self, *_: object) -> None:
        if self._table:
            self._table.close()

    def add(
        self, result: Result, extra: Mapping[str, Any] | None = None, entry: Entry | None = None
    ) -> None:
        """`extra` holds the fields that the result lacks, and `entry` has the columns to keep."""
        record = result.record()
        if extra:
            record.update(extra)
            record = {name: record[name] for name in self._fields}
        if self._form in ARRAYS:
            from sudoku_cp.views.arrays import digit_fields

            record.update(digit_fields(result))
        if self._table:
            columns = {name: [record[name]] for name in self._fields}
            self._add_columns(columns, 1, entry._frame if entry else None)
        else:
            self._write(record_line(record, self._form, self._fields))

    def add_block(self, columns: Columns, block: "Block") -> None:
        """A record for each row. A field that has no column is null."""
        fields = {name: columns.get(name, Same(None)) for name in self._fields}
        self._add_columns(fields, len(block), block.frame)

    def _add_columns(self, columns: dict[str, Column], rows: int, frame: Frame | None) -> None:
        if self._form == "npy":
            columns = {"solution": columns["solution"]}
        elif self._form == "npz":
            columns = {name: column for name, column in columns.items() if name not in NOT_IN_NPZ}
        if self._keeps_columns and frame:
            columns |= _kept_columns(frame, self._fields)
        if self._table:
            self._table.add(columns, rows)
        elif self._form == "jsonl":
            self._write(json_lines(columns, rows))
        else:
            self._write(csv_lines(columns, rows))


def _kept_columns(frame: Frame, fields: Sequence[str]) -> dict[str, Column]:
    """A table's other columns. One that has the name of a field becomes `input_NAME`."""
    others = frame.others()
    if frame.name == "name":  # then it is that field
        del others["name"]
    taken = {*fields, *others}
    kept = {}
    for name, column in others.items():
        if name in fields:
            while name in taken:
                name = f"input_{name}"
            taken.add(name)
        kept[name] = column
    return kept
