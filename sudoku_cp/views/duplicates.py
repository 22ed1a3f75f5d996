"""Duplicates as `dedupe` lists them: each with the place of the puzzle that it repeats."""

from array import array

import numpy as np

from sudoku_cp.formats.blocks import Block, Indexes
from sudoku_cp.formats.entry import Entry
from sudoku_cp.formats.frames import Column
from sudoku_cp.formats.reading import Item
from sudoku_cp.solving.result import Result
from sudoku_cp.views.blocks import GridColumn, place_columns
from sudoku_cp.views.columns import Same, fill
from sudoku_cp.views.terminal import Style, safe


def _prefix(file: str | None) -> str:
    return "line " if file is None else f"{file}:"


class Places:
    """The file and line of each puzzle, by its number, in eight bytes for each."""

    def __init__(self) -> None:
        self._lines = array("q")
        self._prefixes: list[str] = []
        self._starts: list[int] = []  # the number of each file's first puzzle

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, item: Item) -> None:
        if self._prefixes[-1:] != [_prefix(item.file)]:
            self._prefixes.append(_prefix(item.file))
            self._starts.append(len(self))
        if isinstance(item, Block):
            self._lines.frombytes(item.lines.astype(np.int64).tobytes())
        elif item.puzzle:
            self._lines.append(item.line or 1)

    def of(self, numbers: Indexes) -> list[str]:
        files = np.searchsorted(self._starts, numbers, side="right") - 1
        lines = np.frombuffer(self._lines, np.int64)[numbers]
        pairs = zip(files.tolist(), lines.tolist(), strict=True)
        return [f"{self._prefixes[file]}{line}" for file, line in pairs]


def duplicate_result(entry: Entry, first: str | None, is_exact: bool) -> Result:
    """For a row that repeats the one at `first`, or that has no puzzle."""
    reasons = [f"repeats {first}" if first else entry.error]
    if is_exact:
        reasons.append("compared exactly")
    if entry.skipped_rules:
        reasons.append(f"skipped rules: {', '.join(entry.skipped_rules)}")
    return Result(
        status="duplicate" if first else "invalid",
        file=entry.file,
        line=entry.line,
        name=entry.name,
        puzzle=entry.puzzle,
        reason="; ".join(filter(None, reasons)),
    )


def duplicate_columns(block: Block, firsts: list[str]) -> dict[str, Column]:
    """For rows that repeat those at `firsts`."""
    reasons = [f"repeats {first}" for first in firsts]
    findings = {"status": Same("duplicate"), "reason": reasons, "duplicate_of": firsts}
    return {**place_columns(block), **findings}


def duplicate_lines(block: Block, firsts: list[str], style: Style) -> str:
    file = safe(_prefix(block.file))
    lines = list(map(str, block.lines.tolist()))
    status = style.status("duplicate")
    puzzles = GridColumn(block.givens, block.geometry).tolist()
    places = list(map(safe, firsts))
    return fill([file, lines, f": {status}: ", puzzles, " repeats ", places, "\n"], len(block))
