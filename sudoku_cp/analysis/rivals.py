"""Whether a puzzle keeps its one solution while its clues are changed."""

from collections.abc import Sequence

from sudoku_cp.analysis.clues import Clue, without
from sudoku_cp.analysis.seeker import Seeker
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.puzzle import Puzzle


class Rivals:
    """Looks for a second solution of puzzles that all have the same first one.

    While only givens and limits change, one seeker serves, and keeps what it learns.
    Its methods raise TimeLimitError once `stop` has expired.
    """

    def __init__(self, solution: Digits, stop: Stop) -> None:
        self._solution, self._stop = solution, stop
        self._seeker: Seeker | None = None

    def exist(self, puzzle: Puzzle) -> bool:
        return self._seeker_for(puzzle).solution(puzzle.domains, self._solution) is not None

    def exist_without(self, puzzle: Puzzle, clues: Sequence[Clue]) -> bool:
        """Whether a unique puzzle needs any of these clues."""
        looser = without(puzzle, clues)
        blanked = [clue.given for clue in clues if clue.given is not None]
        if len(blanked) < len(clues):
            return self.exist(looser)
        # Any rival differs in a cell that was blanked, which is far the easier question.
        rival = self._seeker_for(looser).differing(looser.domains, self._solution, blanked)
        return rival is not None

    def _seeker_for(self, puzzle: Puzzle) -> Seeker:
        if self._seeker is None or self._seeker.puzzle.rules != puzzle.rules:
            self._seeker = Seeker(Puzzle.on(puzzle.geometry, rules=puzzle.rules), self._stop)
        return self._seeker
