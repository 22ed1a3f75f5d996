"""Going through a set for `dedupe`: where each puzzle stood, the rows to list, and the totals."""

from array import array
from collections.abc import Iterator

import numpy as np

from sudoku_cp.analysis.symmetry.seen import NEW, Seen, is_compared_exactly
from sudoku_cp.cli.feed import Bar, Feed
from sudoku_cp.cli.output import say
from sudoku_cp.cli.report import Report
from sudoku_cp.cli.rows import RowWriter
from sudoku_cp.errors import InputError
from sudoku_cp.formats.blocks import Block, Indexes
from sudoku_cp.formats.entry import Entry
from sudoku_cp.formats.reading import Item
from sudoku_cp.solving.result import Result
from sudoku_cp.views.blocks import place_columns
from sudoku_cp.views.columns import Part, Same, fill
from sudoku_cp.views.terminal import safe


def _prefix(file: str | None) -> str:
    return "line " if file is None else f"{file}:"


class Places:
    """The file and line of each puzzle, by its number, in eight bytes for each."""

    def __init__(self) -> None:
        self._lines = array("q")
        self._prefixes: list[str] = []
        self._starts: list[int] = []  # the number of each file's first puzzle

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, item: Item) -> None:
        if self._prefixes[-1:] != [_prefix(item.file)]:
            self._prefixes.append(_prefix(item.file))
            self._starts.append(len(self))
        if isinstance(item, Block):
            self._lines.frombytes(item.lines.astype(np.int64).tobytes())
        elif item.puzzle:
            self._lines.append(item.line or 1)

    def of(self, numbers: Indexes) -> list[str]:
        files = np.searchsorted(self._starts, numbers, side="right") - 1
        lines = np.frombuffer(self._lines, np.int64)[numbers]
        pairs = zip(files.tolist(), lines.tolist(), strict=True)
        return [f"{self._prefixes[file]}{line}" for file, line in pairs]


class Audit:
    """Lists the duplicates of a report's feed, and copies the other rows to `kept`."""

    def __init__(self, report: Report, kept: RowWriter | None) -> None:
        self._report, self._kept = report, kept
        self._seen, self._places = Seen(), Places()
        self._known = 0  # how many puzzles came from --against; they have the first numbers
        self._leaked = self._exact = 0
        self.unread = 0
        """How many rows of --against have no puzzle."""

    def learn(self, feed: Feed) -> None:
        """Take in the puzzles of --against."""
        with Bar(wanted=True) as bar:
            for item, _ in self._compared(feed):
                if isinstance(item, Entry) and item.error:
                    fault = ": ".join(filter(None, (item.place, item.error)))
                    if item._ends_input:
                        raise InputError(fault)
                    bar.pause()
                    say(fault)
                    self.unread += 1
                bar.show(len(self._places), feed.share(len(self._places)))
        self._known = len(self._places)

    def run(self) -> None:
        for item, firsts in self._compared(self._report.feed):
            self._leaked += int(np.count_nonzero((firsts != NEW) & (firsts < self._known)))
            if isinstance(item, Block):
                self._add_block(item, firsts)
            else:
                self._add_entry(item, firsts)

    def totals(self) -> str:
        statuses = self._report.statuses
        total = statuses.total()
        text = f"{total} puzzle{'s' * (total != 1)}: {statuses['distinct']} distinct"
        text += f", {statuses['duplicate']} duplicate"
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
        self._report.add(_result(entry, first, is_exact), {"duplicate_of": first}, entry)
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
        report, columns = self._report, place_columns(block)
        reasons = [f"repeats {first}" for first in firsts]
        if report.is_records:
            columns |= {"status": Same("duplicate"), "reason": reasons, "duplicate_of": firsts}
            report.write_records(columns, block)
        else:
            where: list[Part] = [safe(_prefix(block.file)), list(map(str, block.lines.tolist()))]
            status = f": {report.output.style.status('duplicate')}: "
            details = [columns["puzzle"].tolist(), " ", list(map(safe, reasons))]
            report.write(fill([*where, status, *details, "\n"], len(block)))
        report.tally("duplicate", len(block))


def _result(entry: Entry, first: str | None, is_exact: bool) -> Result:
    """For a row that repeats the one at `first`, or that has no puzzle."""
    reasons = [f"repeats {first}" if first else entry.error]
    if is_exact:
        reasons.append("compared exactly")
    if entry.skipped_rules:
        reasons.append(f"skipped rules: {', '.join(entry.skipped_rules)}")
    return Result(
        status="duplicate" if first else "invalid",
        file=entry.file,
        line=entry.line,
        name=entry.name,
        puzzle=entry.puzzle,
        reason="; ".join(filter(None, reasons)),
    )
