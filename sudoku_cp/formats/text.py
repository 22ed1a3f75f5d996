"""Free text to records: puzzles a line, grids, and the comments and titles between them."""

import re
from collections.abc import Generator, Iterator, Sequence
from functools import partial

from sudoku_cp.errors import InputError
from sudoku_cp.formats.entry import Entry, ReadOptions, amended, attempt
from sudoku_cp.formats.grid import CutRow, Pairer, completes, is_small_puzzle, read_rows
from sudoku_cp.formats.line import read_line
from sudoku_cp.formats.rows import Row, as_row, box_width, commonest, cut, is_border
from sudoku_cp.formats.setters import is_variant, read_variant
from sudoku_cp.formats.sheet import read_sheet
from sudoku_cp.formats.stream import Line, plain
from sudoku_cp.formats.symbols import ANNOTATION, make_entry

COMMENTS = ("#", "//", "%", "```")
MOST_HELD = 1000
"""How many rows with no gap, or lines of prose, are held before they are read."""

_SECTION = re.compile(r"\[([A-Za-z][A-Za-z ]*)\]")
_STATISTIC = re.compile(r"[A-Za-z][A-Za-z /]{2,40}: +\S.{0,40}")


def is_comment(text: str) -> bool:
    bare = text.lstrip()
    return bare.startswith(COMMENTS) or (bare.startswith("; ") and ";" not in bare[1:])


