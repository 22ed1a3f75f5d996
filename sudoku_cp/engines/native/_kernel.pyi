from collections.abc import Callable
from typing import Any

def paths() -> tuple[str, ...]:
    """The instruction sets that this processor can run, fastest first."""

def solve(
    path: str,
    givens: Any,
    marks: Any,
    solutions: Any,
    counts: Any,
    limit: int,
    budget: int,
    stopped: Callable[[], bool],
    report: Callable[[bytes], bool] | None,
    /,
) -> tuple[bool, int]:
    """Solve n puzzles; return whether it finished, and its guesses. See `Batch` in kernel.h.

    The buffers are contiguous: `givens` is n * 81 uint8, `marks` is empty or 81 uint16, `counts`
    is n int64, and `solutions` is n * 81 uint8, or twice that to take second solutions too.
    """

def check(path: str, givens: Any, grids: Any, verdicts: Any, /) -> None:
    """Set each of n verdict bytes to whether that grid (81 uint8) solves those givens."""
