"""A grid in a spreadsheet, wherever it starts. Here an empty cell is a blank or a margin."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.boxes import is_sound
from sudoku_cp.formats.layouts.grid import Row, read_rows, without_labels
from sudoku_cp.formats.layouts.pencilmarks import is_run
from sudoku_cp.formats.layouts.symbols import commonest, is_blank
from sudoku_cp.formats.layouts.triples import USUAL_SIZES
from sudoku_cp.formats.records import Aside, Fault, Record, left_out
from sudoku_cp.model.geometry import MAX_SIZE, MIN_SIZE, Geometry, size_for


def read_sheet(
    rows: Sequence[Row], options: ReadOptions, *, is_open: bool = False
) -> Iterator[Record | Aside]:
    """The grids among rows of fields. In an open sheet, the blanks at the far edges are missing."""
    first, text = rows[0].line, b"".join(row.raw for row in rows) or None
    whole, rows = rows, _without_notes(rows)
    kept = {row.line: set(row.cells) for row in rows}
    for line, cells, _ in whole:
        if notes := [cell for cell in cells if cell and cell not in kept.get(line, ())]:
            yield left_out(line, " ".join(notes))
    cells = [cell for row in rows for cell in row.cells]
    if not rows or (not any(cells) and len(rows) != len(rows[0].cells)):
        return
    rows = without_labels(rows)
    width = commonest(len(row.cells) for row in rows)
    if sum(map(cells.count, "0.-_")) > 2:  # blanks are written out, so what is empty is a margin
        used = sorted({k for row in rows for k, cell in enumerate(row.cells) if cell})
        rows = [r._replace(cells=[r.cells[k] for k in used if k < len(r.cells)]) for r in rows]
        yield from read_rows([row for row in rows if any(row.cells)], options)
    elif any(len(row.cells) != width for row in rows) or len(rows) == 1 < (size_for(width) or 0):
        yield from read_rows(rows, options)
    elif stacked := _stacked(rows, width):
        yield from read_rows(stacked, options)
    else:
        for found in _locate(rows, options, is_open):
            yield found._replace(line=first, text=text) if isinstance(found, Record) else found


def _without_notes(rows: Sequence[Row]) -> Sequence[Row]:
    """Drop titles above, remarks below and notes beside, with all that lies beyond them."""
    long = [cell for row in rows for cell in row.cells if len(cell) > 2 and not is_blank(cell)]
    words = set(long) - set(filter(is_run, long) if sum(map(is_run, long)) >= MIN_SIZE else ())

    def inside(lines: Sequence[Sequence[str]], spare: int) -> slice:
        """A note has a word, and at most `spare` other cells."""
        counts = [(sum(c in words for c in cells), sum(map(bool, cells))) for cells in lines]
        notes = [k for k, (long, used) in enumerate(counts) if long and used - long <= spare]
        filled = [k for k, cells in enumerate(lines) if any(cells) and k not in notes]
        if not filled:
            return slice(0 if notes else None)
        start = max((k + 1 for k in notes if k < filled[0]), default=0)
        return slice(start, min((k for k in notes if k > filled[-1]), default=None))

    width = max(len(row.cells) for row in rows)
    padded = [[*row.cells, *[""] * (width - len(row.cells))] for row in rows]
    across = inside(list(zip(*padded[inside(padded, 0)], strict=True)), 0)
    rows = [row._replace(cells=row.cells[across]) for row in rows]
    return rows[inside([row.cells for row in rows], 1)]


def _stacked(rows: Sequence[Row], size: int) -> list[Row]:
    """The rows of several grids that stand one above another, evenly spaced."""
    for gap, after in ((0, 0), (1, 0), (1, 1), (2, 0), (2, 2)):
        period = size + gap
        fits = len(rows) >= 2 * size >= 2 * MIN_SIZE and (len(rows) + gap - after) % period == 0
        if fits and not any(any(row.cells) for k, row in enumerate(rows) if k % period >= size):
            return [row for k, row in enumerate(rows) if k % period < size]
    return []


def _locate(rows: Sequence[Row], options: ReadOptions, is_open: bool) -> Iterator[Record | Aside]:
    """Try each square that covers the digits. If several do, only one may be free of clashes."""
    height, width = len(rows), len(rows[0].cells)
    filled = {(r, c): x for r, row in enumerate(rows) for c, x in enumerate(row.cells) if x}
    down, across = zip(*filled or [(0, 0)], strict=True)
    extent = max(max(down) - min(down), max(across) - min(across)) + 1 if filled else width
    fills_sheet = height == width and (extent == width or (width in (6, 9) and 2 * extent > width))
    likely = width if fills_sheet and not is_open else _size(extent, [*filled.values()])
    size = options.size or likely

    def starts(used: Sequence[int], length: int) -> range:
        last = min(used) if is_open else min(min(used), length - size)
        return range(max(0, max(used) - size + 1), last + 1)

    def row_at(row: int, left: int) -> Row:
        cells = [filled.get((row, column), "") for column in range(left, left + size)]
        return Row(rows[min(row, height - 1)].line, cells)

    corners = product(starts(down, height), starts(across, width))
    squares = [[row_at(row, left) for row in range(top, top + size)] for top, left in corners]
    if len(squares) > 1:
        sound = [square for square in squares if _has_no_clash(square, options)]
        squares = sound if len(sound) == 1 else squares
    if len(squares) == 1:
        return read_rows(squares[0], replace(options, size=size))
    unclear = (
        "an edge of the grid is empty, so its place in the sheet is unclear; write 0 in its blanks"
    )
    small = f"the sheet has {height} rows of {width} cells, expected {size} of {size}"
    return iter([Record(Fault(unclear if squares else small), waits=True)])


def _has_no_clash(square: Sequence[Row], options: ReadOptions) -> bool:
    size = len(square)
    givens = [cell.strip("0.") for row in square for cell in row.cells]
    return is_sound(givens, size, Geometry.of(size, options.box).box_rows)


def _size(extent: int, cells: Sequence[str]) -> int:
    """The smallest usual size with room for the cells, and for their values unless one is wild."""
    highest = max((int(cell) for cell in cells if cell.isdecimal() and len(cell) < 3), default=0)
    is_wild = (extent >= 9 and highest > extent + 1) or sum(map(is_run, cells)) > len(cells) / 2
    least = extent if is_wild else max(extent, highest)
    return next((size for size in USUAL_SIZES if size >= least), MAX_SIZE)
