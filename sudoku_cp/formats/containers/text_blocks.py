"""Small puzzles that stand alone on their lines, as blocks. The text container has the last word,
since such a line may also be a row of a large grid."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from sudoku_cp.formats.frames import Frame
from sudoku_cp.formats.layouts.symbols import OUTLINE

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block


def claim_lines(sizes: Iterable[int], chunk: bytes, first: int) -> "Iterator[Block | bytes]":
    """A line's cells are all side by side, or all one space apart."""
    layouts = {
        gap.join([b"0"] * size**2) + end: size
        for size in sizes
        for gap in (b"", b" ")
        for end in (b"\n", b"\r\n")
    }
    done = start = 0
    for outline, run in groupby(chunk.translate(OUTLINE).splitlines(keepends=True)):
        count = len(list(run))
        stop = start + count * len(outline)
        if outline in layouts and count > 2:
            yield chunk[done:start]
            yield from _claim_run(outline, layouts[outline], chunk[start:stop], first)
            done = stop
        start, first = stop, first + count
    yield chunk[done:]


def _claim_run(outline: bytes, size: int, text: bytes, first: int) -> "Iterator[Block | bytes]":
    import numpy as np

    from sudoku_cp.formats.columns.texts import Texts
    from sudoku_cp.formats.containers.claims import claim_frame, cut_lines

    starts = np.arange(0, len(text), len(outline))
    lines = Texts(text, starts, starts + len(outline))
    frame = Frame({"puzzle": Texts(text, starts, starts + len(outline.rstrip()))}, ("puzzle",))
    claimed = claim_frame(frame, first + np.arange(len(lines)), [size])
    return cut_lines(claimed, lines)