class TextReader:
    """Takes lines one by one, and yields each record as soon as it is whole."""

    def __init__(self, options: ReadOptions, head: Sequence[Line] = ()) -> None:
        self.options = options
        self.header = b""
        """The comments and titles above the first puzzle a line."""
        self._expected: int | None = None
        """The cells of the last record, if that stood on one line."""
        self._started = False
        self._bands: list[list[Row]] = []
        """The rows of an unfinished grid, split where empty lines stood."""
        self._prose: list[Line] = []
        self._title_shapes: set[str] = set()
        self._annotations = ""
        self._in_other_section = False
        self._pairer = Pairer()
        self._solutions_follow = solutions_follow(head, options)

    def feed(self, line: Line) -> Iterator[Entry]:
        text = plain(line.text)
        bare = text.strip()
        if section := _SECTION.fullmatch(bare):  # SadMan: only [Puzzle] holds givens
            yield from self._end_grid()
            self._in_other_section = section[1].lower() not in ("puzzle", "solution")
        elif self._in_other_section or is_comment(bare):
            self.header += b"" if self._started or len(self.header) > 2**16 else line.raw
        elif not bare and text.count("\t") < 3:
            yield from self._gap()
        elif ANNOTATION.match(bare) and not ANNOTATION.sub("", bare).strip():
            yield from self._end_grid()
            self._annotations = bare
        elif is_variant(bare):
            read = partial(read_variant, bare, self.options)
            yield from self.one_line(attempt(read, line.number, line.raw))
        elif "@" not in text and (row := as_row(line, text, self.options)):
            yield from self._row(row)
        elif not is_border(bare) or (
            len(bare) == (self._expected or 81) and set(bare) <= set("._")
        ):
            yield from self._other(line, bare)

    def one_line(self, entry: Entry) -> Iterator[Entry]:
        """Pass on a record that stood on one line, after all that came before it."""
        if self._bands or self._prose:
            yield from self._end_grid(before_line=True)
            entry = yield from self._settle_prose(entry)
        self._started = True
        self._expected = len(entry.puzzle.givens) if entry.puzzle else self._expected or 81
        if self._solutions_follow:
            yield from self._pairer.add(entry)
        else:
            yield from self._pairer.flush()
            yield entry

    def close(self) -> Iterator[Entry]:
        yield from self._end_grid()
        yield from self._pairer.flush()
        if self._expected:
            yield from map(_not_a_puzzle, self._prose)
        elif self._prose and not self._started:
            yield _not_a_puzzle(self._prose[0], "no puzzle found: ")
        self._prose = []

    def _other(self, line: Line, text: str) -> Iterator[Entry]:
        try:
            entry = read_line(text, self.options, self._expected)
        except InputError as error:
            entry = Entry(error=str(error))
        if entry:
            yield from self.one_line(amended(entry, line=line.number, _text=line.raw))
            return
        yield from self._end_grid()
        if not (self._expected and _STATISTIC.fullmatch(text)):
            self._prose.append(line)
        if len(self._prose) > MOST_HELD:
            yield from map(_not_a_puzzle, self._prose if self._expected else [])
            del self._prose[0 if self._expected else 1 :]

    def _settle_prose(self, entry: Entry) -> Generator[Entry, None, Entry]:
        """Before a puzzle a line, prose is a heading at the top, and further down a bad record."""
        prose, self._prose = self._prose, []
        if not prose:
            return entry
        if self._expected is None:
            if not _shape(prose[-1]).strip("# "):
                return entry  # the number of puzzles
            self._title_shapes.add(_shape(prose[-1]))
            self.header += b"".join(line.raw for line in prose if not self._started)
            warning = f"line {prose[-1].number} was read as a heading: {prose[-1].text!r:.60}"
            return amended(entry, warnings=(*entry.warnings, warning))
        if _shape(prose[-1]) in self._title_shapes:
            entry = amended(entry, name=entry.name or prose.pop().text.strip())
        yield from self._pairer.flush()
        yield from map(_not_a_puzzle, prose)
        return entry

    def _row(self, row: Row) -> Iterator[Entry]:
        if not any(self._bands) and not row.doubtful and not self._annotations:
            ((_, cells),) = cut([row])
            size = self.options.size
            if len(cells) == (size**2 if size else self._expected) or (
                not size and is_small_puzzle(cells)
            ):
                read = partial(make_entry, cells, self.options)
                yield from self.one_line(attempt(read, row.line.number, row.line.raw))
                return
        self._bands = self._bands or [[]]
        self._bands[-1].append(row)
        if len(self._bands[-1]) >= MOST_HELD:
            yield from self._read_whole_grids()

    def _read_whole_grids(self) -> Iterator[Entry]:
        """Of a long run of rows with no gap, hold back only those of the unfinished grid."""
        found = cut(self._bands[-1])
        spare = len(found) % commonest(len(cells) or 1 for _, cells in found) if found else 0
        rows = [row for row, _ in found]
        spare = 0 if spare == len(rows) else spare
        self._bands[-1] = rows[: len(rows) - spare]
        yield from self._end_grid()
        self._bands = [rows[len(rows) - spare :]]

    def _gap(self) -> Iterator[Entry]:
        """An empty line ends a grid, unless the grid is unfinished and its bands are equal."""
        if not self._bands or not self._bands[-1]:
            return
        *earlier, band = self._bands
        found = cut(band)
        if earlier and len(cut(earlier[0])) != len(found):
            self._bands = earlier
            yield from self._end_grid()
            self._bands = [band]
        width = commonest(len(cells) for _, cells in found) if found else 0
        if found and width % len(found) == 0 and len(found) * len(self._bands) < width:
            self._bands.append([])
        else:
            yield from self._read_bands()

    def _end_grid(self, before_line: bool = False) -> Iterator[Entry]:
        if (
            len(self._bands) > 1
            and self._bands[-1]
            and len(cut(self._bands[0])) != len(cut(self._bands[-1]))
        ):
            yield from self._gap()
        yield from self._read_bands(before_line)

    def _read_bands(self, before_line: bool = False) -> Iterator[Entry]:
        found = cut([row for band in self._bands for row in band])
        self._bands = []
        if not found:
            return
        rows = [CutRow(row.line.number, cells, row.line.raw) for row, cells in found]
        if (
            len(rows) == 1
            and not self._started
            and re.fullmatch(r"\s*[1-9][0-9]{3,6}\s*", found[0][0].text)
        ):
            self._prose.append(found[0][0].line)  # the number of puzzles
            return
        if found[0][0].fields is not None:
            entries = list(read_sheet(rows, self.options))
        else:
            width = box_width([row for row, _ in found], commonest(len(row.cells) for row in rows))
            entries = list(read_rows(rows, self.options, self._annotations, width))
        if (self._expected or before_line) and not any(entry.puzzle for entry in entries):
            for row, cells in found:  # among puzzles a line, each is a broken one
                read = partial(make_entry, "".join(cells), self.options, expected=self._expected)
                yield from self.one_line(attempt(read, row.line.number, row.line.raw))
        elif entries:
            yield from self._grids(entries)

    def _grids(self, entries: list[Entry]) -> Iterator[Entry]:
        title = self._prose[-1].text.strip(" \t,;") if self._prose else ""
        if title and not _STATISTIC.fullmatch(title):
            entries[0] = amended(entries[0], name=title)
        preface = self._annotations.encode() + b"\n" if self._annotations else b""
        self._prose, self._annotations, self._expected, self._started = [], "", None, True
        if preface:  # an annotated grid is a puzzle of its own
            yield from self._pairer.flush()
        for entry in entries:
            if entry._text and len(entry._text.splitlines()) > 1:
                entry = amended(entry, _text=preface + entry._text.rstrip(b"\r\n") + b"\n\n")
                yield from self._pairer.add(entry)
            else:
                yield from self._pairer.flush()
                yield entry


def _shape(line: Line) -> str:
    return re.sub(r"[0-9]+", "#", line.text.strip())


def _not_a_puzzle(line: Line, preface: str = "") -> Entry:
    return Entry(error=f"{preface}{line.text.strip()!r:.50} is not a puzzle", line=line.number)


def solutions_follow(head: Sequence[Line], options: ReadOptions) -> bool:
    """Whether bare lines alternate between a puzzle and its solution, as qqwing prints them."""
    unlabelled = (re.sub(r"(?i)^(?:puzzle|solution)\s*:", "", line.text).strip() for line in head)
    bare = [text for text in unlabelled if re.match(r"[0-9.]{16}", text)][:20]
    if len(bare) < 2 or not bare[1].isdigit() or any(len(text) != 81 for text in bare):
        return False
    entries = [attempt(partial(make_entry, text, options), None) for text in bare]
    return all(map(completes, entries[::2], entries[1::2]))
