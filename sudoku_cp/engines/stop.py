"""Stopping a search: at a deadline, on request, or on Ctrl-C."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic
from typing import TypeVar

from sudoku_cp.errors import TimeLimitError

T = TypeVar("T")

POLL_SECONDS = 0.05

_local = threading.local()


class Stop:
    """Expires at its deadline, when it is cancelled, or when its parent expires."""

    def __init__(self, seconds: float | None = None, parent: "Stop | None" = None) -> None:
        self._deadline = inf if seconds is None else monotonic() + seconds
        self._parent = parent
        self._on_cancel: list[Callable[[], None]] = []

    def sooner(self, seconds: float) -> "Stop":
        """A stop that expires so long before this one's deadline."""
        return Stop(self._deadline - monotonic() - seconds, self)

    @property
    def seconds_left(self) -> float:
        return min(self._deadline - monotonic(), self._parent.seconds_left if self._parent else inf)

    def cancel(self) -> None:
        self._deadline = -inf
        for action in list(self._on_cancel):
            action()

    @contextmanager
    def calling(self, action: Callable[[], None]) -> Iterator[None]:
        """Call an action if this is cancelled meanwhile, to end a wait that cannot watch it."""
        self._on_cancel.append(action)
        try:
            yield
        finally:
            self._on_cancel.remove(action)

    def expired(self) -> bool:
        return monotonic() >= self._deadline or bool(self._parent and self._parent.expired())

    def check(self) -> None:
        if self.expired():
            raise TimeLimitError("the time limit was reached")


def run_aside(work: Callable[[], T], stop: Stop, nudge: Callable[[], object] | None = None) -> T:
    """Run native code outside the main thread, so that the main thread can still take Ctrl-C.

    `work` must watch `stop`, or end when `nudge` is called. In the main thread PySAT turns
    Ctrl-C into an error of its own and leaves the signal blocked, and CP-SAT ignores it.
    Calls may be nested: work that is aside already, and needs no nudge, is simply run.
    """
    if nudge is None and threading.current_thread() is not threading.main_thread():
        return work()
    from concurrent.futures import ThreadPoolExecutor

    if getattr(_local, "pid", None) != os.getpid():  # a fork does not copy the helper
        _local.pid, _local.helper = os.getpid(), ThreadPoolExecutor(1)
    helper: ThreadPoolExecutor = _local.helper
    try:
        future = helper.submit(work)
        while True:
            try:
                return future.result(POLL_SECONDS)
            except TimeoutError:
                if future.done():
                    return future.result()
                if nudge and stop.expired():
                    nudge()
    except KeyboardInterrupt:
        stop.cancel()
        idle = helper.submit(threading.Event().set)
        while not idle.done():
            if nudge:
                nudge()
            threading.Event().wait(0.01)
        raise
