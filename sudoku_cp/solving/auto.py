"""The choice of engine. docs/engines.md gives the measurements behind it.

A puzzle that resists is handed on in one of two ways. In a *race* either engine may win, so the
first keeps running. After a *trial* it is not expected to, so it leaves the processor to the next.
"""

import os
from dataclasses import replace

from sudoku_cp.engines.registry import Configuration, is_installed
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.primitives import Connected
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.race import Race
from sudoku_cp.solving.result import CountResult
from sudoku_cp.solving.verdict import Question, ask

NATIVE, PROPAGATE, SAT, CPSAT = map(Configuration, ("native", "propagate", "sat", "cpsat"))

LARGE, TRIAL_SECONDS = 25, 0.2
"""A plain grid so wide that resists `propagate` for so long is better left to CaDiCaL."""
ONE_CORE_PATIENCE = 5
"""On one core a rival halves the speed of `propagate`, and so waits this many times as long."""


def is_for_native(puzzle: Puzzle) -> bool:
    return puzzle.structure.is_classic_9x9 and is_installed(NATIVE.name)


def first_choice(puzzle: Puzzle) -> Configuration:
    if is_for_native(puzzle):
        return NATIVE
    return PROPAGATE if is_installed(PROPAGATE.name) else SAT


def ask_auto(question: Question, stop: Stop) -> CountResult:
    puzzle = question.puzzle
    first = first_choice(puzzle)
    if first is NATIVE:  # a few pencilmark puzzles need clause learning
        return _after(Race(NATIVE, SAT, Question(puzzle), stop).run(), question, stop)
    is_large_and_plain = not puzzle.rules and puzzle.geometry.width >= LARGE
    if first is PROPAGATE and is_large_and_plain:
        trial = ask(PROPAGATE, Question(puzzle), Stop(TRIAL_SECONDS, stop))
        if trial.status != "unknown" or stop.expired():
            return _after(trial, question, stop)
        first = SAT
    if first is SAT:
        return Race(SAT, CPSAT, question, stop).run()
    race = Race(PROPAGATE, _rival_for(puzzle), question, stop)
    result = race.run(ONE_CORE_PATIENCE if _cores() == 1 else 1)
    return ask(CPSAT, question, stop) if result.status == "unsupported" else result


def _rival_for(puzzle: Puzzle) -> Configuration:
    """CP-SAT is the better on long sums, and the worse on plain grids and on regions."""
    has_regions = any(type(primitive) is Connected for primitive, _ in puzzle.structure.parts)
    return CPSAT if puzzle.rules and not has_regions else SAT


def _after(trial: CountResult, question: Question, stop: Stop) -> CountResult:
    """Put the question to the engine that was quick to look for two solutions."""
    if question == Question(question.puzzle):
        return trial
    result = ask(Configuration(trial.engine or SAT.name), question, stop)
    return replace(result, seconds=round((trial.seconds or 0) + (result.seconds or 0), 6))


def _cores() -> int | None:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
