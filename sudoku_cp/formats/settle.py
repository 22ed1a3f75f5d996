"""Joining to each entry what stood beside it: its solution, warnings, and unread rules."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from sudoku_cp.formats.entry import Entry, ReadOptions, amended
from sudoku_cp.formats.records import Aside, refusal
from sudoku_cp.model.grid import Grid

if TYPE_CHECKING:
    from sudoku_cp.formats.blocks import Block

MOST_ASIDES = 1000  # between two records; it bounds the memory


class Built(NamedTuple):
    entry: Entry
    waits: bool = False  # the next entry may be its solution
    may_solve: bool = False  # it may be the solution of the one before


def settle(
    items: "Iterable[Built | Aside | Block]", options: ReadOptions, is_live: bool
) -> "Iterator[Entry | Block]":
    """An entry is held back for what follows it, unless someone may be waiting for it.

    An aside goes to the entry before it, but rules go to the next if the input began with one.
    """
    held: Built | None = None
    asides: list[Aside] = []
    rules_lead: bool | None = None
    for item in items:
        if isinstance(item, Aside):
            more = Aside(item.line, f"more was left out, as far as line {item.line}")
            asides[MOST_ASIDES:] = [item if item.unread_rule or len(asides) < MOST_ASIDES else more]
            continue
        if rules_lead is None:
            rules_lead = any(aside.unread_rule for aside in asides)
        if held:
            later = [aside for aside in asides if rules_lead and aside.unread_rule]
            entry = with_asides(held.entry, (a for a in asides if a not in later), options)
            is_pair = held.waits and isinstance(item, Built) and item.may_solve
            held, asides = None, later
            if is_pair and isinstance(item, Built) and completes(entry, item.entry):
                item = Built(_with_answer(entry, item.entry), waits=True)
            else:
                yield entry
        if isinstance(item, Built) and asides:
            item, asides = item._replace(entry=with_asides(item.entry, asides, options)), []
        if isinstance(item, Built) and (item.waits or not is_live):
            held = item
        else:
            yield item.entry if isinstance(item, Built) else item
    if held:
        yield with_asides(held.entry, asides, options)
    elif asides:
        line, warning, rule, _ = max(asides, key=lambda aside: bool(aside.unread_rule))
        yield Entry(error=refusal(rule) if rule else f"no puzzle found: {warning}", line=line)


def with_asides(entry: Entry, asides: Iterable[Aside], options: ReadOptions) -> Entry:
    for _, warning, rule, _ in asides:
        if warning:
            entry = amended(entry, warnings=(*entry.warnings, warning))
        if rule and options.skips(rule):
            entry = amended(entry, skipped_rules=tuple(sorted({*entry.skipped_rules, rule})))
        elif rule and entry.puzzle:
            cause = f"{refusal(rule)}, or leave them out with --skip-rule {rule:.40}"
            entry = amended(entry, puzzle=None, solution=None, error=cause)
    return entry


def completes(earlier: Entry, later: Entry) -> bool:
    """Whether the later record is a full grid that keeps the givens of the one before it."""
    puzzle, grid = earlier.puzzle, later.puzzle
    if not puzzle or not grid or earlier.solution or len(puzzle.givens) != len(grid.givens):
        return False
    kept = all(given in (0, digit) for given, digit in zip(puzzle.givens, grid.givens, strict=True))
    return kept and all(grid.givens) and any(puzzle.givens) and not all(puzzle.givens)


def _with_answer(earlier: Entry, later: Entry) -> Entry:
    solution = Grid(later.require().givens, earlier.require().geometry)
    text = (earlier._text or b"") + (later._text or b"") or None
    return amended(
        earlier, solution=solution, warnings=earlier.warnings + later.warnings, _text=text
    )
