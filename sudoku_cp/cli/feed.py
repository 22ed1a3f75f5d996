"""The records of a command's inputs, which may be typed at a prompt."""

import os
import select
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import cast

from sudoku_cp.cli.messages import say, warn
from sudoku_cp.cli.options import Inputs
from sudoku_cp.formats.entry import TYPED_KINDS, Entry, ReadOptions
from sudoku_cp.formats.reading import Item, read_items, read_one
from sudoku_cp.formats.sources import Source, as_file
from sudoku_cp.model.geometry import MAX_SIZE
from sudoku_cp.solving.streams import Trickle

MOST_WARNINGS = 20
PASTE_SECONDS = 0.05
"""The longest pause between two lines of one paste."""


class Feed:
    """Reads the inputs in turn, and shows their warnings. `blocks` are the sizes of puzzle that
    may come a block at a time. A missing file is reported before any work is done."""

    def __init__(self, inputs: Inputs, *, blocks: Sequence[int] = ()) -> None:
        options = inputs.options
        sources = [_prompt(options) if _is_keyboard(name) else name for name in inputs.sources]
        self._gauge = _Gauge(_total_bytes(sources))
        self._warnings = _Warnings()
        streams = [
            read_items(source, options, blocks=blocks, progress=self._gauge.add_bytes)
            for source in sources
        ]
        self._items = self._watched(chain.from_iterable(streams))
        self.is_whole = True
        """False once an input could not be read to its end."""

    def is_single(self) -> bool:
        """Whether there is just one record. This reads two ahead."""
        ahead = list(islice(self._items, 2))
        self._items = chain(ahead, self._items)
        return len(ahead) == 1 and isinstance(ahead[0], Entry)

    def items(self) -> Iterable[Item]:
        """Unless all the inputs are files, the next item may be slow to come."""
        return self._items if self._gauge.total_bytes else Trickle(self._items)

    def entries(self) -> Iterable[Entry]:
        """The items of a feed that has no blocks."""
        return cast("Iterable[Entry]", self.items())

    def share(self, done: int) -> float | None:
        """How much of the work `done` records are, if that is known."""
        return self._gauge.share(done)

    def _watched(self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            if isinstance(item, Entry):
                self._gauge.add_rows(1, len(item._text or b""))
                self._warnings.of_entry(item)
                if item._ends_input:
                    self.is_whole = False
            else:
                self._gauge.add_rows(len(item))
                self._warnings.of_file(item.file, item.warnings)
            yield item


class _Gauge:
    """Judges how many rows the files hold by the length of those so far."""

    def __init__(self, total_bytes: int) -> None:
        self.total_bytes = total_bytes
        self._bytes = self._rows = self._text_bytes = 0
        self._bytes_a_row: float | None = None
        """Known once a chunk of a file has been used up."""

    def add_bytes(self, count: int) -> None:
        if self._rows:
            self._bytes_a_row = self._bytes / self._rows
        self._bytes += count

    def add_rows(self, count: int, text_bytes: int = 0) -> None:
        self._rows += count
        self._text_bytes += text_bytes

    def share(self, rows: int) -> float | None:
        if not self.total_bytes:
            return None
        bytes_a_row = self._bytes_a_row or self._text_bytes / self._rows
        return rows * bytes_a_row / self.total_bytes


def _total_bytes(sources: Sequence[Source]) -> int:
    """0 unless they are all files."""
    files = [source for source in sources if isinstance(source, str) and os.path.isfile(source)]
    return sum(map(os.path.getsize, files)) if len(files) == len(sources) else 0


class _Warnings:
    """Shows the first few."""

    def __init__(self) -> None:
        self._count = 0
        self._shown: set[tuple[str | None, str]] = set()
        """Each warning with its file."""

    def of_entry(self, entry: Entry) -> None:
        if entry._origin.kind in TYPED_KINDS:  # its warnings are about its columns
            self.of_file(entry.file, entry.warnings)
        else:
            for warning in entry.warnings:
                self._show(entry.file, entry.place, warning)
        for name in entry.skipped_rules:
            warning = f"rule {name} was skipped, so this is not the original puzzle"
            self._show(entry.file, entry.place, warning)

    def of_file(self, file: str | None, warnings: Sequence[str]) -> None:
        """Each is shown once, however many rows bring it."""
        for warning in warnings:
            if (file, warning) not in self._shown:
                self._show(file, file, warning)

    def _show(self, file: str | None, place: str | None, warning: str) -> None:
        self._count += 1
        if self._count <= MOST_WARNINGS:
            self._shown.add((file, warning))
            say(place, "warning", warning)
        elif self._count == MOST_WARNINGS + 1:
            warn("further warnings are not shown")


def _is_keyboard(source: str) -> bool:
    return source == "-" and sys.stdin is not None and sys.stdin.isatty()


def _prompt(options: ReadOptions) -> Source:
    """Read from the keyboard until the text is one puzzle, or two empty lines end it."""
    say("Type or paste a puzzle, as one line or as a grid (Ctrl-D ends the input):")
    text = ""
    while line := sys.stdin.readline():
        text += line
        if text.endswith("\n\n\n") or _is_whole(text, options):
            break
    return as_file(text)


def _is_whole(text: str, options: ReadOptions) -> bool:
    words = text.split()
    if not words or _is_more_coming():
        return False
    is_too_long_for_a_row = len(words) == 1 and len(words[0]) > MAX_SIZE
    return is_too_long_for_a_row or read_one(text, options).puzzle is not None


def _is_more_coming() -> bool:
    with suppress(OSError, ValueError):  # Windows cannot wait on a console
        readable, _, _ = select.select([sys.stdin], [], [], PASTE_SECONDS)
        return bool(readable)
    return False
