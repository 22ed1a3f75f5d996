"""Where work is done: in this thread, in another, in a child process, or on a caller's executor."""

from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Literal, TypeAlias, TypeVar

from sudoku_cp.engines.stop import Stop
from sudoku_cp.solving.cluster import run_while_wanted
from sudoku_cp.solving.worker import Worker

Out = TypeVar("Out")
Place: TypeAlias = Literal["here", "thread", "process"]


class Places:
    """Starts work in the place named. A caller's executor takes the threads' and processes'."""

    def __init__(self, jobs: int, executor: Executor | None) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._processes = Processes(jobs)
        self._executor = executor
        self._stop = Stop()

    def start(self, work: Callable[[Stop], Out], place: Place) -> Future[Out]:
        future: Future[Out] = Future()
        if place == "here":
            future.set_result(work(self._stop))
            return future
        executor = self._executor or (self._threads if place == "thread" else self._processes)
        try:
            if isinstance(executor, ThreadPoolExecutor):  # only a thread can watch our stop
                return executor.submit(work, self._stop)
            return executor.submit(run_while_wanted, work)
        except Exception as error:  # the caller's executor is broken or shut down
            future.set_exception(error)
            return future

    def close(self) -> None:
        """End all work at once. The caller's executor is left open."""
        self._stop.cancel()
        self._processes.shutdown()
        self._threads.shutdown(cancel_futures=True)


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
        worker = self._take_worker()
        if self._closed:
            worker.close()
        try:
            return worker.call(function)
        finally:
            self._idle.put(worker)

    def _take_worker(self) -> Worker:
        """An idle worker that still lives, or else a new one."""
        try:
            while not (worker := self._idle.get_nowait()).is_alive:
                worker.close()
                self._all.discard(worker)
        except Empty:
            self._all.add(worker := Worker())
        return worker

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End all work at once."""
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._all):
            worker.close()
        self._threads.shutdown(wait)
