"""Plug-ins that misbehave, each in one way. They are meant for the empty 4x4 grid."""

import os
import subprocess
import sys
from itertools import islice, permutations

from sudoku_cp.plugins import Engine

GRID = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]


def grids(count):
    return [[order[d - 1] for d in GRID] for order in islice(permutations(range(1, 5)), count)]


def raises(puzzle, limit):
    raise KeyError("lost")


def exits(puzzle, limit):
    sys.exit(0)


def dies(puzzle, limit):
    os._exit(7)


def asks(puzzle, limit):
    yield input()


def spins(puzzle, limit):
    yield GRID
    while True:
        pass


def spins_in_c(puzzle, limit):
    yield GRID
    sum(range(10**18))


def lingers(puzzle, limit):
    """Tells the ids of its process and of a child's, then hangs with the GIL held."""
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(100)"])
    print(os.getpid(), child.pid)
    sum(range(10**18))


def chatters(puzzle, limit):
    print("thinking")
    os.write(1, b"still thinking\n")
    return grids(limit)


def returns_nothing(puzzle, limit):
    return None


def yields_rows(puzzle, limit):
    yield [GRID[at : at + 4] for at in range(0, 16, 4)]


def yields_too_few(puzzle, limit):
    yield GRID[1:]


def fourth_is_wrong(puzzle, limit):
    return [*grids(3), sorted(GRID)]


def fourth_is_old(puzzle, limit):
    return [*grids(3), GRID]


def misses_some(puzzle, limit):
    yield GRID


def dies_unless_4x4_is_empty(puzzle, limit):
    return grids(limit) if puzzle.givens == (0,) * 16 else os._exit(7)


class Deaf(Engine):
    """Goes on when it is told to stop, and then claims to have found them all."""

    def run(self, domains, search):
        for grid in grids(24):
            search.found(grid)
        return True


class Forgetful(Engine):
    def run(self, domains, search):
        search.found(GRID)


class Quitter(Engine):
    def run(self, domains, search):
        return False


def too_loose(literals, fresh):
    return [[-a, -b] for a, b in permutations(literals[:4], 2)]


def too_tight(literals, fresh):
    return [[-a, -b] for a, b in permutations(literals, 2)] + [literals]


def wrong_on_many(literals, fresh):
    return [[-a, -b] for a, b in permutations(literals[:12], 2)]


def strays(literals, fresh):
    yield [max(literals) + 1]


def endless(literals, fresh):
    while True:
        yield [-literals[0], -literals[1]]


def stuck(literals, fresh):
    while True:
        pass
