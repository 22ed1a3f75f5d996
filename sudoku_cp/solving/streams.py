"""Solving a stream of entries and blocks, in order."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar, cast

from sudoku_cp.engines.stop import Stop
from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.request import Request, check_positive
from sudoku_cp.solving.result import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from sudoku_cp.formats.reading import Item
    from sudoku_cp.solving.block_results import BlockResults
    from sudoku_cp.solving.blocks import Solved
    from sudoku_cp.solving.places import Place

T = TypeVar("T")
Out = TypeVar("Out")
Outcome: TypeAlias = "tuple[Entry, Result] | BlockResults"

SHORTEST_BLOCK_TIMEOUT = 0.05
"""A row of a block has a fixed allowance, so a tighter limit needs single solves."""
BLOCK_SIZES = range(4, 10)
"""Up to 9x9, a cell is one decimal digit."""


class Trickle(Generic[T]):
    """Items that may be slow to come, as from a pipe. Workers' results do not wait for them."""

    def __init__(self, items: Iterable[T]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)


def in_order(
    task: Callable[[T, Stop], Out],
    failed: Callable[[T, str], Out],
    items: Iterable[T],
    jobs: int = 1,
    executor: "Executor | None" = None,
    place: "Callable[[T], Place]" = lambda _: "process",
) -> Iterator[tuple[T, Out]]:
    """Each item with its output, lazily. With one job, all is done here."""
    check_positive("jobs", jobs)
    if jobs == 1 and executor is None:
        return ((item, task(item, Stop())) for item in items)
    from sudoku_cp.solving.parallel import Pipeline
    from sudoku_cp.solving.pauses import with_pauses

    pipeline = Pipeline(task, failed, jobs, executor, place)
    return pipeline.run(with_pauses(items) if isinstance(items, Trickle) else items)


def block_sizes(request: Request) -> list[int]:
    """The sizes of puzzle that this request can take a block at a time."""
    is_hurried = request.timeout is not None and request.timeout < SHORTEST_BLOCK_TIMEOUT
    if is_hurried or request.cross_check or request.limit is not None:
        return []
    return [size for size in BLOCK_SIZES if request.block_engine(size)]


def solve_stream(
    items: "Iterable[Item]", request: Request, jobs: int = 1, executor: "Executor | None" = None
) -> Iterator[Outcome]:
    check_positive("jobs", jobs)
    return _outcomes(items, request, jobs, executor)


def _outcomes(
    items: "Iterable[Item]", request: Request, jobs: int, executor: "Executor | None"
) -> Iterator[Outcome]:
    def place(item: "Item") -> "Place":
        if not isinstance(item, Entry):
            return "thread"
        return "here" if request.is_quick(item) else "process"

    solver = _Solver(request)
    for item, output in in_order(solver.solve, solver.failed, items, jobs, executor, place):
        if isinstance(item, Entry):
            yield item, cast("Result", output)
        elif isinstance(output, str):
            yield from ((entry, request.failed(entry, output)) for entry in item.entries())
        else:
            from sudoku_cp.solving.blocks import outcomes_of

            yield from outcomes_of(item, cast("Solved", output))


class _Solver:
    """A class, not a closure, so that any executor can pickle its methods."""

    def __init__(self, request: Request) -> None:
        self.request = request

    def solve(self, item: "Item", stop: Stop) -> "Result | Solved | str":
        if isinstance(item, Entry):
            return self.request(item, stop)
        from sudoku_cp.solving.blocks import solve_rows

        return solve_rows(item.givens, item.geometry, self.request, stop)

    def failed(self, item: "Item", cause: str) -> "Result | Solved | str":
        """For a block, just the cause."""
        return self.request.failed(item, cause) if isinstance(item, Entry) else cause
