"""A solver for classic puzzles of any size: try each digit in the cell that has the fewest."""


def solve(puzzle, limit):
    geometry = puzzle.geometry
    named_houses = [*geometry.rows, *geometry.columns, *geometry.boxes]
    houses = [geometry.indexes(house) for house in named_houses]
    grid = list(puzzle.givens)
    peers = [{p for house in houses if at in house for p in house} for at in range(len(grid))]

    def search():
        blanks = [at for at, digit in enumerate(grid) if digit not in geometry.digits]
        if not blanks:
            if not puzzle.faults(grid):
                yield grid
            return
        left = {at: set(geometry.digits) - {grid[peer] for peer in peers[at]} for at in blanks}
        cell = min(blanks, key=lambda at: len(left[at]))
        for digit in left[cell]:
            grid[cell] = digit
            yield from search()
        grid[cell] = puzzle.givens[cell]  # blank again

    yield from search()
