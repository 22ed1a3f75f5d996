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
            _keep(item, asides)
            continue
        if rules_lead is None:
            rules_lead = any(aside.unread_rule for aside in asides)
        if held:
            for_next = [aside for aside in asides if rules_lead and aside.unread_rule]
            for_held = [aside for aside in asides if aside not in for_next]
            entry = with_asides(held.entry, for_held, options)
            may_be_answer = held.waits and isinstance(item, Built) and item.may_solve
            held, asides = None, for_next
            if may_be_answer and isinstance(item, Built) and completes(entry, item.entry):
                item = Built(_with_answer(entry, item.entry), waits=True)
            else:
                yield entry
        if not isinstance(item, Built):
            yield item
            continue
        if asides:
            item = item._replace(entry=with_asides(item.entry, asides, options))
            asides = []
        if item.waits or not is_live:
            held = item
        else:
            yield item.entry
    if held:
        yield with_asides(held.entry, asides, options)
    elif asides:
        yield _without_puzzle(asides)


def _keep(aside: Aside, asides: list[Aside]) -> None:
    """Past the limit there is one more place: for a rule, or for how far the rest goes."""
    if len(asides) >= MOST_ASIDES and not aside.unread_rule:
        aside = Aside(aside.line, f"more was left out, as far as line {aside.line}")
    asides[MOST_ASIDES:] = [aside]


def _without_puzzle(asides: list[Aside]) -> Entry:
    """The error for asides that no entry can take. An unread rule matters most."""
    for aside in asides:
        if aside.unread_rule:
            return Entry(error=refusal(aside.unread_rule), line=aside.line)
    return Entry(error=f"no puzzle found: {asides[0].warning}", line=asides[0].line)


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
    keeps_givens = all(
        given in (0, digit) for given, digit in zip(puzzle.givens, grid.givens, strict=True)
    )
    is_partly_filled = any(puzzle.givens) and not all(puzzle.givens)
    return keeps_givens and is_partly_filled and all(grid.givens)


def _with_answer(earlier: Entry, later: Entry) -> Entry:
    solution = Grid(later.require().givens, earlier.require().geometry)
    text = (earlier._text or b"") + (later._text or b"") or None
    return amended(
        earlier, solution=solution, warnings=earlier.warnings + later.warnings, _text=text
    )
