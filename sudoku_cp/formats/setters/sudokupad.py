"""SudokuPad's native data. It is restated as f-puzzles, whose reader refuses what is left over."""

from typing import Any

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions
from sudoku_cp.formats.setters.common import reading
from sudoku_cp.formats.setters.definition import load_json
from sudoku_cp.formats.setters.fpuzzles import read_fpuzzles
from sudoku_cp.formats.setters.lzstring import decompress
from sudoku_cp.model.geometry import cell_name

_RESTATED = ("id", "cellSize", "cells", "regions", "cages", "global", "settings")


def read_native(text: str, options: ReadOptions) -> Entry:
    """Lines, arrows and shapes are only drawn there, so they count as rules that are unknown."""
    unpacked = decompress(text)
    if not unpacked.startswith('{"') or '"cells"' not in unpacked:
        raise InputError("SudokuPad's shortened native data is not read; paste an f-puzzles link")
    with reading("SudokuPad's native data"):
        data = _as_fpuzzles(load_json(unpacked))
    return read_fpuzzles(data, options)


def _as_fpuzzles(native: dict[str, Any]) -> dict[str, Any]:
    regions = {(r, c): k for k, cells in enumerate(native.get("regions", ())) for r, c in cells}
    data = {key: value for key, value in native.items() if key not in _RESTATED}
    data |= dict.fromkeys(native.get("global", ()), True)
    data["grid"] = [
        [
            {"value": cell.get("value"), "given": True, "region": regions.get((r, c))}
            for c, cell in enumerate(row)
        ]
        for r, row in enumerate(native["cells"])
    ]
    for cage in native.get("cages", ()):
        cells = [cell_name(row + 1, column + 1) for row, column in cage.get("cells", ())]
        kind = "cage" if not cells else "killercage" if cage.get("unique") else "cages"
        data.setdefault(kind, []).append(
            {"cells": cells, "value": cage.get("sum", cage.get("value"))}
        )
    return data
