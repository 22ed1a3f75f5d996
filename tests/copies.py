"""What the tests of duplicates and shuffles share."""

from helpers import PUZZLES, puzzles_in

HARD = [str(puzzle) for puzzle in puzzles_in(PUZZLES / "hard.txt")]


def lines(grids):
    return ["".join(map(str, grid)).replace("0", ".") for grid in grids]
