"""Where `compare --report` goes: a page, a PDF, or a folder of plots."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sudoku_cp.cli.output import (
    HTML,
    Output,
    Reading,
    folder_for,
    refuse_other_suffixes,
    say,
    write_file,
)
from sudoku_cp.errors import InputError, import_extra

if TYPE_CHECKING:
    from sudoku_cp.analysis.compare.api import Row


class ComparisonReport:
    """A name that cannot be written is refused before anything is measured."""

    def __init__(self, name: str | None, inputs: Sequence[str], feeds: Sequence[Reading]) -> None:
        self.path = Path(name) if name else None
        self._is_folder = bool(name and (name.endswith(("/", os.sep)) or os.path.isdir(name)))
        self._inputs, self._feeds = inputs, feeds
        if not self._is_folder:
            refuse_other_suffixes(self.path, "--report", (*HTML, ".pdf"))
        elif self.path and self.path.exists() and not self.path.is_dir():
            raise InputError(f"cannot make the folder {self.path}: it is a file")
        if self.path:
            import_extra("matplotlib", "report")
        self._file = Output(None if self._is_folder else self.path, inputs, feeds)
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        if self.path and self._is_folder:
            self._stack.enter_context(folder_for(self.path, self._feeds))
        else:
            self._stack.enter_context(self._file)
        return self

    def __exit__(self, *details: Any) -> None:
        self._stack.__exit__(*details)

    def write(
        self,
        rows: "Sequence[Row]",
        timeout: float,
        rates: Mapping[str, float],
        facts: Sequence[tuple[str, str]],
    ) -> None:
        from sudoku_cp.views.comparison_figures import slides
        from sudoku_cp.views.comparison_page import comparison_page
        from sudoku_cp.views.comparison_pdf import comparison_pdf

        assert self.path
        if self._is_folder:
            files = dict(slides(rows, timeout))
            for name, picture in files.items():
                write_file(self.path / name, picture, self._inputs)
            if not files:
                say(f"Nothing was decided, so there is no plot to write to {self.path}")
        elif self.path.suffix.lower() == ".pdf":
            self._file.write(comparison_pdf(rows, timeout, rates, facts))
        else:
            self._file.write(comparison_page(rows, timeout, rates, facts))
