"""The choice of engine. docs/engines.md gives the measurements behind it."""

from time import perf_counter

from sudoku_cp.engines.registry import Configuration, is_installed, load
from sudoku_cp.engines.stop import Stop
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.result import CountResult, extend
from sudoku_cp.solving.verdict import Question, ask

NATIVE, SAT, BACKTRACK, CPSAT = map(Configuration, ("native", "sat", "backtrack", "cpsat"))

HEAD_START_SECONDS = 2.0
"""How long the first choice has a puzzle to itself before a rival races it."""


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
    if first == NATIVE:  # a few pencilmark puzzles need clause learning
        probe = _race(NATIVE, SAT, Question(puzzle), stop)
        if question == Question(puzzle):
            return probe
        return ask(SAT if probe.engine == SAT.name else NATIVE, question, stop)
    if (puzzle.rules or puzzle.size > 25) and question.listener is None:
        return _race(SAT, CPSAT, question, stop)  # CP-SAT wins on some long sums and large grids
    return ask(first, question, stop)


def _race(
    first: Configuration, rival: Configuration, question: Question, stop: Stop
) -> CountResult:
    """If the first choice does not answer soon, run both, a thread each, until one does."""
    early = ask(first, question, Stop(HEAD_START_SECONDS, stop))
    if early.status == "unsupported":
        return ask(rival, question, stop)
    if early.status != "unknown" or stop.expired():
        return early
    from concurrent.futures import ThreadPoolExecutor

    load(rival.name)  # an import would crawl beside CaDiCaL, which holds the GIL
    both = Stop(parent=stop)

    def run(configuration: Configuration) -> CountResult:
        result = ask(configuration, question, both)
        if result.status != "unknown":
            both.cancel()
        return result

    with ThreadPoolExecutor(2) as pool:
        try:
            results = list(pool.map(run, (rival, first)))
        finally:
            both.cancel()
    return max(
        [early, *results], key=lambda result: (result.status != "unknown", result.count or 0)
    )
