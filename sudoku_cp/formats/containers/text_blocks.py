"""Small puzzles that stand alone on their lines, as blocks. The text container has the last word,
since such a line may also be a row of a large grid."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from sudoku_cp.model.geometry import Geometry

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block

_OUTLINE = bytes.maketrans(b".123456789", b"0" * 10)
"""Makes every cell a 0, so that lines of one layout become equal."""
_DIGITS = bytes.maketrans(b".0123456789", bytes([0, *range(10)]))


def claim_lines(sizes: Iterable[int], chunk: bytes, first: int) -> "Iterator[Block | bytes]":
    """A line's cells are all side by side, or all one space apart."""
    layouts = {
        gap.join([b"0"] * size**2) + end: Geometry.of(size)
        for size in sizes
        for gap in (b"", b" ")
        for end in (b"\n", b"\r\n")
    }
    done = start = 0
    for outline, run in groupby(chunk.translate(_OUTLINE).splitlines(keepends=True)):
        count = len(list(run))
        stop = start + count * len(outline)
        if outline in layouts and count > 2:
            yield chunk[done:start]
            yield from _claim_run(layouts[outline], chunk[start:stop], first, count)
            done = stop
        start, first = stop, first + count
    yield chunk[done:]


def _claim_run(
    geometry: Geometry, text: bytes, first: int, count: int
) -> "Iterator[Block | bytes]":
    import numpy as np

    from sudoku_cp.formats.blocks import Block

    givens = np.frombuffer(text.translate(_DIGITS, b" \r\n"), np.uint8).reshape(count, -1)
    bounds = np.arange(count + 1) * (len(text) // count)
    plain = givens.max(axis=1) <= geometry.size
    return Block(geometry, first, givens, None, None, text, bounds).cut(plain)
