"""A grid in a spreadsheet, wherever it starts. Here an empty cell is a blank or a margin."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, PlacedError, ReadOptions, attempt
from sudoku_cp.formats.grid import CutRow, read_rows, without_labels
from sudoku_cp.formats.rows import commonest
from sudoku_cp.formats.symbols import BLANK_WORDS
from sudoku_cp.model.geometry import size_for

USUAL_SIZES = (4, 6, 8, 9, 10, 12, 16, 20, 25, 36, 49, 64)


def read_sheet(
    rows: Sequence[CutRow], options: ReadOptions, *, open_ended: bool = False
) -> Iterator[Entry]:
    """The grids among rows of fields. In an `open_ended` sheet, trailing blanks are missing."""
    text = b"".join(row.raw or b"" for row in rows) or None
    first = rows[0].line
    rows = _without_notes(rows)
    cells = [cell for row in rows for cell in row.cells]
    if not rows or (not any(cells) and len(rows) != len(rows[0].cells)):
        return
    rows = without_labels(rows)
    width = commonest(len(row.cells) for row in rows)
    if cells.count("0") + cells.count(".") + cells.count("-") + cells.count("_") > 2:
        # Blanks are written out, so whatever is wholly empty is a margin or a gap.
        used = [
            k
            for k in range(max(len(r.cells) for r in rows))
            if any(any(r.cells[k : k + 1]) for r in rows)
        ]
        kept = [
            r._replace(cells=[r.cells[k] for k in used if k < len(r.cells)])
            for r in rows
            if any(r.cells)
        ]
        yield from read_rows(kept, options)
    elif any(len(row.cells) != width for row in rows) or (size_for(width) and len(rows) == 1):
        yield from read_rows(rows, options)
    elif stacked := _stacked(rows, width):
        yield from read_rows(stacked, options)
    else:
        yield attempt(partial(_locate, rows, options, open_ended), first, text)


def _is_word(cell: str) -> bool:
    return len(cell) > 2 and cell.lower() not in BLANK_WORDS


def _without_notes(rows: Sequence[CutRow]) -> Sequence[CutRow]:
    """Drop titles above, remarks below and notes beside, with all that lies beyond them."""

    def is_note(cells: Sequence[str], spare: int = 0) -> bool:
        words = sum(map(_is_word, cells))
        return words > 0 and sum(map(bool, cells)) - words <= spare

    def inside(lines: Sequence[Sequence[str]], spare: int) -> slice:
        notes = [k for k, cells in enumerate(lines) if is_note(cells, spare)]
        filled = [k for k, cells in enumerate(lines) if any(cells) and k not in notes]
        if not filled:
            return slice(0 if notes else None)
        start = max((k + 1 for k in notes if k < filled[0]), default=0)
        return slice(start, min((k for k in notes if k > filled[-1]), default=None))

    width = max(len(row.cells) for row in rows)
    padded = [[*row.cells, *[""] * (width - len(row.cells))] for row in rows]
    body = padded[inside(padded, 0)]
    across = inside(list(zip(*body, strict=True)), 0)
    rows = [row._replace(cells=row.cells[across]) for row in rows]
    return rows[inside([row.cells for row in rows], 1)]


def _stacked(rows: Sequence[CutRow], size: int) -> list[CutRow]:
    """The rows of several grids that stand one above another, evenly spaced."""
    for gap, after in ((0, 0), (1, 0), (1, 1), (2, 0), (2, 2)):
        period = size + gap
        fits = len(rows) >= 2 * size > 6 and (len(rows) + gap - after) % period == 0
        if fits and not any(any(row.cells) for k, row in enumerate(rows) if k % period >= size):
            return [row for k, row in enumerate(rows) if k % period < size]
    return []


def _locate(rows: Sequence[CutRow], options: ReadOptions, open_ended: bool) -> Entry:
    """Try each square that covers the digits. If several do, only one may be free of clashes."""
    height, width = len(rows), len(rows[0].cells)
    filled = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row.cells) if cell]
    if not filled:
        return _square(rows, 0, 0, width, options)
    down, across = ([min(axis), max(axis)] for axis in zip(*filled, strict=True))
    values = [rows[r].cells[c] for r, c in filled]
    highest = max((int(v) for v in values if v.isdecimal() and len(v) < 3), default=0)
    extent = max(down[1] - down[0], across[1] - across[0]) + 1
    least = extent if extent >= 9 and highest > extent + 1 else max(extent, min(highest, 64))
    size = options.size or next((n for n in USUAL_SIZES if n >= least), extent)
    if (
        not options.size
        and height == width
        and not open_ended
        and ((width in (6, 9) and extent > width // 2) or extent == width)
    ):
        size = width

    def starts(span: Sequence[int], length: int) -> range:
        return range(
            max(0, span[1] - size + 1), min(span[0], span[0] if open_ended else length - size) + 1
        )

    squares = [
        _square(rows, *at, size, options)
        for at in product(starts(down, height), starts(across, width))
    ]
    if not squares:
        raise InputError(f"the sheet has {height} rows of {width} cells, expected {size} of {size}")
    sound = [entry for entry in squares if entry.puzzle and not entry.puzzle.clashes()]
    if len(squares) == 1 or len(sound) == 1:
        return (sound or squares)[0]
    raise InputError(
        "an edge of the grid is empty, so its place in the sheet is unclear; write 0 in its blanks"
    )


def _square(rows: Sequence[CutRow], top: int, left: int, size: int, options: ReadOptions) -> Entry:
    padded = [*rows[top : top + size], *[CutRow(None, [])] * size][:size]
    square = [r._replace(cells=[*r.cells[left : left + size], *[""] * size][:size]) for r in padded]
    entry = next(read_rows(square, replace(options, size=size)))
    if entry.error:
        raise PlacedError(entry.error, line=entry.line)
    return entry
