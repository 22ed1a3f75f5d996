"""The time of a diagnosis, on puzzles whose right diagnosis is known; and of true candidates."""

import json
import random
from pathlib import Path

import numpy as np
from common import PROGRAM, classic, parser, run, seconds

import sudoku_cp

NEARLY_EMPTY = "123" + "." * 78
KEPT_SHARE = 0.7
"""Of a variant's givens and clues, as if its setter were so far along."""
VARIANT_SECONDS = 1


def report(name: str, found: list[sudoku_cp.Diagnosis], right: int) -> None:
    times = [diagnosis.seconds for diagnosis in found]
    figures = f"median {np.median(times):.3f} s, slowest {max(times):.2f} s"
    print(f"{name:32}{right} of {len(found)} as expected; {figures}", flush=True)


def time_commands() -> None:
    for options in (["--candidates"], []):
        taken = seconds(lambda options=options: run(*PROGRAM, "diagnose", *options, NEARLY_EMPTY))
        print(f"{' '.join(['diagnose', *options]):32}{taken:.2f} s in all, on three givens")


def time_candidates(corpus: Path, sample: int, chance: random.Random) -> None:
    lines = (corpus / "variants" / "iss_examples.jsonl").read_text().splitlines()
    found = []
    for line in chance.sample(lines, sample):
        if whole := next(iter(sudoku_cp.read(json.loads(line)["iss"]))).puzzle:
            blank = whole.geometry.blank
            givens = [digit if chance.random() < KEPT_SHARE else blank for digit in whole.givens]
            rules = [r for r in whole.rules if not r.is_clue or chance.random() < KEPT_SHARE]
            loose = sudoku_cp.Puzzle.on(whole.geometry, givens, whole.candidates, rules)
            found.append(sudoku_cp.diagnose(loose, candidates=True, timeout=VARIANT_SECONDS))
    report("loosened variants, done in time", found, sum(bool(d.optimal) for d in found))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sample", type=int, default=100, help="puzzles from each set")
    arguments, chance = options.parse_args(), random.Random(1)
    corpus, sample = arguments.corpus, arguments.sample
    time_commands()
    time_candidates(corpus, sample, random.Random(1))

    unsolvable = classic(corpus, "unsolvable_derived")[: 2 * sample]
    found = [sudoku_cp.diagnose(puzzle) for puzzle in unsolvable]
    report("unsolvable_derived", found, sum(len(d.remove) == 1 for d in found))

    found, right = [], 0
    for givens in chance.sample(classic(corpus, "top1465").tolist(), 3 * sample):
        cell = chance.choice(np.flatnonzero(givens).tolist())
        original = f"r{cell // 9 + 1}c{cell % 9 + 1}={givens[cell]}"
        givens[cell] = chance.choice([digit for digit in range(1, 10) if digit != givens[cell]])
        if len(found) < sample and sudoku_cp.solve(givens).status == "unsolvable":
            found.append(sudoku_cp.diagnose(givens))
            right += original in found[-1].typos
    report("top1465 with a typo", found, right)

    minimal = chance.sample(classic(corpus, "clue17").tolist(), sample)
    found = [sudoku_cp.diagnose(givens) for givens in minimal]
    report("clue17", found, sum(d.redundant == () for d in found))

    for givens in minimal:
        givens[chance.choice(np.flatnonzero(givens).tolist())] = 0
    stated = (f"{sudoku_cp.Puzzle(g)} {d.solution}" for g, d in zip(minimal, found, strict=True))
    found = [sudoku_cp.diagnose(line) for line in stated]
    report("clue17 less a given", found, sum(len(d.add) == 1 for d in found))


if __name__ == "__main__":
    main()
