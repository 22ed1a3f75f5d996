"""Writing the rows of a set into a new file: as they stood, or in another container."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sudoku_cp.cli.output import Output, Reading, say
from sudoku_cp.cli.passed import Copier
from sudoku_cp.errors import import_extra
from sudoku_cp.formats.entry import TYPED_KINDS, Entry, Origin
from sudoku_cp.views.rows import Converter, form_named_by, origin_of
from sudoku_cp.views.tables import TableWriter

if TYPE_CHECKING:
    from sudoku_cp.formats.reading import Item

__all__ = ["RowWriter", "close_table", "form_named_by"]

TEXT_FORMS = {"csv": "csv", "xlsx": "csv", "parquet": "csv", "npz": "csv"} | dict.fromkeys(
    ("json", "jsonl", "xml"), "jsonl"
)
"""The text that keeps the most of each kind of input. That of any other is `line`."""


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
        self._writer: Converter | Copier | None = None
        if self._form == "parquet":
            import_extra("pyarrow", "parquet")

    def __enter__(self) -> Self:
        self.output.__enter__()
        return self

    def __exit__(self, *details: Any) -> None:
        if self._writer is None and self._form in TYPED_KINDS:
            self._writer_for(Origin())
        close_table(
            self._writer if isinstance(self._writer, Converter) else None, self.output, details
        )

    def add(self, item: "Item") -> None:
        self._writer_for(origin_of(item)).add(item)

    def skip(self, entry: Entry) -> None:
        """Take note of a row that is left out, so that a file with no rows has its header."""
        self._writer_for(entry._origin).skip(entry)

    def _writer_for(self, origin: Origin) -> Converter | Copier:
        self._writer = self._writer or self._open(origin)
        return self._writer

    def _open(self, origin: Origin) -> Converter | Copier:
        form, delimiter = self._form, ","
        if self._is_verbatim and form not in TYPED_KINDS and origin.kind not in TYPED_KINDS:
            return Copier(self.output)
        if form is None and origin.kind in TYPED_KINDS and self.output.path:
            form = origin.kind
        elif form is None:
            form = TEXT_FORMS.get(origin.kind, "line")
            delimiter = origin.delimiter if origin.kind == "csv" else ","
        return Converter(form, self.output.write, lambda text: say(f"warning: {text}"), delimiter)


def close_table(
    writer: TableWriter | Converter | None, output: Output, details: tuple[Any, ...]
) -> None:
    """Finish the table whatever has happened, so that its rows can be read; then its file."""
    try:
        if writer:
            writer.close()
    except BaseException as error:
        output.__exit__(type(error), error, None)
        raise
    output.__exit__(*details)
