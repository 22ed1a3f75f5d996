"""The exit codes. Where several apply, a command returns the highest."""

from collections.abc import Container

DONE = 0
NO = 1
USAGE = 2
UNKNOWN = 3
ERROR = 4
INTERRUPTED = 130
READER_GONE = 141
"""A pipe was closed, as by `head`: what a shell reports for SIGPIPE."""

FAULTS = {"invalid": USAGE, "unsupported": USAGE, "unknown": UNKNOWN, "error": ERROR}
"""For the statuses that are no verdict."""
NOT_UNIQUE = ("multiple", "unsolvable")


def code_for(status: str, refusals: Container[str] = ()) -> int:
    """`refusals` are the verdicts that mean "no" to the command."""
    return NO if status in refusals else FAULTS.get(status, DONE)
