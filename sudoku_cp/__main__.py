"""The process around the command line: signals and the exit code."""

import os
import signal
import sys
from typing import NoReturn


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a thread a core
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.stderr is None:  # it is closed, and `print` would turn to standard output
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.set_inheritable(2, True)
        sys.stderr = os.fdopen(2, "w")
    try:
        from sudoku_cp.cli.app import run

        code = run(sys.argv[1:])
    except KeyboardInterrupt:  # while it was still being imported
        code = 130
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(code)


if __name__ == "__main__":
    main()
