"""Entries and blocks, with their other columns, as a file of any container."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sudoku_cp.errors import UnsupportedError, import_extra
from sudoku_cp.formats.entry import TYPED_KINDS, Entry, Origin
from sudoku_cp.formats.frames import Column, Frame
from sudoku_cp.views.columns import fill, listed
from sudoku_cp.views.records import puzzle_record
from sudoku_cp.views.tables import Delimited, JsonArray, JsonLines, TableWriter, Write

if TYPE_CHECKING:
    from sudoku_cp.formats.reading import Item

ARRAYS = ("npy", "npz")
SUFFIXES = {".txt": "line", ".ndjson": "jsonl", ".pq": "parquet"} | {
    f".{form}": form for form in ("csv", "tsv", "json", "jsonl", *TYPED_KINDS)
}


def form_named_by(path: Path | None) -> str | None:
    return SUFFIXES.get(path.suffix.lower()) if path else None


def table_writer(
    form: str, write: Write, delimiter: str = ",", examples: Mapping[str, Any] | None = None
) -> TableWriter:
    if form == "parquet":
        import_extra("pyarrow", "parquet")
        from sudoku_cp.views.parquet import Parquet

        return Parquet(write, examples)
    if form in ARRAYS:
        from sudoku_cp.views.arrays import Npy, Npz

        return (Npy if form == "npy" else Npz)(write)
    if form in ("csv", "tsv"):
        return Delimited(write, "\t" if form == "tsv" else delimiter)
    return (JsonArray if form == "json" else JsonLines)(write)


def origin_of(item: "Item") -> Origin:
    return item._origin if isinstance(item, Entry) else item.origin


class Converter:
    """Writes rows in one of the forms of SUFFIXES. `warn` is told of columns that it drops."""

    def __init__(
        self, form: str, write: Write, warn: Callable[[str], object], delimiter: str = ","
    ) -> None:
        self._form, self._write, self._warn = form, write, warn
        self._table = None if form == "line" else table_writer(form, write, delimiter)
        self._has_begun = self._has_warned = False

    def add(self, item: "Item") -> None:
        count = 1 if isinstance(item, Entry) else len(item)
        if self._table:
            self._table.add(self._columns(item), count)
        elif count:
            self._write(self._lines(item, _frame_of(item), origin_of(item), count))
        self._has_begun = True

    def skip(self, entry: Entry) -> None:
        """Take note of a row that is left out, so that a file with no rows has its columns."""
        if self._table and not self._has_begun and entry.puzzle and entry.puzzle.is_plain:
            self._table.add({name: column[:0] for name, column in self._columns(entry).items()}, 0)
            self._has_begun = True

    def close(self) -> None:
        if self._table:
            self._table.close()

    def _columns(self, item: "Item") -> Mapping[str, Column]:
        frame = _frame_of(item)
        return self._arrays(item, frame, origin_of(item)) if self._form in ARRAYS else frame.columns

    def _lines(self, item: "Item", frame: Frame, origin: Origin, count: int) -> str:
        """A table with no header keeps all its fields. Of any other, a line has the grids."""
        if origin.kind == "text" and (not isinstance(item, Entry) or item._row):
            fields = [listed(column, count) for column in frame.columns.values()]
        elif isinstance(item, Entry):
            from sudoku_cp.formats.writing import write_line

            self._warn_of(frame.others() if item._row else ())
            line = write_line(item.require())
            return f"{line} {item.solution}\n" if item.solution else f"{line}\n"
        else:
            from sudoku_cp.views.blocks import puzzle_columns

            self._warn_of(frame.others())
            columns = puzzle_columns(item)
            fields = [listed(columns[name], count) for name in ("puzzle", "solution")]
        delimiter = origin.delimiter if origin.kind == "text" else " "
        later = [["" if f is None else f"{delimiter}{f}" for f in field] for field in fields[1:]]
        return fill([fields[0], *later, "\n"], count)

    def _arrays(self, item: "Item", frame: Frame, origin: Origin) -> dict[str, Column]:
        """Arrays stay as they were. From any other container, a grid is a row of digits."""
        from sudoku_cp.views.arrays import structured

        columns = dict(frame.columns)
        if origin.kind not in ARRAYS:
            columns = _digit_columns(item, frame) | frame.others()
        if self._form == "npz" or len(columns) == 1:
            return columns
        if origin.kind == "npy":
            return {"rows": structured(columns)}
        puzzle = frame.puzzle[0] if origin.kind in ARRAYS else next(iter(columns))
        self._warn_of(name for name in columns if name != puzzle)
        return {puzzle: columns[puzzle]}

    def _warn_of(self, names: Iterable[str]) -> None:
        if not self._has_warned and (listing := ", ".join(names)):
            self._has_warned = True
            self._warn(f"the {self._form} form has no place for the columns {listing:.200}")


def _frame_of(item: "Item") -> Frame:
    """Its row of a table; or else, as far as they are filled, the fields of our own record."""
    if not isinstance(item, Entry):
        return item.frame
    frame = item._frame
    if frame and frame.puzzle:
        return frame
    record = puzzle_record(item)
    filled = {k: [v] for k, v in record.items() if v is not None or record["definition"]}
    solution = ("solution",) if "solution" in filled else ()
    return Frame({**(frame.columns if frame else {}), **filled}, ("puzzle",), solution)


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
        stated = np.array([item.solution.flat], np.uint8) if item.solution else givens * 0
    return {puzzle: givens} | ({solution: stated} if frame.solution else {})
