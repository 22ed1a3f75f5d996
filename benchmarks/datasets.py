"""`check` on the same puzzles in each container, and on rows that fail, beside a clean CSV.

Each ratio is of whole commands. Peak memory is also given at a tenth of the rows: it should be
the same. It needs the extra `parquet`.
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from common import PROGRAM, classic, parser, shuffled

import sudoku_cp

EXTRA_GIVENS = 0.25  # the share of the blanks that are filled, for puzzles as easy as Kaggle's
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT).returncode
print(code, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
"""A small process starts each command, or the memory of this one would count as the command's."""

Write = Callable[[Path, np.ndarray, np.ndarray], object]


def texts(grids: np.ndarray) -> list[str]:
    return [row.decode() for row in (grids + ord("0")).view("S81")[:, 0].tolist()]


def as_csv(path: Path, puzzles: np.ndarray, solutions: np.ndarray) -> None:
    rows = zip(texts(puzzles), texts(solutions), strict=True)
    path.write_text("puzzle,solution\n" + "".join(f"{p},{s}\n" for p, s in rows))


def objects(puzzles: np.ndarray, solutions: np.ndarray, form: str = '"{}"') -> Iterable[str]:
    """`form` is of a grid, and has its cells with commas between if it is a list."""
    join = ", ".join if "[" in form else str
    for pair in zip(texts(puzzles), texts(solutions), strict=True):
        puzzle, solution = (form.format(join(grid)) for grid in pair)
        yield f'{{"puzzle": {puzzle}, "solution": {solution}}}'


def as_parquet(path: Path, puzzles: object, solutions: object) -> None:
    pyarrow.parquet.write_table(pa.table({"puzzle": puzzles, "solution": solutions}), path)


def lists(grids: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(grids.ravel(), 81)


def changed(grids: np.ndarray, cells: slice, digit: int) -> np.ndarray:
    copy = grids.copy()
    copy[:, cells] = digit
    return copy


CASES: dict[str, Write] = {
    "clean.csv": as_csv,
    "multiple.csv": lambda path, p, s: as_csv(path, changed(p, slice(18), 0), s),
    "clashing.csv": lambda path, p, s: as_csv(path, changed(p, slice(2), 5), s),
    "wrong-answers.csv": lambda path, p, s: as_csv(path, p, changed(s, slice(40, 42), 5)),
    "strings.jsonl": lambda path, p, s: path.write_text("\n".join(objects(p, s))),
    "lists.jsonl": lambda path, p, s: path.write_text("\n".join(objects(p, s, "[{}]"))),
    "array.json": lambda path, p, s: path.write_text(f"[{', '.join(objects(p, s))}]"),
    "strings.parquet": lambda path, p, s: as_parquet(path, texts(p), texts(s)),
    "lists.parquet": lambda path, p, s: as_parquet(path, lists(p), lists(s)),
    "digits.npy": lambda path, p, s: np.save(path, p),
    "one-hot.npy": lambda path, p, s: np.save(path, p[:, :, None] == np.arange(1, 10)),
    "digits.npz": lambda path, p, s: np.savez(path, puzzles=p, solutions=s),
}


def measured(path: Path) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    command = [sys.executable, "-c", MEASURE, *PROGRAM, "check", str(path)]
    code, seconds, kilobytes = map(json.loads, subprocess.check_output(command).split())
    if code not in (0, 1):
        raise SystemExit(f"check failed on {path.name}")
    return seconds, kilobytes / 1024


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--rows", type=int, default=1_000_000)
    options.add_argument("--rounds", type=int, default=1)
    options.add_argument("--only", default="", metavar="TEXT", help="the cases that hold this")
    arguments = options.parse_args()
    puzzles = shuffled(classic(arguments.corpus, "clue17"), arguments.rows)
    solutions, _ = sudoku_cp.solve_array(puzzles)
    filled = np.random.default_rng(1).random(puzzles.shape, np.float32) < EXTRA_GIVENS
    puzzles[filled] = solutions[filled]
    tenth = arguments.rows // 10
    with TemporaryDirectory() as folder:
        as_csv(base := Path(folder, "base.csv"), puzzles, solutions)
        for name in filter(lambda name: arguments.only in name, CASES):
            CASES[name](path := Path(folder, name), puzzles[:tenth], solutions[:tenth])
            _, small_peak = measured(path)
            CASES[name](path, puzzles, solutions)
            rounds = [(*measured(path), measured(base)[0]) for _ in range(arguments.rounds)]
            seconds, peak, base_seconds = map(median, zip(*rounds, strict=True))
            memory = f"{peak:4.0f} MB, {small_peak:4.0f} MB at a tenth"
            print(f"{name:18} {seconds:6.2f} s {seconds / base_seconds:5.2f}x {memory}", flush=True)
            path.unlink()


if __name__ == "__main__":
    main()
