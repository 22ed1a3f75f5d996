"""Sifting a block: the rows that singles solve stay arrays, and the rest go on singly."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sudoku_cp.analysis.explain.singles import Ratings, rate_singles
from sudoku_cp.engines.stop import Stop
from sudoku_cp.formats.blocks import Block
from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.block_results import BlockResults
from sudoku_cp.solving.blocks import outcomes_of, solve_rows
from sudoku_cp.solving.request import Request


@dataclass(frozen=True)
class EasyRows:
    """Unique puzzles that singles solve."""

    results: BlockResults
    ratings: Ratings


def sifted(block: Block, request: Request) -> Iterator[Entry | EasyRows]:
    """A block's rows in order: runs of easy ones, and entries for those that need steps."""
    for outcome in outcomes_of(block, solve_rows(block.givens, block.geometry, request, Stop())):
        if isinstance(outcome, BlockResults):
            yield from _runs(outcome)
        else:
            yield outcome[0]


def _runs(results: BlockResults) -> Iterator[Entry | EasyRows]:
    block, are_unique = results.block, results.counts == 1
    ratings = np.full(len(block), np.nan)
    ratings[are_unique] = rate_singles(block.givens[are_unique], block.geometry)
    are_easy = ~np.isnan(ratings)
    changes = np.flatnonzero(np.diff(are_easy)) + 1
    for start, stop in pairwise([0, *changes.tolist(), len(block)]):
        rows = slice(start, stop)
        if are_easy[start]:
            yield EasyRows(results.take(rows), ratings[rows])
        else:
            yield from block.take(rows).entries()
