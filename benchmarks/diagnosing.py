"""The time of a diagnosis, on puzzles whose right diagnosis is known."""

import random

import numpy as np
from common import classic, parser

import sudoku_cp

SAMPLE = 100


def report(name: str, found: list[sudoku_cp.Diagnosis], right: int) -> None:
    times = [diagnosis.seconds for diagnosis in found]
    figures = f"median {np.median(times):.3f} s, slowest {max(times):.2f} s"
    print(f"{name:32}{right} of {len(found)} as expected; {figures}", flush=True)


def main() -> None:
    corpus, chance = parser(__doc__).parse_args().corpus, random.Random(1)
    found = [sudoku_cp.diagnose(puzzle) for puzzle in classic(corpus, "unsolvable_derived")]
    report("unsolvable_derived", found, sum(len(d.remove) == 1 for d in found))

    found, right = [], 0
    for givens in chance.sample(classic(corpus, "top1465").tolist(), 3 * SAMPLE):
        cell = chance.choice(np.flatnonzero(givens).tolist())
        original = f"r{cell // 9 + 1}c{cell % 9 + 1}={givens[cell]}"
        givens[cell] = chance.choice([digit for digit in range(1, 10) if digit != givens[cell]])
        if len(found) < SAMPLE and sudoku_cp.solve(givens).status == "unsolvable":
            found.append(sudoku_cp.diagnose(givens))
            right += original in found[-1].typos
    report("top1465 with a typo", found, right)

    minimal = chance.sample(classic(corpus, "clue17").tolist(), SAMPLE)
    found = [sudoku_cp.diagnose(givens) for givens in minimal]
    report("clue17", found, sum(d.redundant == () for d in found))

    for givens in minimal:
        givens[chance.choice(np.flatnonzero(givens).tolist())] = 0
    stated = (f"{sudoku_cp.Puzzle(g)} {d.solution}" for g, d in zip(minimal, found, strict=True))
    found = [sudoku_cp.diagnose(line) for line in stated]
    report("clue17 less a given", found, sum(len(d.add) == 1 for d in found))


if __name__ == "__main__":
    main()
