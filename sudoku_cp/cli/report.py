"""Writing a stream of results in the chosen format, and working out the exit code."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from sudoku_cp.cli.feed import Bar, Feed
from sudoku_cp.cli.options import Inputs, Writing
from sudoku_cp.cli.output import Output, say
from sudoku_cp.formats.entry import place
from sudoku_cp.solving.result import DECIDED, Result
from sudoku_cp.views.records import csv_line, record_line
from sudoku_cp.views.terminal import Style

if TYPE_CHECKING:
    from sudoku_cp.solving.blocks import UniqueRows

NO, USAGE, UNKNOWN, ERROR, INTERRUPTED = 1, 2, 3, 4, 130
EXIT_CODES = {"invalid": USAGE, "unsupported": USAGE, "unknown": UNKNOWN, "error": ERROR}

View = Callable[[Any, Style], str]


class Views(NamedTuple):
    grid: View
    line: View
    fields: Sequence[str] = Result.FIELDS
    """The columns of the CSV."""
    line_has_reason: bool = False


def complain(result: Result) -> None:
    say(": ".join(filter(None, (place(result.file, result.line), result.reason or result.status))))


class Report:
    """A command's feed, output and progress bar, and the tally of what it has seen."""

    def __init__(
        self,
        inputs: Inputs,
        writing: Writing,
        views: Views,
        *,
        blocks: Sequence[int] = (),
        also: Path | None = None,
    ) -> None:
        self.feed = Feed(inputs, blocks=() if writing.form == "grid" else blocks)
        self.output = Output(writing.output, [*inputs.sources, also], [self.feed])
        self.form = writing.form or ("grid" if self.feed.is_single() else "line")
        self.views = views
        self.statuses: Counter[str] = Counter()
        self._bar = Bar(wanted=True)
        self._stack = ExitStack()
        self._written = 0

    @property
    def is_records(self) -> bool:
        return self.form in ("jsonl", "csv")

    def __enter__(self) -> Self:
        self._stack.enter_context(self.output)
        self._stack.enter_context(self._bar)
        if self.form == "csv":
            self.output.write(csv_line(self.views.fields))
        return self

    def __exit__(self, *details: Any) -> None:
        self.output.may_replace = self.has_puzzles
        self._stack.__exit__(*details)

    @property
    def has_puzzles(self) -> bool:
        """Whether any record could be read."""
        return self.statuses["invalid"] < self.statuses.total()

    def tally(self, status: str, count: int = 1) -> None:
        self.statuses[status] += count
        if self._bar.wanted:
            done = self.statuses.total()
            self._bar.show(done, self.feed.share(done))

    def write(self, text: str | bytes) -> None:
        if self.output.is_terminal:  # results show the progress, and a bar would get in their way
            self._bar.pause()
        self.output.write(text)

    def add(self, result: Result, extra: Mapping[str, Any] | None = None) -> None:
        """Write a result. A fault that the format has no room for goes to standard error."""
        shown = self.form == "grid" or (self.form == "line" and self.views.line_has_reason)
        unreadable = result.status == "invalid" and self.form == "grid"
        if unreadable or (result.status not in DECIDED and not shown):
            complain(result)
        if self.is_records:
            record = result.record()
            if extra:
                record = {name: {**record, **extra}[name] for name in self.views.fields}
            self.write(record_line(record, self.form, self.views.fields))
        elif self.form == "line":
            self.write(self.views.line(result, self.output.style))
        elif not unreadable:
            self.write(("\n" if self._written else "") + self.views.grid(result, self.output.style))
        self._written += 1
        self.tally(result.status)

    def add_rows(self, rows: "UniqueRows") -> None:
        from sudoku_cp.views.blocks import write_rows

        self.write(write_rows(rows, self.form))
        self.tally("unique", len(rows))

    def exit_code(self, *refusals: str) -> int:
        """The highest that applies. `refusals` are the verdicts that mean "no" to this command."""
        codes = dict.fromkeys(refusals, NO) | EXIT_CODES
        return max((codes.get(status, 0) for status in +self.statuses), default=0)

    def point_to_diagnose(self) -> None:
        if self.output.is_terminal and (self.statuses["multiple"] or self.statuses["unsolvable"]):
            say("To see why, and how to mend it, run `sudoku-cp diagnose` on the same input.")
