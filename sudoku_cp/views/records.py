"""Records as JSON Lines and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sudoku_cp.views.terminal import safe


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
