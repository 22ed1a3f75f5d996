"""Running a task on a stream of items, in order, with a bounded number in flight."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from queue import Empty, Queue, SimpleQueue
from threading import Thread
from time import perf_counter
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from sudoku_cp.engines.stop import POLL_SECONDS, Stop
from sudoku_cp.errors import InputError, SudokuError, import_extra
from sudoku_cp.solving.worker import Worker

Item = TypeVar("Item")
Out = TypeVar("Out")
Place: TypeAlias = Literal["here", "thread", "process"]

CHUNK_SECONDS = 0.25
"""Chunks grow until they take about this long, so that sending them costs little."""
LARGEST_CHUNK = 500


class Processes(Executor):
    """An executor of Workers, each started when it is first needed or has died."""

    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._all: set[Worker] = set()
        self._closed = False

    def submit(self, fn: Callable[..., Out], /, *args: Any, **kwargs: Any) -> Future[Out]:
        return self._threads.submit(self._call, partial(fn, *args, **kwargs))

    def _call(self, function: Callable[[], Out]) -> Out:
        try:
            worker = self._idle.get_nowait()
        except Empty:
            self._all.add(worker := Worker())
        if self._closed:
            worker.close()
        try:
            return worker.call(function)
        finally:
            if worker.is_alive:
                self._idle.put(worker)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End all work at once."""
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._all):
            worker.close()
        self._threads.shutdown(wait)


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on a dask.distributed cluster, and how many threads the cluster has."""
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)


class Pause:
    """Stands in a stream where the next item is slow to come."""


def with_pauses(items: Iterable[Item]) -> Iterator[Item | Pause]:
    """Read a little ahead in a thread, so that the caller is never blocked for long."""
    ahead: Queue[list[Item] | Exception] = Queue(4)

    def read() -> None:
        try:
            for item in items:
                ahead.put([item])
            ahead.put([])
        except Exception as error:
            ahead.put(error)

    Thread(target=read, daemon=True).start()
    while True:
        try:
            arrived = ahead.get(timeout=POLL_SECONDS)
        except Empty:
            yield Pause()
            continue
        if isinstance(arrived, Exception):
            raise arrived
        if not arrived:
            return
        yield arrived[0]


def _run_chunk(
    task: Callable[[Item, Stop], Out], chunk: Sequence[Item], stop: Stop | None = None
) -> tuple[list[Out], float]:
    started = perf_counter()
    return [task(item, stop or Stop()) for item in chunk], perf_counter() - started


class Pipeline(Generic[Item, Out]):
    """`task` makes an item's output. `failed` makes it for an item whose worker died.

    `place` says where an item is best done. With an executor of the caller's, all go there.
    """

    def __init__(
        self,
        task: Callable[[Item, Stop], Out],
        failed: Callable[[Item, str], Out],
        jobs: int,
        executor: Executor | None = None,
        place: Callable[[Item], Place] = lambda _: "process",
    ) -> None:
        self._task, self._failed, self._place = task, failed, place
        self._threads, self._processes = ThreadPoolExecutor(jobs), Processes(jobs)
        self._executor = executor
        self._window = 3 * (max(jobs, os.cpu_count() or 1) if executor else jobs)
        self._chunk_size = 1
        self._flying: deque[tuple[Sequence[Item], Future[tuple[list[Out], float]]]] = deque()
        self._stop = Stop()

    def run(self, items: Iterable[Item | Pause]) -> Iterator[tuple[Item, Out]]:
        chunk: list[Item] = []
        try:
            for item in items:
                place = (
                    None
                    if isinstance(item, Pause)
                    else "process"
                    if self._executor
                    else self._place(item)
                )
                if not isinstance(item, Pause) and place == "process":
                    chunk.append(item)
                if chunk and (place != "process" or len(chunk) >= self._chunk_size):
                    self._send(chunk)
                    chunk = []
                if not isinstance(item, Pause) and place != "process":
                    self._start(item, in_thread=place == "thread")
                while self._flying and (
                    len(self._flying) >= self._window or self._flying[0][1].done()
                ):
                    yield from self._collect()
            if chunk:
                self._send(chunk)
            while self._flying:
                yield from self._collect()
        finally:
            self._stop.cancel()
            for _, future in self._flying:
                future.cancel()
            self._processes.shutdown()
            self._threads.shutdown(cancel_futures=True)

    def _start(self, item: Item, in_thread: bool) -> None:
        work = partial(_run_chunk, self._task, [item], self._stop)
        future: Future[tuple[list[Out], float]] = (
            self._threads.submit(work) if in_thread else Future()
        )
        if not in_thread:
            future.set_result(work())
        self._flying.append(([item], future))

    def _send(self, chunk: Sequence[Item]) -> None:
        future: Future[tuple[list[Out], float]] = Future()
        try:
            future = (self._executor or self._processes).submit(_run_chunk, self._task, chunk)
        except RuntimeError as error:  # the caller's pool is broken or shut down
            future.set_exception(error)
        self._flying.append((chunk, future))

    def _collect(self) -> Iterator[tuple[Item, Out]]:
        chunk, future = self._flying[0]
        try:
            outputs, seconds = future.result()
            fitting = int(CHUNK_SECONDS * len(chunk) / max(seconds, 1e-6))
            self._chunk_size = max(1, min(fitting, 2 * self._chunk_size, LARGEST_CHUNK))
        except Exception as error:
            cause = (
                str(error) if isinstance(error, SudokuError) else f"its worker failed: {error!r}"
            )
            outputs = [self._failed(item, cause) for item in chunk]
        self._flying.popleft()
        yield from zip(chunk, outputs, strict=True)
