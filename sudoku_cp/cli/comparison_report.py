"""Where `compare --report` goes: a page, a PDF, or a folder of plots."""

import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sudoku_cp.cli.messages import say
from sudoku_cp.cli.output import (
    HTML,
    Output,
    Reading,
    folder_for,
    refuse_other_suffixes,
    write_file,
)
from sudoku_cp.errors import InputError, import_extra

if TYPE_CHECKING:
    from sudoku_cp.analysis.compare.api import Row


class ComparisonReport:
    """A name that cannot be written is refused before anything is measured."""

    def __init__(self, name: str, inputs: Sequence[str], feeds: Collection[Reading] = ()) -> None:
        self.path = Path(name)
        self._inputs = inputs
        self._file: Output | None = None
        """None for a folder."""
        self._place: AbstractContextManager[object]
        if name.endswith(("/", os.sep)) or self.path.is_dir():
            if self.path.exists() and not self.path.is_dir():
                raise InputError(f"cannot make the folder {self.path}: it is a file")
            self._place = folder_for(self.path, feeds)
        else:
            refuse_other_suffixes(self.path, "--report", (*HTML, ".pdf"))
            self._place = self._file = Output(self.path, inputs, feeds)
        import_extra("matplotlib", "report")

    def __enter__(self) -> Self:
        self._place.__enter__()
        return self

    def __exit__(self, *details: Any) -> None:
        self._place.__exit__(*details)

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

        if self._file is None:
            files = dict(slides(rows, timeout))
            for name, picture in files.items():
                write_file(self.path / name, picture, self._inputs)
            if not files:
                say(f"Nothing was decided, so there is no plot to write to {self.path}")
        elif self.path.suffix.lower() == ".pdf":
            self._file.write(comparison_pdf(rows, timeout, rates, facts))
        else:
            self._file.write(comparison_page(rows, timeout, rates, facts))
