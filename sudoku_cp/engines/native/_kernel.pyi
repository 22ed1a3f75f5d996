from collections.abc import Callable
from typing import Any

def paths() -> tuple[str, ...]:
    """The instruction sets that this processor can run, fastest first."""

def solve(
    path: str,
    cells: Any,
    solutions: Any,
    counts: Any,
    limit: int,
    budget: int,
    stopped: Callable[[], bool],
    report: Callable[[bytes], bool] | None,
    /,
) -> tuple[bool, int]:
    """Solve n puzzles; return whether it finished, and its guesses. See `Batch` in kernel.h.

    The buffers are contiguous: `cells` is n * 81 digits (uint8) or masks (uint16), `solutions`
    is n * 81 uint8, or twice that to take second solutions too, and `counts` is n int64.
    """

def check(path: str, givens: Any, grids: Any, verdicts: Any, /) -> None:
    """Set each of n verdict bytes to whether that grid (81 uint8) solves those givens."""
