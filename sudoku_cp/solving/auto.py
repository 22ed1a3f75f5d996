"""The choice of engine. docs/engines.md gives the measurements behind it."""

from dataclasses import replace
from time import perf_counter

from sudoku_cp.engines.registry import Configuration, is_installed
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.race import Race
from sudoku_cp.solving.result import CountResult
from sudoku_cp.solving.verdict import Question, ask

NATIVE, SAT, BACKTRACK, CPSAT = map(Configuration, ("native", "sat", "backtrack", "cpsat"))


def is_for_native(puzzle: Puzzle) -> bool:
    return puzzle.structure.is_classic_9x9 and is_installed(NATIVE.name)


def first_choice(puzzle: Puzzle) -> Configuration:
    if is_for_native(puzzle):
        return NATIVE
    return BACKTRACK if puzzle.size <= 6 and not puzzle.rules else SAT


def ask_auto(question: Question, stop: Stop) -> CountResult:
    started = perf_counter()
    result = _ask(question, stop)
    return replace(result, seconds=round(perf_counter() - started, 6))


def _ask(question: Question, stop: Stop) -> CountResult:
    puzzle = question.puzzle
    first = first_choice(puzzle)
    if first == NATIVE:  # a few pencilmark puzzles need clause learning
        probe = Race(NATIVE, SAT, Question(puzzle), stop).run()
        if question == Question(puzzle):
            return probe
        return ask(SAT if probe.engine == SAT.name else NATIVE, question, stop)
    if puzzle.rules or puzzle.size > 25:  # CP-SAT wins on some long sums and large grids
        return Race(SAT, CPSAT, question, stop).run()
    return ask(first, question, stop)
