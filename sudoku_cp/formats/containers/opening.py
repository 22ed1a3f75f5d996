"""Starting the container that the sniffer chose. Each is imported only when it is met."""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from sudoku_cp.formats.containers.table import Table, read_table
from sudoku_cp.formats.containers.text import is_comment, read_text
from sudoku_cp.formats.containers.text_blocks import claim_lines
from sudoku_cp.formats.entry import Origin, ReadOptions
from sudoku_cp.formats.layouts.triples import read_facts
from sudoku_cp.formats.limits import MAX_WORKBOOK_BYTES
from sudoku_cp.formats.records import Aside, Piece, Record, Setter
from sudoku_cp.formats.stream import HEAD_BYTES, Stream, decode, numbered
from sudoku_cp.model.geometry import Geometry

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block

SMALLEST_BLOCK_CHUNK = 150  # records; fewer are solved faster than NumPy is imported
UNWANTED_FACTOR = 4  # where blocks are only taken apart again, it takes so many more to gain
CLASSIC_CELLS = 81
TEXT_SIZES = range(4, 10)  # up to 9x9, a cell is one decimal digit


class Plan(NamedTuple):
    kind: str  # as `--from` names them; or "cages", a list of cages with no puzzle
    table: Table | None = None
    in_pairs: bool = False  # each puzzle a line has its solution, or its regions, on the next
    heading: int = 0  # the first lines, if they only count the puzzles or stand above ISS text
    warnings: tuple[str, ...] = ()

    def origin(self, header: bytes, encoding: str) -> Origin:
        if self.table is None:
            return Origin(header, encoding, self.kind)
        kind = "csv" if self.table.header.number else "text"
        return Origin(header, encoding, kind, self.table.delimiter)


def open_container(
    stream: Stream, plan: Plan, options: ReadOptions, wants_blocks: bool
) -> "Iterator[Origin | Piece]":
    sizes = _block_sizes(plan, options)
    fewest = SMALLEST_BLOCK_CHUNK * (1 if wants_blocks else UNWANTED_FACTOR)
    claim = partial(_claim, plan, options, sizes, fewest) if sizes else None
    lines = islice(stream.lines(claim), plan.heading, None)
    if plan.table:
        return read_table(lines, plan.table, options)
    match plan.kind:
        case "xlsx":
            from sudoku_cp.formats.containers.workbook import read_workbook

            return read_workbook(stream.whole(MAX_WORKBOOK_BYTES // 10), options)
        case "parquet" | "npy" | "npz":
            return _open_typed(stream, plan.kind, options)
        case "jsonl":
            from sudoku_cp.formats.containers.documents import read_json_lines

            return read_json_lines(lines, options)
        case "json":
            return _open_json(stream, options, sizes, fewest)
        case "xml":
            from sudoku_cp.formats.containers import documents, holdings, markup

            holds_records = partial(holdings.holds_records, options=options)
            return documents.read_statements(markup.parse(stream.texts(), holds_records), options)
        case "toml" | "iss":
            data = stream.whole()
            text = decode(b"".join(data.splitlines(keepends=True)[plan.heading :]))
            return iter([Record(Setter(plan.kind, text), 1, data, warnings=plan.warnings)])
        case "triples":
            facts = numbered(stream.whole().splitlines())
            return read_facts((line for line in facts if not is_comment(line.text)), options)
        case "cages":
            return iter([Aside(1, unread_rule="cages")])
    return read_text(lines, options, plan.in_pairs)


def _open_typed(stream: Stream, kind: str, options: ReadOptions) -> "Iterator[Origin | Piece]":
    from sudoku_cp.formats.containers.arrays import read_npy, read_npz
    from sudoku_cp.formats.containers.parquet import read_parquet

    with stream.seekable() as file:
        yield from {"parquet": read_parquet, "npy": read_npy, "npz": read_npz}[kind](file, options)


def _open_json(
    stream: Stream, options: ReadOptions, sizes: Sequence[int], fewest: int
) -> Iterator[Piece]:
    from sudoku_cp.formats.containers import documents, holdings, literal

    parts: Iterable[str | Block] = stream.texts()
    if sizes and len(stream.head) >= min(fewest * CLASSIC_CELLS, HEAD_BYTES):
        from sudoku_cp.formats.containers.json_blocks import claim_items

        parts = claim_items(stream.texts(), options, sizes, fewest)
    holds_records = partial(holdings.holds_records, options=options)
    return documents.read_statements(literal.parse(parts, holds_records), options)


def _block_sizes(plan: Plan, options: ReadOptions) -> list[int]:
    """The sizes of puzzle that this input's text may give as blocks."""
    if options.symbols or (options.box and options.box != Geometry.of(options.size or 9).box):
        return []
    sizes = [size for size in TEXT_SIZES if options.size in (None, size)]
    if plan.table:
        return [size for size in sizes if plan.table.is_strict or size == 9]
    if plan.kind in ("json", "jsonl"):
        return sizes
    is_free = plan.kind == "text" and not plan.in_pairs and options.kind in (None, "text")
    return [size for size in sizes if is_free and size < 9]


def _claim(
    plan: Plan, options: ReadOptions, sizes: Sequence[int], fewest: int, chunk: bytes, first: int
) -> "Iterator[Block | bytes]":
    if len(list(islice(io.BytesIO(chunk), fewest + 1))) <= fewest:
        return iter([chunk])
    if plan.table:
        from sudoku_cp.formats.containers.table_blocks import claim_rows

        return claim_rows(plan.table, sizes, chunk, first)
    if plan.kind == "jsonl":
        from sudoku_cp.formats.containers import json_blocks

        return json_blocks.claim_lines(options, sizes, chunk, first)
    return claim_lines(sizes, chunk, first)
