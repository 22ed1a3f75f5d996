"""Gathering the rows of free text into grids, across the gaps between their bands."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.cutting import cut, drawn_box
from sudoku_cp.formats.layouts.grid import Row, is_low, is_small_puzzle, read_rows
from sudoku_cp.formats.layouts.rows import DrawnRow
from sudoku_cp.formats.layouts.sheet import read_sheet
from sudoku_cp.formats.layouts.symbols import commonest, joined
from sudoku_cp.formats.records import Aside, Board, Cells, Line, Piece, Record

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block


class Notes(NamedTuple):
    """A line that starts a grid, with the annotations that it has."""

    annotations: str


class Run(NamedTuple):
    """Lines that are a block of small puzzles if they follow a like one, and otherwise rows."""

    block: "Block"
    rows: "Iterator[Part]"


GAP = None
Part: TypeAlias = "DrawnRow | Notes | Run | Line | Piece | None"
MOST_HELD = 1000  # rows with no gap, or lines of prose; it bounds the memory


def join_rows(parts: Iterable[Part], options: ReadOptions) -> "Iterator[Line | Piece]":
    """Rows become records. All else passes through, after the rows that stood above it."""
    drawing = _Drawing(options)
    yield from drawing.take(parts)
    yield from drawing.finish()


class _Drawing:
    """The rows of a grid that may be unfinished."""

    def __init__(self, options: ReadOptions) -> None:
        self.options, self.annotations = options, ""
        self.bands: list[DrawnRow] = []  # the rows of whole bands, each `height` high
        self.height = 0
        self.band: list[DrawnRow] = []  # the rows since the last gap
        self.last_line: Record | None = None  # the last record, if it stood on one line

    def take(self, parts: Iterable[Part]) -> "Iterator[Line | Piece]":
        for part in parts:
            if part is GAP:
                yield from self.end_band()
            elif isinstance(part, DrawnRow):
                yield from self.add(part)
            elif isinstance(part, Run):
                is_block = not self._has_begun and self._follows(len(part.block.geometry.cells))
                yield from [part.block] if is_block else self.take(part.rows)
            elif isinstance(part, Aside) and not part.unread_rule:
                yield part
            else:
                if isinstance(part, Record):
                    self.last_line = part
                yield from self.finish()
                if isinstance(part, Notes):
                    self.annotations = part.annotations
                else:
                    yield part

    @property
    def _has_begun(self) -> bool:
        return bool(self.band or self.bands or self.annotations)

    def _follows(self, cells: int) -> bool:
        """Whether the last record was a line of so many cells."""
        last = self.last_line and self.last_line.content
        return isinstance(last, Board) and len(last.cells) == cells

    def add(self, row: DrawnRow) -> Iterator[Piece]:
        if cells := not self._has_begun and self._as_puzzle(row):
            self.last_line = Record(Board(cells), row.line.number, row.line.raw)
            yield self.last_line
            return
        self.band.append(row)
        if len(self.band) >= MOST_HELD and (found := cut(self.band)):
            spare = len(found) % commonest(len(cells) or 1 for _, cells in found)
            rows = [row for row, _ in found]
            self.band, rest = rows[: len(rows) - spare], rows[len(rows) - spare :]
            yield from self.finish()
            self.band = rest

    def _as_puzzle(self, row: DrawnRow) -> Cells | None:
        """The row's cells, if it is surely a whole small puzzle and need not wait for more."""
        if row.is_doubtful or self.options.kind == "grid":
            return None
        cells = joined(cut([row])[0][1])
        if self.options.size:
            return cells if len(cells) == self.options.size**2 else None
        is_alike = self._follows(len(cells))
        return cells if (is_low(cells) if is_alike else is_small_puzzle(cells)) else None

    def end_band(self) -> Iterator[Piece]:
        """An empty line ends a grid, unless the grid is unfinished and its bands are equal."""
        band, self.band = self.band, []
        if not (found := cut(band)):
            return
        if len(found) != self.height:
            yield from self._read()
        self.bands, self.height = self.bands + band, len(found)
        width = commonest(len(cells) for _, cells in found)
        if width % self.height or self.height == width or len(cut(self.bands)) >= width:
            yield from self._read()

    def finish(self) -> Iterator[Piece]:
        if self.band or self.bands:
            yield from self.end_band()
            yield from self._read()

    def _read(self) -> Iterator[Piece]:
        found, self.bands = cut(self.bands), []
        rows = [Row(row.line.number, cells, row.line.raw) for row, cells in found]
        if not rows:
            return
        if found[0][0].fields is not None:
            pieces = read_sheet(rows, self.options)
        else:
            box = drawn_box([row for row, _ in found], commonest(len(row.cells) for row in rows))
            blank = Board("", self.annotations, box)
            pieces = read_rows(rows, self.options, blank, among_lines=bool(self.last_line))
        preface, self.annotations = self.annotations and f"{self.annotations}\n", ""
        for piece in pieces:
            if isinstance(piece, Record):
                self.last_line = None if piece.waits else piece
                if piece.waits and piece.text:
                    piece = piece._replace(
                        text=preface.encode() + piece.text.rstrip(b"\r\n") + b"\n\n"
                    )
            yield piece
