"""Writing the rows of a set into a new file: as they stood, or in another container."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sudoku_cp.cli.messages import warn
from sudoku_cp.cli.output import Output, Reading, is_misnamed
from sudoku_cp.cli.passed import Copier
from sudoku_cp.errors import InputError, import_extra
from sudoku_cp.formats.entry import TYPED_KINDS, Entry, Origin
from sudoku_cp.views.rows import SUFFIXES, Converter, form_named_by, origin_of

if TYPE_CHECKING:
    from sudoku_cp.formats.reading import Item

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
        if form in TYPED_KINDS or not (form or verbatim):
            self._require_known_suffix()
        if self._form == "parquet":
            import_extra("pyarrow", "parquet")

    def __enter__(self) -> Self:
        self._opened = ExitStack()
        self._opened.enter_context(self.output)
        self._opened.callback(self._end_table)
        return self

    def __exit__(self, *details: Any) -> None:
        self._opened.__exit__(*details)

    def _end_table(self) -> None:
        """Whatever has happened, so that the rows so far can be read."""
        if self._form in TYPED_KINDS:
            self._writer_for(Origin())  # even a table with no rows has a file
        if isinstance(self._writer, Converter):
            self._writer.close()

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
            return Copier(self.output)
        form, delimiter = self._form, ","
        if form is None:
            self._require_known_suffix()
            form = self._nearest_form(origin)
            if origin.kind == "csv":
                delimiter = origin.delimiter
        return Converter(form, self.output.write, warn, delimiter, origin.metadata)

    def _nearest_form(self, origin: Origin) -> str:
        """The input's own container, or the text that keeps the most of it."""
        if origin.kind in TYPED_KINDS and self.output.path:
            return origin.kind
        return TEXT_FORMS.get(origin.kind, "line")

    def _require_known_suffix(self) -> None:
        if is_misnamed(self.output.path):
            known = ", ".join(SUFFIXES)
            raise InputError(f"cannot write {self.output.path}: the suffixes written are {known}")
