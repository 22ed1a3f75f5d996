"""Where results go. A file is replaced only by a complete result, and an input never is."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from types import TracebackType
from typing import Protocol, Self

from sudoku_cp.cli.exits import READER_GONE
from sudoku_cp.cli.messages import say, warn
from sudoku_cp.errors import InputError
from sudoku_cp.views.terminal import Style

HTML = (".html", ".htm")
UNWRITTEN_SUFFIXES = (
    ".gz", ".bz2", ".xz", ".zst", ".zip", ".xlsx", ".xls", ".ods", ".xml",
    ".arrow", ".feather", ".h5", ".hdf5", ".pkl", ".pickle", ".pt",
)  # fmt: skip
"""Of the archives and tables that people ask for, those that no command writes."""
STANDARD = Path("-")


def suffix_of(path: Path | None) -> str:
    """That of a file's name; a folder has none."""
    return path.suffix if path and not path.is_dir() else ""


def refuse_overwriting(path: Path, others: Iterable[str | Path | None]) -> None:
    """`others` are the inputs, with "-" for standard input, and the other outputs."""
    if any(_is_same_file(path, other) for other in others if other):
        raise InputError(f"{path} is also an input or another output; choose another name")


def _is_same_file(path: Path, other: str | Path) -> bool:
    try:
        theirs = os.fstat(0) if other == "-" else os.stat(other)
        return stat.S_ISREG(theirs.st_mode) and os.path.samestat(theirs, path.stat())
    except (OSError, ValueError):  # one of them is yet to be written, or is a puzzle's text
        return isinstance(other, Path) and os.path.realpath(other) == os.path.realpath(path)


def refuse_other_suffixes(path: Path | None, option: str, suffixes: Sequence[str]) -> None:
    """A file must not hold one format under the name of another."""
    suffix = suffix_of(path)
    if suffix and suffix.lower() not in suffixes:
        raise InputError(f"{option} writes {' or '.join(suffixes)}, not {suffix}")


def is_misnamed(path: Path | None) -> bool:
    """Whether its suffix promises a container that is never written."""
    return path is not None and path.suffix.lower() in UNWRITTEN_SUFFIXES


class Reading(Protocol):
    """An input from which results are made."""

    @property
    def is_whole(self) -> bool:
        """False once it has broken off, so that records may be missing."""


class Output:
    """Standard output, or a file that is written beside its place and moved there when whole.

    It is not whole after an exception, or if one of `feeds` has broken off.
    """

    def __init__(
        self,
        path: Path | None,
        protected: Iterable[str | Path | None] = (),
        feeds: Iterable[Reading] = (),
    ) -> None:
        self.path = None if path == STANDARD else path
        self.may_replace = True
        """Cleared when the result, though whole, is too poor to replace an existing file."""
        self._feeds = list(feeds)
        self._partial: Path | None = None
        self._descriptor: int | None = None
        self._written = 0
        """How many bytes of the file are whole records."""
        if self.path:
            refuse_overwriting(self.path, protected)

    @property
    def is_terminal(self) -> bool:
        return self.path is None and sys.stdout is not None and sys.stdout.isatty()

    @property
    def style(self) -> Style:
        if not self.is_terminal:
            return Style(colour=False)
        return Style(colour=not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb")

    def __enter__(self) -> Self:
        try:
            if self.path and self.path.exists() and not self.path.is_file():  # a device or a pipe
                self._descriptor = os.open(self.path, os.O_WRONLY)
            elif self.path:
                self._open_partial(self.path.resolve())
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}") from None
        return self

    def _open_partial(self, target: Path) -> None:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        for partial in _partial_names(target):
            with suppress(FileExistsError):
                self._descriptor = os.open(partial, flags, 0o666)
                self._partial = partial
                return

    def write(self, records: str | bytes) -> None:
        """Write whole records, at once."""
        data = records.encode("utf-8", "backslashreplace") if isinstance(records, str) else records
        try:
            if self._descriptor is None:
                _write_standard(data)
            else:
                self._write_all(self._descriptor, data)
        except BrokenPipeError:
            raise SystemExit(READER_GONE) from None
        except OSError as error:
            name = self.path or "the output"
            raise InputError(f"cannot write {name}: {error.strerror}") from None

    def _write_all(self, descriptor: int, data: bytes) -> None:
        done = 0
        try:
            while done < len(data):
                done += os.write(descriptor, memoryview(data)[done:])
        except OSError:
            self._written += data.rfind(b"\n", 0, done) + 1
            raise
        self._written += done

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
        if self.path is None or self._partial is None:
            return
        target = self.path.resolve()
        is_whole = kind is None and all(feed.is_whole for feed in self._feeds)
        if is_whole and (self.may_replace or not target.exists()):
            with suppress(OSError):
                shutil.copymode(target, self._partial)
            os.replace(self._partial, target)
            if is_misnamed(self.path):
                warn(f"{self.path} is written as plain text, whatever its name")
        elif self._written:
            os.truncate(self._partial, self._written)
            say(f"{self.path} was not written; the finished rows are in {self._partial}")
        else:
            self._partial.unlink()
            if kind is None:
                say(f"{self.path} was not written")


def _write_standard(data: bytes) -> None:
    if sys.stdout is None:
        raise InputError("cannot write the output: standard output is closed")
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again as it exits
        raise


def write_file(
    path: Path | None, content: str | bytes, protected: Iterable[str | Path | None] = ()
) -> None:
    with Output(path, protected) as output:
        output.write(content)


def write_each(
    files: Iterable[tuple[int, str | bytes]],
    path: Path | None,
    suffix: str,
    is_single: bool,
    protected: Sequence[str],
    feeds: Iterable[Reading] = (),
) -> None:
    """One puzzle goes to a file or standard output; a set goes to a folder, each by its number."""
    if is_single and not (path and path.is_dir()):
        for _, content in files:
            write_file(path, content, protected)
        return
    if path is None or path == STANDARD:
        raise InputError(f"a {suffix} file holds one puzzle; for a set, name a folder with -o")
    with folder_for(path, feeds):
        for number, content in files:
            write_file(path / f"{number}{suffix}", content, protected)


@contextmanager
def folder_for(path: Path, feeds: Iterable[Reading] = ()) -> Iterator[None]:
    """Make a folder for a set of files. If an input breaks off, a new one becomes DIR.partial."""
    is_new = not path.exists()
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from None
    yield
    if all(feed.is_whole for feed in feeds):
        return
    if is_new:
        partial = next(name for name in _partial_names(path.resolve()) if not name.exists())
        path.rename(partial)
        say(f"{path} was not written; the finished files are in {partial}")
    else:
        say(f"{path} has files only for the puzzles that could be read")


def _partial_names(target: Path) -> Iterator[Path]:
    yield target.with_name(f"{target.name}.partial")
    yield from (target.with_name(f"{target.name}.partial{number}") for number in count(2))
