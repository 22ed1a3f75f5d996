"""The native engine beside tdoku: the kernel, then whole commands on a million rows.

tdoku is called through ctypes with a limit of 2. The cost of those calls, measured on a
function that does nothing, is taken off its time. Ours is `solve_array`, checking included.
"""

import ctypes
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from common import PROGRAM, classic, interleaved, parser, run, shuffled

import sudoku_cp

SETS = {"clue17": 49158, "top1465": 14650, "hardest11plus": 10000, "hardest1106": 3750}
ROWS = 1_000_000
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


def ours(puzzles: np.ndarray) -> None:
    assert (sudoku_cp.solve_array(puzzles)[1] == 1).all()


def write_dataset(path: Path, puzzles: np.ndarray) -> None:
    comma, newline = (np.full((len(puzzles), 1), ord(c), np.uint8) for c in ",\n")
    columns = [puzzles + ord("0"), comma, sudoku_cp.solve_array(puzzles)[0] + ord("0"), newline]
    path.write_bytes(b"quizzes,solutions\n" + np.concatenate(columns, axis=1).tobytes())


def main() -> None:
    options = parser(__doc__)
    options.add_argument("library", type=Path, help="tdoku as a shared library")
    arguments = options.parse_args()
    print(f"{'set':16}{'ours, us':>10}{'tdoku, us':>11}{'ratio':>8}")
    for name, count in SETS.items():
        puzzles = shuffled(classic(arguments.corpus, name), count)
        works = [partial(ours, puzzles), *peer_and_overhead(arguments.library, puzzles)]
        mine, gross, overhead = (
            1e6 * time / count for time in interleaved(works, 21 if name == "clue17" else 7)
        )
        print(f"{name:16}{mine:10.2f}{gross - overhead:11.2f}{(gross - overhead) / mine:7.1f}x")

    puzzles = shuffled(classic(arguments.corpus, "clue17"), ROWS)
    with tempfile.TemporaryDirectory() as folder:
        dataset, small = Path(folder, "big.csv"), Path(folder, "small.csv")
        write_dataset(dataset, puzzles)
        write_dataset(small, puzzles[: ROWS // 10])
        check = [*PROGRAM, "check", "--jobs", "1"]
        works = [
            partial(run, *check, dataset),
            partial(run, *PROGRAM, "solve", dataset, "-o", Path(folder, "solved.txt")),
            *peer_and_overhead(arguments.library, puzzles),
        ]
        checking, solving, gross, overhead = interleaved(works, 3)
        peaks = [int(run(sys.executable, "-c", PEAK, *check, f)) // 1024 for f in (small, dataset)]
    peer = gross - overhead
    print(f"\n{ROWS:,} rows; tdoku's solving alone takes {peer:.2f} s")
    print(f"check     {checking:.2f} s, {checking / peer:.2f} of that")
    print(f"solve -o  {solving:.2f} s, {solving / peer:.2f} of that")
    print(f"check's peak memory: {peaks[1]} MB, and {peaks[0]} MB on a tenth of the rows")

    line = "".join(map(str, puzzles[0]))
    importing = partial(run, sys.executable, "-c", "from ortools.sat.python import cp_model")
    one, ortools = interleaved([partial(run, *PROGRAM, "solve", line), importing], 11)
    print(
        f"\none puzzle {one:.3f} s, importing ortools {ortools:.3f} s: {one / ortools:.2f} of that"
    )


if __name__ == "__main__":
    main()
