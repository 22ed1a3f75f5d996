"""A frame as a block: the one way in which a container's rows come to be read many at a time.

A row is claimed only if it is sure to read the same singly.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sudoku_cp.formats.blocks import Block, Flags, Indexes
from sudoku_cp.formats.columns.grids import coding_of, grid_column
from sudoku_cp.formats.columns.texts import Texts
from sudoku_cp.formats.containers.answers import ReadStated, read_answers
from sudoku_cp.formats.containers.columns import Columns, stated_in
from sudoku_cp.formats.frames import Column, Frame, values_of
from sudoku_cp.formats.layouts.unread import holds_rule
from sudoku_cp.model.geometry import Geometry


def claim_frame(
    frame: Frame, lines: Indexes, sizes: Sequence[int], read_stated: ReadStated = stated_in
) -> tuple[Block, Flags] | None:
    """A block of all the rows, and which of them are plain. None if no row can be."""
    column = grid_column(frame, frame.puzzle)
    coding = coding_of(column, known=frame.codings[0])
    if coding is None or coding.size not in sizes:
        return None
    givens, plain = coding.read(column)
    geometry = Geometry.of(coding.size)
    answers, answer_coding = None, None
    if frame.solution:
        answers, answer_coding = read_answers(frame, geometry, plain, read_stated)
        if len(frame.solution) > 1:
            plain &= answers.are_grids
    frame = frame._replace(codings=(coding, answer_coding or coding))
    return Block(geometry, lines, givens, answers, frame), plain


def cut_lines(claimed: tuple[Block, Flags] | None, lines: Texts) -> Iterator[Block | bytes]:
    """The chunk that has these lines, as blocks and the text between them.

    The first and last row of a run are left to be read singly, with whatever stands by them.
    """
    done = 0
    if claimed:
        block, plain = claimed
        block = replace(block, texts=lines)
        for rows in block.runs(plain, margin=1):
            yield lines.data[done : lines.starts[rows.start]]
            yield block.take(rows)
            done = lines.stops[rows.stop - 1]
    yield lines.data[done:]


def are_free_of_rules(frame: Frame, columns: Columns, count: int) -> Flags:
    """Which rows have no definition, and state no rule in another column."""
    plain = np.ones(count, np.bool_)
    if columns.definition is not None:
        definitions = frame.columns[columns.names[columns.definition]]
        plain &= ~where(definitions, bool)
    for place, rule in columns.rules:
        clues = frame.columns[columns.names[place]]
        plain &= ~where(clues, partial(holds_rule, rule))
    return plain


def where(column: Column, test: Callable[[object], bool]) -> Flags:
    """Which values pass a test, which is put only once to values that are written alike."""
    values = values_of(column)
    keys = list(map(repr, values))
    distinct = dict(zip(keys, values, strict=True))
    passes = {key: test(value) for key, value in distinct.items()}
    return np.array([passes[key] for key in keys], np.bool_)
