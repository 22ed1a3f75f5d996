"""Starting the container that the sniffer chose. Each is imported only when it is met."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from sudoku_cp.formats.containers.table import Table, read_table
from sudoku_cp.formats.containers.text import is_comment, read_text
from sudoku_cp.formats.containers.text_blocks import claim_lines
from sudoku_cp.formats.entry import ReadOptions
from sudoku_cp.formats.layouts.triples import read_facts
from sudoku_cp.formats.limits import MAX_WORKBOOK_BYTES
from sudoku_cp.formats.records import Aside, Piece, Record, Setter
from sudoku_cp.formats.stream import Stream, decode, numbered
from sudoku_cp.model.geometry import Geometry

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block

SMALLEST_BLOCK_CHUNK = 150  # lines; fewer are solved faster than NumPy is imported


class Plan(NamedTuple):
    kind: str  # as `--from` names them; or "cages", a list of cages with no puzzle
    table: Table | None = None
    in_pairs: bool = False  # each puzzle a line has its solution, or its regions, on the next
    is_counted: bool = False  # the first line only gives the number of puzzles
    warnings: tuple[str, ...] = ()


def open_container(
    stream: Stream, plan: Plan, options: ReadOptions, blocks: Sequence[int]
) -> Iterator[Piece]:
    sizes = _block_sizes(plan, options, blocks)
    claim = partial(_claim, plan.table, sizes) if sizes else None
    lines = islice(stream.lines(claim), plan.is_counted, None)
    if plan.table:
        return read_table(lines, plan.table, options)
    match plan.kind:
        case "xlsx":
            from sudoku_cp.formats.containers.workbook import read_workbook

            return read_workbook(stream.whole(MAX_WORKBOOK_BYTES // 10), options)
        case "json" | "jsonl" | "xml":
            return _open_tree(stream, plan.kind, options)
        case "toml" | "iss":
            text = decode(data := stream.whole())
            return iter([Record(Setter(plan.kind, text), 1, data, warnings=plan.warnings)])
        case "triples":
            facts = numbered(stream.whole().splitlines())
            return read_facts((line for line in facts if not is_comment(line.text)), options)
        case "cages":
            return iter([Aside(1, unread_rule="cages")])
    return read_text(lines, options, plan.in_pairs)


def _open_tree(stream: Stream, kind: str, options: ReadOptions) -> Iterator[Piece]:
    from sudoku_cp.formats.containers import literal, tree

    holds_records = partial(tree.holds_records, options=options)
    if kind == "jsonl":
        return tree.read_json_lines(stream.lines(), options)
    if kind == "json":
        return tree.read_statements(literal.parse(stream.texts(), holds_records), options)
    from sudoku_cp.formats.containers import markup

    return tree.read_statements(markup.parse(stream.texts(), holds_records), options)


def _block_sizes(plan: Plan, options: ReadOptions, wanted: Sequence[int]) -> list[int]:
    """Those of the wanted sizes that this input may give as blocks."""
    if options.symbols or (options.box and options.box != Geometry.of(options.size or 9).box):
        return []
    sizes = [size for size in wanted if options.size in (None, size)]
    if plan.table:
        is_narrow = len(plan.table.columns.puzzle) == 1
        return [size for size in sizes if is_narrow and (plan.table.is_strict or size == 9)]
    is_free = plan.kind == "text" and not plan.in_pairs and options.kind in (None, "text")
    return [size for size in sizes if is_free and size < 9]


def _claim(
    table: Table | None, sizes: Sequence[int], chunk: bytes, first: int
) -> "Iterator[Block | bytes]":
    if len(chunk.split(b"\n", SMALLEST_BLOCK_CHUNK)) <= SMALLEST_BLOCK_CHUNK:
        return iter([chunk])
    if table is None:
        return claim_lines(sizes, chunk, first)
    from sudoku_cp.formats.containers.table_blocks import claim_rows

    return claim_rows(table, sizes, chunk, first)
