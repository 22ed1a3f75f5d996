"""The native engine beside tdoku: the kernel, then whole commands on a million rows.

tdoku is called through ctypes with a limit of 2. The cost of those calls, measured on a
function that does nothing, is taken off its time. Ours is `solve_array`, checking included, on
each instruction set that this processor has. The commands use the first, as they do for users.
"""

import ctypes
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import PROGRAM, classic, interleaved, parser, run, shuffled

import sudoku_cp
from sudoku_cp.engines.native import _kernel

SETS = {
    "clue17": 49158,
    "rated": 27930,
    "top1465": 14650,
    "hardest11plus": 10000,
    "hardest1106": 3750,
}
ROWS = 1_000_000
SMALL = 20
"""A small run takes one puzzle in so many."""
PEAK = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL); "
    "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
)


def peer_and_overhead(library: Path, puzzles: np.ndarray) -> list[Callable[[], None]]:
    lines = [
        row.tobytes() for row in np.where(puzzles, puzzles + ord("0"), ord(".")).astype(np.uint8)
    ]
    solution, guesses = ctypes.create_string_buffer(82), ctypes.byref(ctypes.c_size_t())
    limit = ctypes.c_size_t(2)

    def call_all(function: Callable[..., int], expected: int | None) -> None:
        counts = {function(line, limit, 0, solution, guesses) for line in lines}
        assert expected is None or counts == {expected}

    solver = ctypes.PyDLL(str(library.resolve())).TdokuSolverDpllTriadSimd
    return [partial(call_all, solver, 1), partial(call_all, ctypes.PyDLL(None).abs, None)]


def ours(puzzles: np.ndarray, path: str) -> None:
    with patch.object(_kernel, "paths", lambda: (path,)):  # as on a processor with no other
        assert (sudoku_cp.solve_array(puzzles)[1] == 1).all()


def write_dataset(path: Path, puzzles: np.ndarray) -> None:
    comma, newline = (np.full((len(puzzles), 1), ord(c), np.uint8) for c in ",\n")
    columns = [puzzles + ord("0"), comma, sudoku_cp.solve_array(puzzles)[0] + ord("0"), newline]
    path.write_bytes(b"quizzes,solutions\n" + np.concatenate(columns, axis=1).tobytes())


def time_kernel(corpus: Path, library: Path, paths: list[str], scale: int) -> None:
    print(f"{'us a puzzle':16}{'tdoku':>8}" + "".join(f"{path:>17}" for path in paths))
    for name, count in SETS.items():
        puzzles = shuffled(classic(corpus, name), count // scale)
        works = peer_and_overhead(library, puzzles)
        works += [partial(ours, puzzles, path) for path in paths]
        times = interleaved(works, 21 if name == "clue17" else 7)
        gross, overhead, *mine = (1e6 * time / len(puzzles) for time in times)
        peer = gross - overhead
        print(f"{name:16}{peer:8.2f}" + "".join(f"{t:10.2f}{peer / t:6.1f}x" for t in mine))


def time_commands(corpus: Path, library: Path, rows: int) -> None:
    puzzles = shuffled(classic(corpus, "clue17"), rows)
    with tempfile.TemporaryDirectory() as folder:
        dataset, small = Path(folder, "big.csv"), Path(folder, "small.csv")
        write_dataset(dataset, puzzles)
        write_dataset(small, puzzles[: rows // 10])
        check = [*PROGRAM, "check", "--jobs", "1"]
        works = [
            partial(run, *check, dataset),
            partial(run, *PROGRAM, "solve", dataset, "-o", Path(folder, "solved.txt")),
            *peer_and_overhead(library, puzzles),
        ]
        checking, solving, gross, overhead = interleaved(works, 3)
        peaks = [int(run(sys.executable, "-c", PEAK, *check, f)) // 1024 for f in (small, dataset)]
    peer = gross - overhead
    print(f"\n{rows:,} rows; tdoku's solving alone takes {peer:.2f} s")
    print(f"check     {checking:.2f} s, {checking / peer:.2f} of that")
    print(f"solve -o  {solving:.2f} s, {solving / peer:.2f} of that")
    print(f"check's peak memory: {peaks[1]} MB, and {peaks[0]} MB on a tenth of the rows")

    line = "".join(map(str, puzzles[0]))
    importing = partial(run, sys.executable, "-c", "from ortools.sat.python import cp_model")
    one, ortools = interleaved([partial(run, *PROGRAM, "solve", line), importing], 11)
    print(
        f"\none puzzle {one:.3f} s, importing ortools {ortools:.3f} s: {one / ortools:.2f} of that"
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("library", type=Path, help="tdoku as a shared library")
    options.add_argument("--simd", choices=_kernel.paths(), help="only the kernel, on this path")
    options.add_argument("--small", action="store_true", help="a short run, to see that it works")
    arguments = options.parse_args()
    paths = [arguments.simd] if arguments.simd else list(_kernel.paths())
    scale = SMALL if arguments.small else 1
    time_kernel(arguments.corpus, arguments.library, paths, scale)
    if not arguments.simd:
        time_commands(arguments.corpus, arguments.library, ROWS // scale)


if __name__ == "__main__":
    main()
