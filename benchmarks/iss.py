"""Every ISS rule: verdicts on ISS's examples, and counts against those of ISS on each engine."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from common import parser

import sudoku_cp
from sudoku_cp import Puzzle

Record = dict[str, Any]


def judge_verdict(puzzle: Puzzle, record: Record, engine: str, seconds: float) -> str:
    result = sudoku_cp.solve(puzzle, engine=engine, timeout=seconds)
    if result.status == "unknown":
        return "undecided"
    is_wrong = result.status == "error" or record["status"] not in (None, result.status)
    if record["solution"] and result.status == "unique":
        is_wrong |= str(result.solution) != record["solution"]
    return "wrong" if is_wrong else "right"


def judge_count(puzzle: Puzzle, record: Record, engine: str, seconds: float) -> str:
    expected = record["solutions"]
    result = sudoku_cp.count(puzzle, engine=engine, timeout=seconds, limit=expected + 1)
    if not result.exact and result.count <= expected:
        return "undecided"
    return "right" if result.count == expected else "wrong"


def outcomes(
    path: Path, judge: Callable[[Puzzle, Record], str], every: int
) -> Iterator[tuple[str, float]]:
    """Each puzzle's outcome, and the seconds from its text to that."""
    for record in map(json.loads, path.read_text().splitlines()[::every]):
        start = time.perf_counter()
        (entry,) = sudoku_cp.read(json.dumps({"iss": record["iss"]}))
        outcome = judge(entry.puzzle, record) if entry.puzzle else "refused"
        if outcome != "right":
            print(f"  {outcome:10}{record['name']}  {entry.error or ''}", flush=True)
        yield outcome, time.perf_counter() - start


def report(label: str, results: list[tuple[str, float]]) -> None:
    counts = Counter(outcome for outcome, _ in results)
    print(
        f"{label:20} {counts['right']} of {len(results)} right "
        f"({counts['right'] / len(results):.1%}), {counts['undecided']} undecided, "
        f"{counts['wrong']} wrong, {counts['refused']} refused, "
        f"median {median(seconds for _, seconds in results):.3f} s",
        flush=True,
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--examples", nargs="*", default=["auto"], metavar="ENGINE")
    options.add_argument(
        "--counts", nargs="*", default=["auto", "cpsat", "sat", "backtrack"], metavar="ENGINE"
    )
    options.add_argument("--seconds", type=float, default=10, help="for each puzzle")
    options.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth puzzle")
    arguments = options.parse_args()
    for name, judge in (("examples", judge_verdict), ("counts", judge_count)):
        path = arguments.corpus / "variants" / f"iss_{name}.jsonl"
        for engine in getattr(arguments, name):
            on_engine = partial(judge, engine=engine, seconds=arguments.seconds)
            report(f"{name}, {engine}", list(outcomes(path, on_engine, arguments.every)))


if __name__ == "__main__":
    main()
