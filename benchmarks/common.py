"""What the benchmarks share: the corpus, shuffled puzzles, and timing."""

import argparse
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter

import numpy as np

PROGRAM = [sys.executable, "-m", "sudoku_cp"]


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("corpus", type=Path, help="the corpus folder; see docs/benchmarks.md")
    return made


def classic(corpus: Path, name: str) -> np.ndarray:
    """A set of 9x9 puzzles as an (n, 81) array of digits."""
    lines = (corpus / "classic" / f"{name}.txt").read_text().replace(".", "0").splitlines()
    return np.array([list(line[:81].encode()) for line in lines], np.uint8) - ord("0")


def shuffled(puzzles: np.ndarray, count: int, seed: int = 1) -> np.ndarray:
    """Equivalent forms of the puzzles: lines permuted, perhaps transposed, digits relabelled."""
    random = np.random.default_rng(seed)

    def orders(*shape: int) -> np.ndarray:
        return random.random((count, *shape)).argsort(-1).astype(np.uint8)

    rows, columns = ((3 * orders(3)[:, :, None] + orders(3, 3)).reshape(count, 9) for _ in "rc")
    cells = 9 * rows[:, :, None] + columns[:, None, :]
    cells = np.where(random.random((count, 1, 1)) < 0.5, cells, cells.transpose(0, 2, 1))
    chosen = puzzles[random.permutation(max(count, len(puzzles)))[:count] % len(puzzles)]
    labels = np.concatenate([np.zeros((count, 1), np.uint8), orders(9) + 1], axis=1)
    return np.take_along_axis(labels, np.take_along_axis(chosen, cells.reshape(count, 81), 1), 1)


def seconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def interleaved(works: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """The median time of each, taking turns so that all see the same machine."""
    return np.median([[seconds(work) for work in works] for _ in range(rounds)], axis=0).tolist()


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout
