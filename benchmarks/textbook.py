"""Our cpsat and sat engines beside the textbook use of the same libraries.

The textbook builds the model anew for each puzzle, takes a fresh default solver, solves,
forbids that grid and solves again. Its clauses go straight to the solver, group by group, which
is the fastest plain way to load them. Imports are excluded on both sides.
"""

from functools import partial
from itertools import combinations

import numpy as np
from common import classic, parser, seconds, shuffled
from ortools.sat.python import cp_model
from pysat.solvers import Solver

import sudoku_cp

SQUARE = np.arange(81).reshape(9, 9)
BOXES = SQUARE.reshape(3, 3, 3, 3).transpose(0, 2, 1, 3).reshape(9, 9)
HOUSES = np.concatenate([SQUARE, SQUARE.T, BOXES]).tolist()
GROUPS = [[9 * cell + digit for digit in range(1, 10)] for cell in range(81)]
GROUPS += [[9 * cell + digit for cell in house] for house in HOUSES for digit in range(1, 10)]
"""The literals of which exactly one is true: a cell's digits, and a digit's places in a house."""


def textbook_cpsat(givens: list[int]) -> None:
    model = cp_model.CpModel()
    cells = [model.new_int_var(given or 1, given or 9, "") for given in givens]
    for house in HOUSES:
        model.add_all_different(cells[at] for at in house)
    solver = cp_model.CpSolver()
    assert solver.solve(model) == cp_model.OPTIMAL
    model.add_forbidden_assignments(cells, [[solver.value(cell) for cell in cells]])
    assert solver.solve(model) == cp_model.INFEASIBLE


def textbook_sat(givens: list[int]) -> None:
    with Solver(name="cadical195") as solver:
        add = solver.add_clause
        for group in GROUPS:
            add(group)
            for one, other in combinations(group, 2):
                add([-one, -other])
        for cell, given in enumerate(givens):
            if given:
                add([9 * cell + given])
        assert solver.solve()
        solver.add_clause([-literal for literal in solver.get_model() if literal > 0])
        assert not solver.solve()


def ours(engine: str, givens: list[int]) -> None:
    assert sudoku_cp.solve(givens, engine=engine).status == "unique"


def main() -> None:
    corpus = parser(__doc__).parse_args().corpus
    print(f"{'engine':8}{'set':16}{'ours, ms':>10}{'textbook, ms':>14}{'ratio':>8}")
    for engine, textbook in (("cpsat", textbook_cpsat), ("sat", textbook_sat)):
        for name in ("clue17", "hardest11plus"):
            count = 60 if (engine, name) == ("cpsat", "hardest11plus") else 600
            warm_up, *puzzles = shuffled(classic(corpus, name), count + 1).tolist()
            works = (partial(ours, engine), textbook)
            for work in works:
                work(warm_up)
            totals = np.zeros(2)
            for part in np.array_split(puzzles, 6):
                totals += [sum(seconds(partial(w, p)) for p in part.tolist()) for w in works]
            mine, theirs = 1000 * totals / count
            print(f"{engine:8}{name:16}{mine:10.2f}{theirs:14.2f}{theirs / mine:7.1f}x", flush=True)


if __name__ == "__main__":
    main()
