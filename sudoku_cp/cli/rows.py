"""Writing the rows of a set into a new file: as they stood, or in another container."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sudoku_cp.cli.output import Output, Reading, say
from sudoku_cp.cli.passed import Copier, verbatim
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
TEXT_FORMS = {"csv": "csv", "xlsx": "csv", "parquet": "csv", "npz": "csv"} | dict.fromkeys(
    ("json", "jsonl", "xml"), "jsonl"
)
"""The text that keeps the most of each kind of input. That of any other is `line`."""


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


class RowWriter:
    """Writes entries and blocks, with their other columns, in the container that `form` names.

    With no form, the path's suffix names it; failing that, it is the first row's own. With
    `verbatim`, rows of text are copied as they stood, unless the suffix is of Parquet or NumPy.
    """

    def __init__(
        self,
        path: Path | None,
        protected: Iterable[str | Path | None] = (),
        feeds: Iterable[Reading] = (),
        *,
        form: str | None = None,
        verbatim: bool = False,
    ) -> None:
        self.output = Output(path, protected, feeds)
        self._form, self._is_verbatim = form or form_named_by(path), verbatim
        self._writer: TableWriter | Copier | None = None
        self._has_begun = self._has_warned = False
        if self._form == "parquet":
            import_extra("pyarrow", "parquet")

    def __enter__(self) -> Self:
        self.output.__enter__()
        return self

    def __exit__(self, *details: Any) -> None:
        close_table(
            self._writer if isinstance(self._writer, TableWriter) else None, self.output, details
        )

    def add(self, item: "Item") -> None:
        self._write(item, 1 if isinstance(item, Entry) else len(item))

    def skip(self, entry: Entry) -> None:
        """Take note of a row that is left out, so that a file with no rows has its columns."""
        if not self._has_begun or isinstance(self._writer, Copier):
            self._write(entry, 0)

    def _write(self, item: "Item", count: int) -> None:
        origin = item._origin if isinstance(item, Entry) else item.origin
        writer = self._writer or self._open(origin)
        if isinstance(writer, Copier):
            writer.copy(verbatim(item) if count else b"", origin)
            return
        if isinstance(item, Entry) and item.puzzle is None:
            return
        frame, self._has_begun = _frame_of(item), True
        if writer is None:
            self.output.write(self._lines(item, frame, origin, count) if count else "")
            return
        columns = self._arrays(item, frame, origin) if self._form in ARRAYS else frame.columns
        writer.add(columns if count else {k: v[:0] for k, v in columns.items()}, count)

    def _open(self, origin: Origin) -> TableWriter | Copier | None:
        """None for lines."""
        if self._is_verbatim and self._form not in TYPED_KINDS and origin.kind not in TYPED_KINDS:
            self._writer = Copier(self.output)
            return self._writer
        delimiter = ","
        if self._form is None and origin.kind in TYPED_KINDS and self.output.path:
            self._form = origin.kind
        elif self._form is None:
            self._form = TEXT_FORMS.get(origin.kind, "line")
            delimiter = origin.delimiter if origin.kind == "csv" else ","
        if self._form != "line":
            self._writer = table_writer(self._form, self.output.write, delimiter)
        return self._writer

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
            say(f"warning: the {self._form} form has no place for the columns {listing:.200}")


def close_table(writer: TableWriter | None, output: Output, details: tuple[Any, ...]) -> None:
    """Finish the table whatever has happened, so that its rows can be read; then its file."""
    try:
        if writer:
            writer.close()
    except BaseException as error:
        output.__exit__(type(error), error, None)
        raise
    output.__exit__(*details)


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
