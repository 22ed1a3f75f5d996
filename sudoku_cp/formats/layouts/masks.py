"""Fields that set some of a board's digits apart, as in {"board": ..., "fixed": [[true, ...]]}.

Such a field may say which digits are given, and then the board alone is another puzzle.
"""

import re
from collections.abc import Sequence

from sudoku_cp.formats.layouts.symbols import is_blank
from sudoku_cp.formats.records import Cells, Fault, Record
from sudoku_cp.model.geometry import size_for

_MARK = re.compile(r"true|false|none|yes|no|[^\s,;|/\[\]']")
_LISTS_CELLS = re.compile(
    "(?i)given|clue|fixed|lock|initial|original|reveal|visible|shown|editable"
    "|hid(?:e|den)|mask|hole|blank|empty|remov"
)


class Doubt(Fault):
    """The fault of a whole board of which it is not known which digits are given."""


def as_mask(value: object) -> list[str] | None:
    """A mark for each cell of a grid: of just two kinds, and too many to be a digit's."""
    marks = _MARK.findall(str(value)[:50_000].lower())
    kinds = set(marks)
    size = size_for(len(marks))
    if not size or len(kinds) != 2:
        return None
    return marks if any(marks.count(kind) > size for kind in kinds - set("0.-_*?")) else None


def parts_digits(marks: Sequence[str], cells: Cells) -> bool:
    """Whether the filled cells are not all marked alike."""
    return len({mark for mark, cell in zip(marks, cells, strict=True) if not is_blank(cell)}) > 1


def marks_cells(name: str, value: object, cells: Cells = ()) -> bool:
    """Whether it is a mask that parts the `cells`, if known, or is named as a list of places."""
    if isinstance(value, dict):
        return any(marks_cells(key, inner, cells) for key, inner in value.items())
    if mask := as_mask(value):
        return not cells or (len(mask) == len(cells) and parts_digits(mask, cells))
    return isinstance(value, list) and bool(value) and bool(_LISTS_CELLS.search(name))


def doubt_of(name: str) -> str:
    return f"the field {name!r:.40} may say which digits are given, and is not read"


def doubted(record: Record, name: str, *, is_refused: bool) -> Record:
    """The record of a board that has such a field, as an error or with a warning."""
    doubt = doubt_of(name)
    if is_refused:
        return record._replace(content=Doubt(f"{doubt}; write the other cells as blanks"))
    return record._replace(warnings=(*record.warnings, doubt))
