"""Records as JSON Lines and CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.result import Result
from sudoku_cp.views.terminal import safe

PUZZLE_FIELDS = ("name", "puzzle", "definition", "solution")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def puzzle_record(entry: Entry) -> dict[str, Any]:
    """An entry's puzzle and stated solution, as those fields of the usual record."""
    result = Result(status="unknown", name=entry.name, puzzle=entry.puzzle, solution=entry.solution)
    return {key: value for key, value in result.record().items() if key in PUZZLE_FIELDS}


def json_text(value: object) -> str:
    """A table's value may be of any type. NaN, which JSON lacks, is null."""
    try:
        return _ENCODER.encode(value)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value, default=_plain), parse_constant=_null))


def _plain(value: object) -> str:
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)


def _null(_: str) -> None:
    return None


_ENCODER = json.JSONEncoder(allow_nan=False, default=_plain)


def json_line(record: Mapping[str, Any]) -> str:
    return json_text(record) + "\n"


def csv_line(values: Iterable[object], delimiter: str = ",", *, has_numbers: bool = False) -> str:
    """With `has_numbers`, as for a user's own columns, a text such as -0.5 is left a number."""
    line = io.StringIO()
    fields = [_csv_field(value, has_numbers) for value in values]
    csv.writer(line, delimiter=delimiter, lineterminator="\n").writerow(fields)
    return line.getvalue()


def record_line(record: Mapping[str, Any], form: str, fields: Sequence[str]) -> str:
    return json_line(record) if form == "jsonl" else csv_line(record[name] for name in fields)


def _csv_field(value: object, has_numbers: bool) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, int | float | list | tuple | dict | None):
        text = json_text(value)
        return "" if text == "null" else text
    text = safe(_plain(value))
    if text == "-" or (has_numbers and _NEGATIVE.fullmatch(text)):
        return text
    is_formula = text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text
