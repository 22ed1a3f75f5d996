"""The records of a command's inputs, with the prompt, the warnings and the progress bar."""

import os
import select
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from time import monotonic
from typing import TYPE_CHECKING, Self, cast

from sudoku_cp.cli.options import Inputs
from sudoku_cp.cli.output import say
from sudoku_cp.formats.entry import TYPED_KINDS, Entry, ReadOptions
from sudoku_cp.formats.reading import Item, read_items, read_one
from sudoku_cp.formats.sources import Source, as_file
from sudoku_cp.solving.streams import Trickle

if TYPE_CHECKING:
    from rich.progress import Progress

PROGRESS_DELAY = 0.5
MOST_WARNINGS = 20


class Bar:
    """Rate and time left, on standard error. It appears only on a terminal, and only once the
    work has taken a while."""

    def __init__(self, wanted: bool) -> None:
        self.wanted = wanted and sys.stderr.isatty()
        self._started = self._shown = monotonic()
        self._progress: Progress | None = None

    def show(self, done: int, share: float | None) -> None:
        now = monotonic()
        if not self.wanted or now < self._started + PROGRESS_DELAY or now < self._shown + 0.1:
            return
        self._shown, spent = now, now - self._started
        if self._progress is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn

            columns = BarColumn(), TextColumn("{task.description}")
            self._progress = Progress(
                *columns,
                console=Console(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
            )
            self._progress.add_task("", total=None)
            self._progress.start()
        text = f"{done:,} puzzles  {done / spent:,.{0 if done > 10 * spent else 2}f}/s"
        if share:
            minutes, seconds = divmod(round(spent * (1 - min(share, 1)) / share), 60)
            text += f"  {minutes}:{seconds:02} left"
        self._progress.update(
            self._progress.task_ids[0],
            description=text,
            total=share and 1,
            completed=share,
            refresh=True,
        )

    def pause(self) -> None:
        """Get out of the way of other output, until there has been none for a while."""
        self._shown = monotonic() + PROGRESS_DELAY
        self.clear()

    def clear(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()


class Feed:
    """A missing file is reported before any work is done."""

    def __init__(self, inputs: Inputs, *, blocks: Sequence[int] = ()) -> None:
        options = inputs.options
        sources = [
            _prompt(options) if s == "-" and sys.stdin and sys.stdin.isatty() else s
            for s in inputs.sources
        ]
        self._streams = [
            read_items(source, options, blocks=blocks, progress=self._advance) for source in sources
        ]
        self._items: Iterator[Item] = self._read()
        files = [source for source in sources if isinstance(source, str) and os.path.isfile(source)]
        self._bytes = sum(map(os.path.getsize, files)) if len(files) == len(sources) else 0
        self._bytes_read = self._bytes_before = self._rows = self._rows_before = self._warnings = 0
        self._text_bytes = 0
        self._said: set[tuple[str | None, str]] = set()
        """Each warning that has been shown, with its file."""
        self.is_whole = True
        """False once an input could not be read to its end."""

    def is_single(self) -> bool:
        """Whether there is just one record. This reads two ahead."""
        ahead = list(islice(self._items, 2))
        self._items = chain(ahead, self._items)
        return len(ahead) == 1 and isinstance(ahead[0], Entry)

    def items(self) -> Iterable[Item]:
        return self._items if self._bytes else Trickle(self._items)

    def entries(self) -> Iterable[Entry]:
        return cast("Iterable[Entry]", self.items())

    def share(self, done: int) -> float | None:
        """How much of the work `done` records are, judging by their length so far."""
        if not self._bytes:
            return None
        if self._rows_before:
            return done * self._bytes_before / self._rows_before / self._bytes
        return done * self._text_bytes / self._rows / self._bytes

    def _advance(self, count: int) -> None:
        self._bytes_before, self._rows_before = self._bytes_read, self._rows
        self._bytes_read += count

    def _read(self) -> Iterator[Item]:
        for item in chain.from_iterable(self._streams):
            if isinstance(item, Entry):
                self._rows += 1
                self._text_bytes += len(item._text or b"")
                self.is_whole &= not item._ends_input
                self._warn(item)
            else:
                self._rows += len(item)
                self._warn_once(item.file, item.warnings)
            yield item

    def _warn(self, entry: Entry) -> None:
        skipped = [
            f"rule {name} was skipped, so this is not the original puzzle"
            for name in entry.skipped_rules
        ]
        if entry._origin.kind in TYPED_KINDS:  # its warnings are about its columns
            self._warn_once(entry.file, entry.warnings)
        else:
            for warning in entry.warnings:
                self._say(entry.file, entry.place, warning)
        for warning in skipped:
            self._say(entry.file, entry.place, warning)

    def _warn_once(self, file: str | None, warnings: Sequence[str]) -> None:
        for warning in warnings:
            if (file, warning) not in self._said:
                self._say(file, file, warning)

    def _say(self, file: str | None, place: str | None, warning: str) -> None:
        self._warnings += 1
        if self._warnings <= MOST_WARNINGS:
            self._said.add((file, warning))
            say(": ".join(filter(None, (place, "warning", warning))))
        if self._warnings == MOST_WARNINGS + 1:
            say("warning: further warnings are not shown")


def _prompt(options: ReadOptions) -> Source:
    """Read from the keyboard until the text is one puzzle, or two empty lines end it."""
    say("Type or paste a puzzle, as one line or as a grid (Ctrl-D ends the input):")
    text = ""
    while line := sys.stdin.readline():
        text += line
        if text.endswith("\n\n\n") or (text.strip() and _is_whole(text, options)):
            break
    return as_file(text)


def _is_whole(text: str, options: ReadOptions) -> bool:
    with suppress(OSError, ValueError):
        if select.select([sys.stdin], [], [], 0.05)[0]:  # more of a paste is on its way
            return False
    one_long_line = len(text.split()) == 1 and len(text.strip()) > 64
    return one_long_line or read_one(text, options).puzzle is not None
