"""What passes along the pipeline: lines go in, and records, asides and blocks come out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from sudoku_cp.formats.frames import Frame

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block

Cells: TypeAlias = Sequence[str]
"""A string of one-character cells, or a list of cells of any width."""


class Line(NamedTuple):
    number: int
    text: str
    raw: bytes = b""  # as in the file, with its line end


class Board(NamedTuple):
    """A puzzle's cells, as they are written."""

    cells: Cells
    annotations: str = ""  # such as "@box=3x2 @r1c1=1/2/5"
    box: str | None = None  # the shape that its uprights draw
    row_lines: Sequence[int] = ()  # if it is drawn as a grid
    expected: int | None = None  # how many cells its neighbours have
    is_ours: bool = False  # from a record that this program wrote, so in its alphabet


class Field(NamedTuple):
    """Text that holds one puzzle in any format, and is read as an input of its own."""

    text: str


class Setter(NamedTuple):
    """A puzzle that states its own rules."""

    kind: str
    data: Any


class Fault(NamedTuple):
    message: str
    ends_input: bool = False


class Record(NamedTuple):
    """What becomes exactly one entry."""

    content: Board | Field | Setter | Fault
    line: int | None = None
    text: bytes | None = None  # what `--passed` copies
    name: str | None = None
    stated: Cells | None = None  # the solution
    warnings: tuple[str, ...] = ()
    unread_rules: tuple[str, ...] = ()
    waits: bool = False  # the next record may be its solution
    row: tuple[Frame, int] | None = None  # the table that it stands in, and where


class Aside(NamedTuple):
    """Part of an input that is in no record."""

    line: int | None = None
    warning: str | None = None
    unread_rule: str | None = None
    header: bytes = b""  # what `--passed` copies above the records


Piece: TypeAlias = "Record | Aside | Block"


def left_out(line: int, text: str, header: bytes = b"") -> Aside:
    return Aside(line, f"{text.strip()!r:.60} on line {line} is not a puzzle", header=header)


def refusal(rule: str) -> str:
    return (
        f"the variant rules in {rule!r:.40} are not read, and the givens alone are another puzzle; "
        "state them in a puzzle file (TOML)"
    )
