"""Records as JSON Lines and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.result import Result
from sudoku_cp.views.terminal import safe

PUZZLE_FIELDS = ("name", "puzzle", "definition", "solution")


def puzzle_record(entry: Entry) -> dict[str, Any]:
    """An entry's puzzle and stated solution, as those fields of the usual record."""
    result = Result(status="unknown", name=entry.name, puzzle=entry.puzzle, solution=entry.solution)
    return {key: value for key, value in result.record().items() if key in PUZZLE_FIELDS}


def json_line(record: Mapping[str, Any]) -> str:
    return json.dumps(record) + "\n"


def csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_csv_field, values))
    return line.getvalue()


def record_line(record: Mapping[str, Any], form: str, fields: Sequence[str]) -> str:
    return json_line(record) if form == "jsonl" else csv_line(record[name] for name in fields)


def _csv_field(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    text = safe(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and text != "-" else text
