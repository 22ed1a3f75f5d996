"""The errors that sudoku-cp raises on purpose."""

import importlib
from types import ModuleType


class SudokuError(Exception):
    """The base class of every error that sudoku-cp raises.

    >>> from sudoku_cp import solve
    >>> try:
    ...     solve("123")
    ... except SudokuError as error:
    ...     print(type(error).__name__)
    InputError
    """


class InputError(SudokuError, ValueError):
    """A puzzle, rule, file or option is wrong. The message names the place and the cause.

    >>> from sudoku_cp import rules
    >>> try:
    ...     rules.Cage("r1c1 r1c2", total="ten")
    ... except InputError as error:
    ...     print(error)
    cage, 'total': expected a whole number, not 'ten'
    """


class UnsupportedError(SudokuError):
    """The request is well formed, but this engine, format or installation cannot meet it.

    An engine raises it to decline a puzzle, whose status is then `unsupported`.

    >>> from sudoku_cp import Puzzle, solve
    >>> solve(Puzzle(size=4), engine="native").status
    'unsupported'
    """


class EngineError(SudokuError):
    """An engine crashed or gave an answer that failed its check."""


class TimeLimitError(SudokuError):
    """A time limit ended the work before it had an answer."""


class ShortfallError(SudokuError):
    """Fewer different puzzles could be made than were asked for."""


class CertificateError(SudokuError):
    """A certificate does not prove what it claims.

    >>> from sudoku_cp import verify
    >>> try:
    ...     verify("no such folder")
    ... except CertificateError as error:
    ...     print("not proved")
    not proved
    """


def is_interruption(error: BaseException | None) -> bool:
    """Whether Ctrl-C is behind an error: C extensions turn one during import into their own."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise UnsupportedError(
            f"this needs the '{extra}' extra: run pip install '.[{extra}]' "
            f"in the sudoku-cp folder ({error})"
        ) from None
