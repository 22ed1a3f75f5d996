"""The errors that sudoku-cp raises on purpose."""

import importlib
from types import ModuleType


class SudokuError(Exception):
    """The base class of every error that sudoku-cp raises."""


class InputError(SudokuError, ValueError):
    """A puzzle, rule, file or option is wrong. The message names the place and the cause."""


class UnsupportedError(SudokuError):
    """The request is well formed, but this engine, format or installation cannot meet it."""


class EngineError(SudokuError):
    """An engine crashed or gave an answer that failed its check."""


class TimeLimitError(SudokuError):
    """A time limit ended the work before it had an answer."""


class ShortfallError(SudokuError):
    """Fewer different puzzles could be made than were asked for."""


class CertificateError(SudokuError):
    """A certificate does not prove what it claims."""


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
