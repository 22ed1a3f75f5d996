"""The score of a set's stated solutions, such as a model's answers."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.result import NO_ANSWER, Result

if TYPE_CHECKING:
    from sudoku_cp.solving.block_results import BlockResults


@dataclass
class Score:
    """Cells are scored only where the puzzle is unique, since only then is each one's digit known.

    An answer that is no grid has none of them right.
    """

    needs_answers: bool = False
    """Whether a row with no answer is wrong, or is left out."""
    expects_answers: bool = False
    """Whether an input has had a place for them."""
    stated: int = 0
    right: int = 0
    unanswered: int = 0
    blanks: int = 0
    right_blanks: int = 0

    @property
    def graded(self) -> int:
        return self.stated + (self.unanswered if self.needs_answers else 0)

    def add(self, entry: Entry, result: Result) -> Result:
        """Count a row, and give its result as it is graded."""
        puzzle = entry.puzzle
        if puzzle is None:
            return result
        self.expects_answers |= bool(entry._row and entry._row[0].solution)
        self.stated += result.solution_matches is not None
        self.right += result.solution_matches is True
        if not (entry.solution or entry.solution_error):
            self.unanswered += 1
            if self.needs_answers:
                reason = "; ".join(filter(None, (result.reason, NO_ANSWER)))
                result = replace(result, solution_matches=False, reason=reason)
        if result.status == "unique" and result.solution_matches is not None:
            cells = zip(puzzle.geometry.cells, puzzle.givens, strict=True)
            blanks = {cell for cell, given in cells if given == puzzle.geometry.blank}
            self.blanks += len(blanks)
            if result.wrong_cells is not None:
                self.right_blanks += len(blanks.difference(result.wrong_cells))
        return result

    def add_block(self, results: "BlockResults") -> "BlockResults":
        from numpy import count_nonzero

        results, block = replace(results, needs_answers=self.needs_answers), results.block
        stated = int(count_nonzero(results.are_stated))
        self.expects_answers |= block.answers is not None
        self.stated += stated
        self.right += int(count_nonzero(results.are_right))
        self.unanswered += len(results) - stated
        are_scored = results.are_graded & (results.counts == 1)
        scored = block.givens if are_scored.all() else block.givens[are_scored]
        blanks = scored.size - int(count_nonzero(scored))
        wrong = are_scored & ~results.are_right
        missed = block.givens[wrong] == 0
        if block.stated is not None:
            missed &= block.stated[wrong] != results.solutions[wrong]
        self.blanks += blanks
        self.right_blanks += blanks - int(count_nonzero(missed))
        return results
