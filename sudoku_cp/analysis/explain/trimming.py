"""Leaving out the steps that lead nowhere.

Clues offer many small removals, and the climb takes them all before it tries anything harder.
Most are overtaken by a written digit before any step has used them.
"""

from collections.abc import Iterable, Sequence

from sudoku_cp.analysis.explain.layout import Layout
from sudoku_cp.analysis.explain.position import Candidate, Deduction


def needed(layout: Layout, deductions: Sequence[Deduction], wanted: Iterable[int]) -> list[int]:
    """The numbers of the wanted steps, of those that place a digit, and of all they rest on."""
    kept = {*wanted, *(number for number, found in enumerate(deductions) if found.placed)}
    grounds = _grounds(layout, deductions)
    for number in reversed(range(len(deductions))):
        if number in kept:
            kept |= grounds[number]
    return sorted(kept)


def _grounds(layout: Layout, deductions: Sequence[Deduction]) -> list[set[int]]:
    """For each step, the earlier ones whose removals it reads."""
    grounds = []
    removers: dict[Candidate, int] = {}
    for number, deduction in enumerate(deductions):
        cells, digits = deduction.reads
        grounds.append({by for (c, d), by in removers.items() if cells >> c & digits >> d & 1})
        removers |= dict.fromkeys(deduction.removed, number)
        for cell, digit in deduction.placed:
            for other, lost in list(removers):
                if other == cell or (lost == digit and layout.peers[cell] >> other & 1):
                    del removers[other, lost]
    return grounds
