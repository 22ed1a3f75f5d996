"""The C kernel on every path that this processor has. CI also runs this file under sanitizers."""

import os
import random

import numpy as np
import pytest
from helpers import (
    CLASHING,
    EMPTY,
    MULTIPLE,
    SOLUTION,
    UNIQUE,
    UNSOLVABLE,
    mutated,
)

import sudoku_cp
from sudoku_cp.engines.registry import is_installed
from sudoku_cp.engines.stop import Stop
from sudoku_cp.errors import TimeLimitError

if not is_installed("native") and not os.environ.get("CI"):
    pytest.skip("the C extension is not built", allow_module_level=True)

from sudoku_cp.engines.native import _kernel
from sudoku_cp.engines.native.engine import OVER_BUDGET, check_batch, solve_batch


@pytest.fixture(params=_kernel.paths())
def simd(request):
    return request.param


def digits(*lines):
    return np.array([[int(c) for c in line.replace(".", "0")] for line in lines], np.uint8).reshape(
        -1, 81
    )


def test_every_batch_length_around_the_lane_count(simd):
    kinds = digits(UNIQUE, EMPTY, SOLUTION, CLASHING, MULTIPLE, UNSOLVABLE, "1" * 81)
    for length in range(50):
        order = np.arange(length) % len(kinds)
        solutions, counts = solve_batch(kinds[order], 2, Stop(), simd=simd)
        assert counts.tolist() == np.array([1, 2, 1, 0, 2, 0, 0])[order].tolist()
        assert (check_batch(kinds[order], solutions) == (counts > 0)).all()
        assert not solutions[counts == 0].any()


def test_out_of_range_cells_have_no_solution(simd):
    grids = np.repeat(digits(UNIQUE), 246, axis=0)
    grids[np.arange(246), np.arange(246) % 81] = np.arange(10, 256)
    assert not solve_batch(grids, 2, Stop(), simd=simd)[1].any()
    masks = np.array([[0xFFFF] * 81, [0xFE00] * 81, [0] * 81], np.uint16)
    assert solve_batch(masks, 5, Stop(), simd=simd)[1].tolist() == [5, 0, 0]


def test_counts_match_the_reference(simd):
    chance = random.Random(5)
    grids = [mutated(chance, list(map(int, SOLUTION)), chance.randint(28, 45)) for _ in range(150)]
    expected = [sudoku_cp.count(grid, engine="backtrack", limit=40).count for grid in grids]
    assert {0, 1, 40} < set(expected)
    assert solve_batch(np.array(grids, np.uint8), 40, Stop(), simd=simd)[1].tolist() == expected


def test_lanes_that_share_a_puzzle_list_each_solution_once(simd):
    ours, theirs = [], []
    sudoku_cp.count(MULTIPLE, engine=f"native:simd={simd}", limit=10**6, on_solution=ours.append)
    sudoku_cp.count(MULTIPLE, engine="backtrack", limit=10**6, on_solution=theirs.append)
    assert sorted(map(str, ours)) == sorted(map(str, theirs))


def test_a_puzzle_over_budget_does_not_hold_up_the_rest(simd):
    counts = solve_batch(digits(SOLUTION, EMPTY, CLASHING), 10**15, Stop(), budget=100, simd=simd)[
        1
    ]
    assert counts.tolist() == [1, OVER_BUDGET, 0]


def test_it_stops(simd):
    with pytest.raises(TimeLimitError):
        solve_batch(digits(EMPTY), 10**15, Stop(0.05), simd=simd)


def test_the_checker_rejects_any_changed_cell():
    grids = np.repeat(digits(SOLUTION), 81 * 12, axis=0)
    values = np.tile([*range(11), 255], 81)
    grids[np.arange(len(grids)), np.repeat(np.arange(81), 12)] = values
    assert (
        check_batch(np.zeros_like(grids), grids) == (grids == digits(SOLUTION)).all(axis=1)
    ).all()
    latin = np.array([[(r + c) % 9 + 1 for r in range(9) for c in range(9)]], np.uint8)
    swapped = digits(
        SOLUTION[1::-1] + SOLUTION[2:], SOLUTION[9] + SOLUTION[1:9] + SOLUTION[0] + SOLUTION[10:]
    )
    assert not check_batch(digits(EMPTY, EMPTY, EMPTY), np.concatenate([latin, swapped])).any()
    assert not check_batch(digits(UNSOLVABLE), digits(SOLUTION)).any()


def test_buffers_of_the_wrong_size_are_refused(simd):
    with pytest.raises(ValueError, match="buffers"):
        _kernel.solve(simd, bytes(80), bytearray(81), bytearray(8), 2, 9, bool, None)
    with pytest.raises(ValueError, match="buffers"):
        _kernel.check(bytes(81), bytes(80), bytearray(1))
