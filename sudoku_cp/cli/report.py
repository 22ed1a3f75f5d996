"""What most commands share: results go out in the chosen format, and are tallied."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from sudoku_cp.cli.exits import DONE, FAULTS, NOT_UNIQUE, code_for
from sudoku_cp.cli.feed import Feed
from sudoku_cp.cli.messages import complain, say
from sudoku_cp.cli.options import Inputs, Writing
from sudoku_cp.cli.output import Output
from sudoku_cp.cli.progress import Bar
from sudoku_cp.formats.entry import Entry
from sudoku_cp.solving.result import Result
from sudoku_cp.views.record_writer import RecordWriter
from sudoku_cp.views.terminal import Style

if TYPE_CHECKING:
    from sudoku_cp.solving.block_results import BlockResults

View = Callable[[Any, Style], str]


class Views(NamedTuple):
    """How a command shows a result in each format."""

    grid: View
    line: View
    fields: Sequence[str] = Result.FIELDS
    """Those of its records."""
    line_has_reason: bool = False


class Report:
    """A command's feed, output and progress bar, and the tally of what it has seen.

    `blocks` is as for a `Feed`. `also` is the command's other output, which must be another file.
    """

    def __init__(
        self,
        inputs: Inputs,
        writing: Writing,
        views: Views,
        *,
        blocks: Sequence[int] = (),
        also: Path | None = None,
        keep_columns: bool = False,
    ) -> None:
        form = writing.chosen_form(keep_columns)
        self.feed = Feed(inputs, blocks=() if form == "grid" else blocks)
        self.output = Output(writing.output, [*inputs.sources, also], [self.feed])
        self.form = form or ("grid" if self.feed.is_single() else "line")
        self.records: RecordWriter | None = None
        """None in the forms that are for people."""
        if self.form not in ("grid", "line"):
            self.records = RecordWriter(self.form, views.fields, self.write, keep_columns)
        self.statuses: Counter[str] = Counter()
        self._views = views
        self._bar = Bar(wanted=True)
        self._has_begun = False
        self._last_words = ""

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self.output)
            if self.records:
                stack.enter_context(self.records)
            self._opened = stack.pop_all()
        return self

    def __exit__(self, *details: Any) -> None:
        self._bar.clear()
        self.output.may_replace = self.has_puzzles
        self._opened.__exit__(*details)
        if self._last_words:
            say(self._last_words)

    # Writing

    def add(
        self, result: Result, extra: Mapping[str, Any] | None = None, entry: Entry | None = None
    ) -> None:
        """Write a result. `extra` holds a command's further fields, and `entry` has the columns
        to keep. A fault that the format has no room for goes to standard error."""
        if result.status in FAULTS and not self._shows_reason(result):
            complain(result)
        if self.records:
            self.records.add(result, extra, entry)
        elif self.form == "line":
            self.write(self._views.line(result, self.output.style))
        elif result.status != "invalid":
            gap = "\n" if self._has_begun else ""
            self.write(gap + self._views.grid(result, self.output.style))
        self._has_begun = True
        self.tally(result.status)

    def _shows_reason(self, result: Result) -> bool:
        if self.form == "grid":
            return result.status != "invalid"
        return self.form == "line" and self._views.line_has_reason

    def add_block(self, results: "BlockResults", lines: View) -> None:
        """Write many results. `lines` is the line form of all of them."""
        from sudoku_cp.views.blocks import result_columns

        if self.records:
            self.records.add_block(result_columns(results), results.block)
        else:
            self.write(lines(results, self.output.style))
        for status, count in Counter(results.statuses()).items():
            self.tally(status, count)

    def add_totals(self, totals: str) -> None:
        """The last line of the output; or, if that is records, of standard error."""
        if self.records:
            self._last_words = totals
        else:
            self.write(totals + "\n")

    def write(self, text: str | bytes) -> None:
        if self.output.is_terminal:  # results show the progress, and a bar would get in their way
            self._bar.pause()
        self.output.write(text)

    def say(self, message: str) -> None:
        """One line on standard error, clear of the progress bar."""
        self._bar.pause()
        say(message)

    # The tally

    def tally(self, status: str, count: int = 1) -> None:
        self.statuses[status] += count
        if self._bar.wanted:
            done = self.statuses.total()
            self._bar.show(done, self.feed.share(done))

    def has_seen(self, *statuses: str) -> bool:
        return any(self.statuses[status] for status in statuses)

    @property
    def has_puzzles(self) -> bool:
        """Whether any record could be read."""
        return self.statuses["invalid"] < self.statuses.total()

    def exit_code(self, *refusals: str) -> int:
        """The highest that applies. `refusals` are the verdicts that mean "no" to this command."""
        seen = filter(self.has_seen, self.statuses)
        return max((code_for(status, refusals) for status in seen), default=DONE)

    def point_to_diagnose(self) -> None:
        if self.output.is_terminal and self.has_seen(*NOT_UNIQUE):
            say("To see why, and how to mend it, run `sudoku-cp diagnose` on the same input.")
