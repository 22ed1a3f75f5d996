"""Writing the rows of a set into a new file: as they stood, or in another container."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sudoku_cp.cli.output import Output, Reading, is_misnamed, say, warn_if_misnamed
from sudoku_cp.cli.passed import Copier
from sudoku_cp.errors import InputError, import_extra
from sudoku_cp.formats.entry import TYPED_KINDS, Entry, Origin
from sudoku_cp.views.rows import SUFFIXES, Converter, form_named_by, origin_of
from sudoku_cp.views.tables import TableWriter

if TYPE_CHECKING:
    from sudoku_cp.formats.reading import Item

__all__ = ["RowWriter", "close_table", "form_named_by"]

TEXT_FORMS = {
    "csv": "csv", "xlsx": "csv", "parquet": "csv", "npz": "csv",
    "json": "jsonl", "jsonl": "jsonl", "xml": "jsonl",
}  # fmt: skip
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
        self._form = form or form_named_by(path)
        self._is_verbatim = verbatim
        self._writer: Converter | Copier | None = None
        if not verbatim and not form:
            self._require_known_suffix()
        if self._form == "parquet":
            import_extra("pyarrow", "parquet")

    def __enter__(self) -> Self:
        self.output.__enter__()
        return self

    def __exit__(self, *details: Any) -> None:
        if self._writer is None and self._form in TYPED_KINDS:
            self._writer_for(Origin())
        converter = self._writer if isinstance(self._writer, Converter) else None
        close_table(converter, self.output, details)

    def add(self, item: "Item") -> None:
        self._writer_for(origin_of(item)).add(item)

    def skip(self, entry: Entry) -> None:
        """Take note of a row that is left out, so that a file with no rows has its header."""
        self._writer_for(entry._origin).skip(entry)

    def _writer_for(self, origin: Origin) -> Converter | Copier:
        self._writer = self._writer or self._open(origin)
        return self._writer

    def _open(self, origin: Origin) -> Converter | Copier:
        is_text = self._form not in TYPED_KINDS and origin.kind not in TYPED_KINDS
        if self._is_verbatim and is_text:
            warn_if_misnamed(self.output.path)
            return Copier(self.output)
        if self._form:
            warn_if_misnamed(self.output.path)
        else:
            self._require_known_suffix()
        form = self._form or self._nearest_form(origin)
        delimiter = origin.delimiter if origin.kind == "csv" and not self._form else ","
        return Converter(form, self.output.write, _warn, delimiter, origin.metadata)

    def _nearest_form(self, origin: Origin) -> str:
        """The input's own container, or the text that keeps the most of it."""
        if origin.kind in TYPED_KINDS and self.output.path:
            return origin.kind
        return TEXT_FORMS.get(origin.kind, "line")

    def _require_known_suffix(self) -> None:
        if is_misnamed(self.output.path):
            known = ", ".join(SUFFIXES)
            raise InputError(f"cannot write {self.output.path}: the suffixes written are {known}")


def _warn(message: str) -> None:
    say(f"warning: {message}")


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
