"""Going through a set for `dedupe`: the rows to list, those to keep, and the totals."""

from collections.abc import Iterator

from sudoku_cp.analysis.symmetry.seen import NEW, Seen, is_compared_exactly
from sudoku_cp.cli.feed import Feed
from sudoku_cp.cli.messages import say
from sudoku_cp.cli.progress import Bar
from sudoku_cp.cli.report import Report
from sudoku_cp.cli.rows import RowWriter
from sudoku_cp.formats.blocks import Block, Indexes
from sudoku_cp.formats.entry import Entry
from sudoku_cp.formats.reading import Item
from sudoku_cp.views.duplicates import (
    Places,
    duplicate_columns,
    duplicate_lines,
    duplicate_result,
)


class Audit:
    """Lists the duplicates of a report's feed, and copies the other rows to `kept`."""

    def __init__(self, report: Report, kept: RowWriter | None) -> None:
        self._report, self._kept = report, kept
        self._seen, self._places = Seen(), Places()
        self._known = 0  # how many puzzles came from --against; they have the first numbers
        self._leaked = 0  # how many rows repeat one of those
        self._exact = 0  # how many were compared exactly
        self.unread = 0
        """How many rows of --against have no puzzle."""

    def learn(self, feed: Feed) -> None:
        """Take in the puzzles of --against."""
        with Bar(wanted=True) as bar:
            for item, _ in self._compared(feed):
                if isinstance(item, Entry) and item.error:
                    if item._ends_input:
                        item.require()  # which raises its error
                    bar.pause()
                    say(item.place, item.error)
                    self.unread += 1
                bar.show(len(self._places), feed.share(len(self._places)))
        self._known = len(self._places)

    def run(self) -> None:
        for item, firsts in self._compared(self._report.feed):
            are_leaked = (firsts != NEW) & (firsts < self._known)
            self._leaked += int(are_leaked.sum())
            if isinstance(item, Block):
                self._add_block(item, firsts)
            else:
                self._add_entry(item, firsts)

    def totals(self) -> str:
        statuses = self._report.statuses
        total = statuses.total()
        noun = "puzzle" if total == 1 else "puzzles"
        text = f"{total} {noun}: {statuses['distinct']} distinct, {statuses['duplicate']} duplicate"
        if self._known:
            text += f" ({self._leaked} found in --against)"
        if statuses["invalid"]:
            text += f", {statuses['invalid']} invalid"
        if self._exact:
            text += f"; {self._exact} compared exactly, not up to symmetry"
        if self.unread:
            text += f"; {self.unread} in --against could not be read"
        return text

    def _compared(self, feed: Feed) -> Iterator[tuple[Item, Indexes]]:
        for item, firsts in self._seen.add(feed.items()):
            self._places.add(item)
            yield item, firsts

    def _add_entry(self, entry: Entry, firsts: Indexes) -> None:
        is_exact = entry.puzzle is not None and is_compared_exactly(entry.puzzle)
        self._exact += is_exact
        if entry.puzzle and firsts[0] == NEW:
            self._report.tally("distinct")
            if self._kept:
                self._kept.add(entry)
            return
        first = self._places.of(firsts)[0] if entry.puzzle else None
        self._report.add(duplicate_result(entry, first, is_exact), {"duplicate_of": first}, entry)
        if self._kept:
            self._kept.skip(entry)

    def _add_block(self, block: Block, firsts: Indexes) -> None:
        is_new = firsts == NEW
        self._report.tally("distinct", int(is_new.sum()))
        if not is_new.all():
            self._list(block.take(~is_new), self._places.of(firsts[~is_new]))
        if self._kept:
            self._kept.add(block.take(is_new))

    def _list(self, block: Block, firsts: list[str]) -> None:
        report = self._report
        if report.records:
            report.records.add_block(duplicate_columns(block, firsts), block)
        else:
            report.write(duplicate_lines(block, firsts, report.output.style))
        report.tally("duplicate", len(block))
