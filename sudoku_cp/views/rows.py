"""Entries and blocks, with their other columns, as a file of any container."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sudoku_cp.errors import UnsupportedError, import_extra
from sudoku_cp.formats.entry import Entry, Metadata, Origin
from sudoku_cp.formats.frames import Column, Frame
from sudoku_cp.views.columns import fill, listed
from sudoku_cp.views.records import puzzle_record
from sudoku_cp.views.tables import Delimited, JsonArray, JsonLines, TableWriter, Write

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block
    from sudoku_cp.formats.reading import Item

ARRAYS = ("npy", "npz")
SUFFIXES = {
    ".txt": "line", ".csv": "csv", ".tsv": "tsv", ".json": "json", ".jsonl": "jsonl",
    ".ndjson": "jsonl", ".parquet": "parquet", ".pq": "parquet", ".npy": "npy", ".npz": "npz",
}  # fmt: skip


def form_named_by(path: Path | None) -> str | None:
    return SUFFIXES.get(path.suffix.lower()) if path else None


def table_writer(
    form: str,
    write: Write,
    delimiter: str = ",",
    examples: Mapping[str, Any] | None = None,
    metadata: Metadata = (),
) -> TableWriter:
    """`examples` and `metadata` are for Parquet."""
    if form == "parquet":
        import_extra("pyarrow", "parquet")
        from sudoku_cp.views.parquet import Parquet

        return Parquet(write, examples or {}, metadata)
    if form in ARRAYS:
        from sudoku_cp.views.arrays import Npy, Npz

        return Npy(write) if form == "npy" else Npz(write)
    if form in ("csv", "tsv"):
        return Delimited(write, "\t" if form == "tsv" else delimiter)
    return JsonArray(write) if form == "json" else JsonLines(write)


def origin_of(item: "Item") -> Origin:
    return item._origin if isinstance(item, Entry) else item.origin


class Converter:
    """Writes rows in one of the forms of SUFFIXES. `warn` is told of columns that it drops."""

    def __init__(
        self,
        form: str,
        write: Write,
        warn: Callable[[str], object],
        delimiter: str = ",",
        metadata: Metadata = (),
    ) -> None:
        self._form, self._write, self._warn = form, write, warn
        self._table: TableWriter | None = None
        if form != "line":
            self._table = table_writer(form, write, delimiter, metadata=metadata)
        self._has_begun = self._has_warned = False

    def add(self, item: "Item") -> None:
        count = 1 if isinstance(item, Entry) else len(item)
        if self._table:
            self._table.add(self._columns(item), count)
        elif isinstance(item, Entry):
            self._write(self._line(item))
        elif count:
            self._write(self._lines(item))
        self._has_begun = True

    def skip(self, entry: Entry) -> None:
        """Take note of a row that is left out, so that a file with no rows has its columns."""
        is_plain = entry.puzzle and entry.puzzle.is_plain
        if self._table and is_plain and not self._has_begun:
            no_rows = {name: column[:0] for name, column in self._columns(entry).items()}
            self._table.add(no_rows, 0)
            self._has_begun = True

    def close(self) -> None:
        if self._table:
            self._table.close()

    def _line(self, entry: Entry) -> str:
        """A table with no header keeps all its fields. Of any other, a line has the grids."""
        from sudoku_cp.formats.writing import write_line

        frame, origin = _frame_of(entry), origin_of(entry)
        if entry._row and origin.kind == "text":
            return _joined(frame.columns.values(), origin.delimiter, 1)
        if entry._row:
            self._warn_of(frame.others())
        line = write_line(entry.require())
        return f"{line} {entry.solution}\n" if entry.solution else f"{line}\n"

    def _lines(self, block: "Block") -> str:
        """As `_line`, for each row."""
        from sudoku_cp.views.blocks import puzzle_columns

        if block.origin.kind == "text":
            return _joined(block.frame.columns.values(), block.origin.delimiter, len(block))
        self._warn_of(block.frame.others())
        columns = puzzle_columns(block)
        return _joined([columns["puzzle"], columns["solution"]], " ", len(block))

    def _columns(self, item: "Item") -> Mapping[str, Column]:
        return self._arrays(item) if self._form in ARRAYS else _frame_of(item).columns

    def _arrays(self, item: "Item") -> Mapping[str, Column]:
        """Arrays stay as they were. From any other container, a grid is a row of digits."""
        from sudoku_cp.views.arrays import structured

        frame, kind = _frame_of(item), origin_of(item).kind
        if kind in ARRAYS:
            columns, puzzle = dict(frame.columns), frame.puzzle[0]
        else:
            columns = _digit_columns(item, frame) | frame.others()
            puzzle = next(iter(columns))
        if self._form == "npz" or len(columns) == 1:
            return columns
        if kind == "npy":  # only a structured array has several columns
            return {"rows": structured(columns)}
        self._warn_of(name for name in columns if name != puzzle)
        return {puzzle: columns[puzzle]}

    def _warn_of(self, names: Iterable[str]) -> None:
        if not self._has_warned and (listing := ", ".join(names)):
            self._has_warned = True
            self._warn(f"the {self._form} form has no place for the columns {listing:.200}")


def _joined(columns: Iterable[Column], delimiter: str, count: int) -> str:
    """A line for each row, with its fields that are not null."""
    first, *others = (listed(column, count) for column in columns)
    parts = [first]
    for fields in others:
        parts.append(["" if field is None else f"{delimiter}{field}" for field in fields])
    return fill([*parts, "\n"], count)


def _frame_of(item: "Item") -> Frame:
    """Its row of a table; or else, as far as they are filled, the fields of our own record."""
    if not isinstance(item, Entry):
        return item.frame
    frame = item._frame
    if frame and frame.puzzle:
        return frame
    record = puzzle_record(item)
    columns = dict(frame.columns) if frame else {}
    is_filled = {name: value is not None or record["definition"] for name, value in record.items()}
    columns |= {name: [value] for name, value in record.items() if is_filled[name]}
    return Frame(columns, ("puzzle",), ("solution",) if is_filled["solution"] else ())


def _digit_columns(item: "Item", frame: Frame) -> dict[str, Column]:
    import numpy as np

    puzzle = frame.puzzle[0] if len(frame.puzzle) == 1 else "puzzle"
    solution = frame.solution[0] if len(frame.solution) == 1 else "solution"
    if not isinstance(item, Entry):
        givens, stated = item.givens, item.stated
    elif not item.require().is_plain:
        raise UnsupportedError(f"{item.place}: an array holds only givens; try parquet or jsonl")
    else:
        givens = np.array([item.require().givens], np.uint8)
        stated = np.zeros_like(givens)
        if item.solution:
            stated[0] = item.solution.flat
    return {puzzle: givens, solution: stated} if frame.solution else {puzzle: givens}
