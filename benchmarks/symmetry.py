"""`canonical` beside dobrichev/sudoku-minlexing-tool; then `shuffle` and `dedupe` on many rows.

Both sides go from lines of text to lines of text, and their forms must be equal. The peer's
start-up is taken off its time. It also finds each puzzle's automorphisms, which we do not.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
from common import PROGRAM, classic, interleaved, parser, run, shuffled

import sudoku_cp

THINNED = {1: 20, 8: 10_000, 30: 50_000, 50: 50_000, 70: 30_000, 78: 2000, 80: 100, 81: 4}
"""For grids cut down to so many givens, how many the peer does in a fraction of a second."""
ROWS = 10_000_000
PEAK = (
    "import resource as r, subprocess as s, sys; "
    "totals = s.run(sys.argv[1:], stdout=s.PIPE, text=True).stdout.splitlines()[-1:]; "
    "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss // 1024, 'MB', *totals)"
)


def as_text(puzzles: np.ndarray) -> bytes:
    lines = np.full((len(puzzles), 82), ord("\n"), np.uint8)
    lines[:, :81] = puzzles + ord("0")
    return lines.tobytes().replace(b"0", b".")


def ours(text: bytes) -> bytes:
    lines = np.frombuffer(text.replace(b".", b"0"), np.uint8).reshape(-1, 82)
    return as_text(sudoku_cp.canonical(lines[:, :81] - ord("0")))


def peer(program: Path, source: Path, target: Path) -> None:
    with source.open() as puzzles, target.open("w") as forms:
        subprocess.run([program.resolve()], stdin=puzzles, stdout=forms, check=True)


def thinned(grids: np.ndarray, givens: int, count: int) -> np.ndarray:
    """Puzzles with givens in random cells."""
    kept = np.random.default_rng(givens).random((count, 81)).argsort() < givens
    return np.where(kept, grids[np.arange(count) % len(grids)], 0)


def race(name: str, puzzles: np.ndarray, program: Path, folder: Path) -> None:
    source, nothing, target = folder / "in.txt", folder / "nothing.txt", folder / "out.txt"
    text = as_text(puzzles)
    source.write_bytes(text)
    nothing.touch()
    works = [partial(peer, program, path, target) for path in (nothing, source)]
    mine, start_up, gross = interleaved([partial(ours, text), *works], 3)
    theirs = [line[:81] for line in target.read_bytes().splitlines() if b"\t" in line]
    assert theirs == ours(text).splitlines()
    mine, net = (1e6 * time / len(puzzles) for time in (mine, gross - start_up))
    print(f"{name:16}{mine:10.2f}{net:12.2f}{net / mine:9.1f}x")


def measure(name: str, rows: int, *arguments: object) -> None:
    started = perf_counter()
    outcome = run(sys.executable, "-c", PEAK, *PROGRAM, *arguments).strip()
    print(f"{name:18}{rows:12,} rows {perf_counter() - started:6.1f} s  {outcome}")


def whole_commands(grids: np.ndarray, rows: int, folder: Path) -> None:
    """The large file has random givens, so its rows are distinct, which takes the most memory."""
    train, test, part = folder / "train.txt", folder / "test.txt", rows // 100
    with train.open("wb") as file:
        for seed in range(100):
            moved = sudoku_cp.shuffle(grids[:part], copies=-(-part // len(grids)), seed=seed)
            kept = np.random.default_rng(seed).integers(8, size=(part, 81), dtype=np.uint8) < 3
            puzzles = moved[:part] * kept
            file.write(as_text(puzzles))
    test.write_bytes(as_text(shuffled(puzzles, part)))
    measure("shuffle", 10 * part, "shuffle", test, "--copies", 10, "-o", folder / "more.txt")
    measure("dedupe", rows, "dedupe", train)
    measure("dedupe --against", rows + part, "dedupe", test, "--against", train)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("program", type=Path, help="sudoku-minlexing-tool's executable")
    options.add_argument("--small", action="store_true", help="a hundredth of the rows")
    arguments = options.parse_args()
    divisor = 100 if arguments.small else 1
    sets = {
        name: shuffled(classic(arguments.corpus, name), 50_000 // divisor)
        for name in ("clue17", "hardest11plus")
    }
    grids = sudoku_cp.solve_array(sets["clue17"])[0]
    for givens, count in THINNED.items():
        sets[f"{givens} of 81 given"] = thinned(grids, givens, max(1, count // divisor))
    print(f"{'set':16}{'ours, us':>10}{'peer, us':>12}{'ratio':>10}")
    with tempfile.TemporaryDirectory() as folder:
        for name, puzzles in sets.items():
            race(name, puzzles, arguments.program, Path(folder))
        print()
        whole_commands(grids, ROWS // divisor, Path(folder))


if __name__ == "__main__":
    main()
