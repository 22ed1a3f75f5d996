"""A child process that runs functions for this one, and can be ended at any moment.

Unlike a process pool's workers, one that dies takes only its own call with it, and it never
imports the caller's script, so that needs no `if __name__ == "__main__"`.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

import cloudpickle

from sudoku_cp.errors import EngineError, TimeLimitError

T = TypeVar("T")


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[[], T], seconds: float | None = None) -> T:
        """Run a function there. If the worker dies or overruns `seconds`, it is gone for good."""
        request = cloudpickle.dumps(function)
        overran = threading.Event()

        def end() -> None:
            overran.set()
            self._process.kill()

        watchdog = threading.Timer(min(seconds or 0, threading.TIMEOUT_MAX), end)
        watchdog.daemon = True
        try:
            if seconds is not None:
                watchdog.start()
            _send(self._requests, request)
            result, error = pickle.loads(pickle.load(self._replies))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.close()
            if overran.is_set():
                raise TimeLimitError("it overran the time limit and was ended") from None
            code = self._process.returncode
            how = f"signal {-code}" if code < 0 else f"exit code {code}"
            raise EngineError(f"the worker process died ({how})") from None
        finally:
            watchdog.cancel()
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """The child's main loop. It ends, even in mid-call, when the parent goes away."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a solver prints must stay out of the replies
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        reply: tuple[Any, Exception | None]
        try:
            reply = pickle.loads(requests.get())(), None
        except Exception as error:
            reply = None, error
        try:
            _send(replies, cloudpickle.dumps(reply))
        except OSError:
            os._exit(0)
