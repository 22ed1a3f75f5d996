"""Our ratings beside Sukaku Explainer's, and our speed beside skfr's: whole processes, one core.

The correlation is on the half of the set that the ratings were not tuned on. `explain` itself
checks each step against the solution, so every puzzle must come out unique.
"""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import PROGRAM, classic, parser, run, seconds, shuffled

from sudoku_cp.analysis.explain.singles import rate_singles
from sudoku_cp.model.geometry import CLASSIC


def ranks(values: list[float]) -> np.ndarray:
    """Ties share their mean rank."""
    _, group, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[group]


def write(puzzles: np.ndarray, path: Path) -> Path:
    ends = np.full((len(puzzles), 1), ord("\n"), np.uint8)
    text = np.hstack([puzzles + ord("0"), ends]).tobytes()
    path.write_bytes(text.replace(b"0", b"."))
    return path


def rated(path: Path) -> tuple[list[float], list[str], float]:
    """The ratings, the grades, and the seconds that they took."""
    output: list[str] = []
    spent = seconds(lambda: output.append(run(*PROGRAM, "explain", "--format", "line", path)))
    _, ratings, grades = zip(*map(str.split, output[0].splitlines()), strict=True)
    return list(map(float, ratings)), list(grades), spent


def skfr_seconds(program: Path, path: Path) -> float:
    command, one_core = [program.resolve(), f"-i{path.stem}"], {"OMP_NUM_THREADS": "1"}
    spent = seconds(
        lambda: subprocess.run(
            command, cwd=path.parent, env=os.environ | one_core, capture_output=True, check=False
        )
    )
    answers = path.with_name(f"{path.stem}_rat.txt").read_text()
    assert answers.count("ED=") == path.read_text().count("\n")
    return spent


def report_ratings(corpus: Path, folder: Path, every: int, skfr: Path | None) -> None:
    lines = (corpus / "classic" / "rated.txt").read_text().splitlines()[1::2][::every]
    puzzles = classic(corpus, "rated")[1::2][::every]
    path = write(puzzles, folder / "rated.txt")
    ours, grades, spent = rated(path)
    published = [float(line.split()[1]) for line in lines]
    print(f"Spearman {np.corrcoef(ranks(ours), ranks(published))[0, 1]:.3f} on {len(ours)} puzzles")
    print(f"ours {spent:.1f} s", flush=True)
    if skfr:
        theirs = skfr_seconds(skfr, path)
        print(f"skfr {theirs:.1f} s; we take {spent / theirs:.1f} times as long", flush=True)
    forms = np.concatenate([shuffled(p[None], 1, seed) for seed, p in enumerate(puzzles[::4])])
    again = rated(write(forms, folder / "shuffled.txt"))[1]
    changed = sum(a != b for a, b in zip(again, grades[::4], strict=True))
    print(f"shuffling changed {changed} of {len(again)} grades", flush=True)


def report_singles(corpus: Path, folder: Path, count: int) -> None:
    """With 17 givens, these are the longest climbs that singles can have."""
    sparse = classic(corpus, "clue17")
    easy = sparse[~np.isnan(rate_singles(sparse, CLASSIC))]
    path = write(shuffled(easy, count), folder / "easy.txt")
    for form in ("line", "csv"):
        command = [*PROGRAM, "explain", "--format", form, path, "-o", folder / f"out.{form}"]
        spent = seconds(lambda command=command: run(*command))
        print(f"{count:,} singles-only puzzles as {form}: {spent:.1f} s", flush=True)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--skfr", type=Path, help="the program of dobrichev/skfr")
    options.add_argument("--every", type=int, default=1, help="take only every Nth puzzle")
    options.add_argument("--extreme", action="store_true", help="time rated_extreme.txt too")
    given = options.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        report_ratings(given.corpus, folder, given.every, given.skfr)
        report_singles(given.corpus, folder, 1_000_000 // given.every)
        if given.extreme:
            puzzles = classic(given.corpus, "rated_extreme")[:: given.every]
            spent = rated(write(puzzles, folder / "extreme.txt"))[2]
            print(f"rated_extreme: {spent / len(puzzles):.1f} s a puzzle")


if __name__ == "__main__":
    main()
