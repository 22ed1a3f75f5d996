"""The choice of engine. docs/engines.md gives the measurements behind it."""

from time import perf_counter

from sudoku_cp.engines.registry import Configuration, is_installed, load
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.result import CountResult, extend
from sudoku_cp.solving.verdict import Question, ask

NATIVE, SAT, BACKTRACK, CPSAT = map(Configuration, ("native", "sat", "backtrack", "cpsat"))

NATIVE_SECONDS = 2.0
"""A 9x9 puzzle that takes `native` this long needs clause learning."""
HEAD_START_SECONDS = 2.0
"""How long `sat` has a puzzle to itself before CP-SAT is imported to race it."""


def is_for_native(puzzle: Puzzle) -> bool:
    return puzzle.structure.is_classic_9x9 and is_installed(NATIVE.name)


def first_choice(puzzle: Puzzle) -> Configuration:
    if is_for_native(puzzle):
        return NATIVE
    return BACKTRACK if puzzle.size <= 6 and not puzzle.rules else SAT


def ask_auto(question: Question, stop: Stop) -> CountResult:
    started = perf_counter()
    result = _ask(question, stop)
    return extend(CountResult, result, seconds=round(perf_counter() - started, 6))


def _ask(question: Question, stop: Stop) -> CountResult:
    puzzle = question.puzzle
    first = first_choice(puzzle)
    if first == NATIVE:
        probe = ask(NATIVE, Question(puzzle), Stop(NATIVE_SECONDS, stop))
        if probe.status == "unknown" and not stop.expired():
            return ask(SAT, question, stop)
        return probe if question == Question(puzzle) else ask(NATIVE, question, stop)
    if (puzzle.rules or puzzle.size > 25) and question.listener is None:
        return _race(question, stop)
    return ask(first, question, stop)


def _race(question: Question, stop: Stop) -> CountResult:
    """`sat` wins on most, but CP-SAT on some long sums and some very large grids."""
    from concurrent.futures import ThreadPoolExecutor

    early = ask(SAT, question, Stop(HEAD_START_SECONDS, stop))
    if early.status == "unsupported":
        return ask(CPSAT, question, stop)
    if early.status != "unknown" or stop.expired():
        return early
    load(CPSAT.name)  # an import would crawl beside CaDiCaL, which holds the GIL
    both = Stop(parent=stop)

    def run(configuration: Configuration) -> CountResult:
        result = ask(configuration, question, both)
        if result.status != "unknown":
            both.cancel()
        return result

    with ThreadPoolExecutor(2) as pool:
        try:
            results = list(pool.map(run, (CPSAT, SAT)))
        finally:
            both.cancel()
    return max(
        [early, *results], key=lambda result: (result.status != "unknown", result.count or 0)
    )
