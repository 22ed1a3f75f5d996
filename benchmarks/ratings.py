"""Our ratings against Sukaku Explainer's, on the half of the set that they were not tuned on.

`explain` itself checks each step against the solution, so every puzzle must come out unique.
"""

import numpy as np
from common import classic, parser, shuffled

import sudoku_cp


def ranks(values: list[float]) -> np.ndarray:
    """Ties share their mean rank."""
    _, group, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[group]


def explained(puzzles: np.ndarray) -> list[sudoku_cp.Explanation]:
    found = [sudoku_cp.explain(puzzle) for puzzle in puzzles]
    assert all(explanation.status == "unique" for explanation in found)
    return found


def main() -> None:
    corpus = parser(__doc__).parse_args().corpus
    lines = (corpus / "classic" / "rated.txt").read_text().splitlines()[1::2]
    puzzles = classic(corpus, "rated")[1::2]
    found = explained(puzzles)
    ours, published = [e.rating for e in found], [float(line.split()[1]) for line in lines]
    print(
        f"Spearman {np.corrcoef(ranks(ours), ranks(published))[0, 1]:.3f} on {len(found)} puzzles"
    )
    print(f"median {np.median([e.seconds for e in found]):.3f} s a puzzle")
    again = explained(
        np.concatenate([shuffled(p[None], 1, seed) for seed, p in enumerate(puzzles[::4])])
    )
    changed = sum(a.grade != b.grade for a, b in zip(again, found[::4], strict=True))
    print(f"shuffling changed {changed} of {len(again)} grades", flush=True)
    times = [e.seconds for e in explained(classic(corpus, "rated_extreme"))]
    print(f"rated_extreme: median {np.median(times):.1f} s, slowest {max(times):.1f} s")


if __name__ == "__main__":
    main()
