"""`native` against `sat` on 100,000 seeded random puzzles with none, one and many solutions."""

import numpy as np

import sudoku_cp

COUNT = 100_000


def main() -> None:
    random = np.random.default_rng(1)
    minimal = np.array([puzzle.givens for puzzle in sudoku_cp.generate(COUNT // 10, seed=1)])
    puzzles, grids = (
        np.tile(array, (10, 1)) for array in (minimal, sudoku_cp.solve_array(minimal)[0])
    )
    for change in (0 * grids, random.integers(1, 10, grids.shape), grids, grids):
        rows = np.flatnonzero(random.random(COUNT) < 0.5)
        cells = random.integers(0, 81, len(rows))
        puzzles[rows, cells] = change[rows, cells]
    solutions, counts = sudoku_cp.solve_array(puzzles)
    agreed = 0
    for result, solution, count in zip(
        sudoku_cp.solve_many(puzzles, engine="sat"), solutions, counts, strict=True
    ):
        same = result.status == ("unsolvable", "unique", "multiple")[count]
        agreed += same and (count != 1 or result.solution.flat == tuple(solution))
    print(f"agreed on {agreed} of {COUNT}; none, one, many: {np.bincount(counts).tolist()}")


if __name__ == "__main__":
    main()
