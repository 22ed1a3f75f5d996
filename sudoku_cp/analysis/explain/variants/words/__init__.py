"""Why a clue leaves its cells what it does, in a solver's words."""

from sudoku_cp.analysis.explain.variants.words.alone import by_rule, options, reason
from sudoku_cp.analysis.explain.variants.words.leftovers import derivation
from sudoku_cp.analysis.explain.variants.words.phrases import (
    a_number,
    capitalized,
    holding,
    source_of,
)
from sudoku_cp.analysis.explain.variants.words.sums import about_sum
from sudoku_cp.analysis.explain.variants.words.together import about_joint

__all__ = [
    "a_number",
    "about_joint",
    "about_sum",
    "by_rule",
    "capitalized",
    "derivation",
    "holding",
    "options",
    "reason",
    "source_of",
]
