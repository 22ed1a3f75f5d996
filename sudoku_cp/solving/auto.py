"""The choice of engine. docs/engines.md gives the measurements behind it."""

from dataclasses import replace

from sudoku_cp.engines.registry import Configuration, is_installed
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.race import Race
from sudoku_cp.solving.result import CountResult
from sudoku_cp.solving.verdict import Question, ask

NATIVE, PROPAGATE, SAT, CPSAT = map(Configuration, ("native", "propagate", "sat", "cpsat"))


def is_for_native(puzzle: Puzzle) -> bool:
    return puzzle.structure.is_classic_9x9 and is_installed(NATIVE.name)


def first_choice(puzzle: Puzzle) -> Configuration:
    if is_for_native(puzzle):
        return NATIVE
    return PROPAGATE if is_installed(PROPAGATE.name) else SAT


def ask_auto(question: Question, stop: Stop) -> CountResult:
    puzzle = question.puzzle
    first = first_choice(puzzle)
    if first is NATIVE:
        return _ask_native(question, stop)
    # CP-SAT's linear relaxation settles some sums at once; CaDiCaL is better on large plain grids.
    rival = CPSAT if puzzle.rules or first is SAT else SAT
    return Race(first, rival, question, stop).run()


def _ask_native(question: Question, stop: Stop) -> CountResult:
    """A few pencilmark puzzles need clause learning, so a race for two solutions comes first."""
    probe = Race(NATIVE, SAT, Question(question.puzzle), stop).run()
    if question == Question(question.puzzle):
        return probe
    result = ask(SAT if probe.engine == SAT.name else NATIVE, question, stop)
    return replace(result, seconds=round((probe.seconds or 0) + (result.seconds or 0), 6))
