"""Worker processes for the page's questions. CaDiCaL holds the GIL, so none is solved here."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

from sudoku_cp.engines.stop import POLL_SECONDS, Stop
from sudoku_cp.errors import SudokuError
from sudoku_cp.solving.worker import Worker
from sudoku_cp.web.drafts import Data

T = TypeVar("T")

MOST_WORKERS = 6
"""More are started while all are busy, as with several tabs, up to this many."""
SECONDS_BEFORE_ANOTHER = 1.0
"""How long a question waits for a worker to come free, before one more is started."""


class Workers:
    """Warm workers, each of which has run `warm_up`. One that has to be killed is replaced."""

    def __init__(self, warm_up: Callable[[], object], count: int) -> None:
        self._warm_up = warm_up
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._room = threading.Semaphore(MOST_WORKERS)
        self._open = Stop()
        for _ in range(count):
            self._add()

    def new_stop(self) -> Stop:
        """One for a job. It also expires when the server closes."""
        return Stop(parent=self._open)

    def close(self) -> None:
        """Call off every question. The processes themselves end with this one."""
        self._open.cancel()

    def call(
        self, job: Callable[[], T], stop: Stop, hear: Callable[[Data], None] = lambda _: None
    ) -> T:
        """Wait for a worker, and run a job there. Raises TimeLimitError if it is called off."""
        worker = self._take(stop)
        try:
            return worker.call(job, stop=stop, hear=hear)
        finally:
            self._give_back(worker)

    async def news_of(self, job: Callable[[], object]) -> AsyncIterator[Data]:
        """What a job tells its parent, as it comes, or else its "failure".

        The job is called off when no one listens any more.
        """
        loop, stop = asyncio.get_running_loop(), self.new_stop()
        news: asyncio.Queue[Data | None] = asyncio.Queue()

        def hear(item: Data | None) -> None:
            if item is None or not stop.expired():
                with suppress(RuntimeError):  # the loop has closed
                    loop.call_soon_threadsafe(news.put_nowait, item)

        threading.Thread(target=self._run, args=(job, stop, hear), daemon=True).start()
        try:
            while (item := await news.get()) is not None:
                yield item
        finally:
            stop.cancel()

    def _run(
        self, job: Callable[[], object], stop: Stop, hear: Callable[[Data | None], None]
    ) -> None:
        try:
            self.call(job, stop, hear)
        except Exception as error:
            cause = str(error) if isinstance(error, SudokuError) else f"internal error: {error!r}"
            hear({"failure": cause})
        finally:
            hear(None)

    def _take(self, stop: Stop) -> Worker:
        patience = Stop(SECONDS_BEFORE_ANOTHER)
        while True:
            stop.check()
            with suppress(Empty):
                worker = self._idle.get(timeout=POLL_SECONDS)
                if worker.is_alive:
                    return worker
                self._give_back(worker)
            if patience.expired():
                self._add()
                patience = Stop()

    def _give_back(self, worker: Worker) -> None:
        if worker.is_alive:
            self._idle.put(worker)
        else:
            self._room.release()
            self._add()

    def _add(self) -> None:
        if not self._open.expired() and self._room.acquire(blocking=False):
            threading.Thread(target=self._start, daemon=True).start()

    def _start(self) -> None:
        worker = Worker()
        with suppress(SudokuError):  # its first question will meet the same fault, and report it
            worker.call(self._warm_up)
        self._idle.put(worker)
