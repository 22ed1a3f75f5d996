"""A puzzle: givens, candidate limits and rules, and what can be said of it without solving."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from math import isqrt
from typing import TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.model.geometry import Box, Geometry, parse_box
from sudoku_cp.model.grid import Digits, Grid, GridLike, one_line, read_digits
from sudoku_cp.model.masks import Mask, digits_of, mask_of
from sudoku_cp.model.primitives import AllDifferent
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.fields import as_integers
from sudoku_cp.model.rules.houses import STANDARD_RULES
from sudoku_cp.model.structure import Constraint, Structure, structure_of

Limits: TypeAlias = tuple[tuple[str, Digits], ...]


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Puzzle:
    """A Sudoku. Rows, columns and boxes always apply; `rules` are the further ones.

    `givens` is the one-line form, a flat sequence, or a sequence of rows; leave it out for an
    empty grid. `box` is a shape such as "2x3", or "none". `candidates` limits cells to sets
    of digits, as in `{"r1c1": [1, 2]}`; a cell limited to one digit is a given.
    """

    geometry: Geometry
    givens: Digits
    candidates: Limits
    rules: tuple[Rule, ...]

    def __init__(
        self,
        givens: "GridLike | None" = None,
        *,
        size: int | None = None,
        box: Box | None = None,
        candidates: Mapping[str, Iterable[int]] | Limits = (),
        rules: Iterable[Rule] = (),
    ) -> None:
        if size is not None:
            size = Geometry.of(size).size
        if givens is None:
            rows, columns = (3, 3) if size or box in (None, "none") else parse_box(box or "")
            digits = (0,) * Geometry.of(size or rows * columns).size ** 2
        else:
            digits = read_digits(givens, size)
        geometry = Geometry.of(isqrt(len(digits)), box)
        rules = tuple(rules)
        for rule in rules:
            _check_rule(rule)
        structure = structure_of(geometry, rules)
        digits, limits = _settle_limits(structure, digits, dict(candidates))
        self.__dict__.update(geometry=geometry, givens=digits, candidates=limits, rules=rules)

    @property
    def size(self) -> int:
        return self.geometry.size

    @property
    def structure(self) -> Structure:
        return structure_of(self.geometry, self.rules)

    @property
    def domains(self) -> list[Mask]:
        """For each cell, the digits that its own given and limit leave."""
        return _domains(self.geometry, self.givens, self.candidates)

    @property
    def is_plain(self) -> bool:
        """Whether the givens are the whole puzzle."""
        return not self.rules and not self.candidates and self.geometry.has_default_boxes

    def with_givens(self, givens: GridLike) -> "Puzzle":
        """The same rules and limits with other givens."""
        box, limits = self.geometry.box, self.candidates
        return Puzzle(givens, size=self.size, box=box, candidates=limits, rules=self.rules)

    def allowed(self, cell: str) -> Digits:
        """The digits that could be written in a cell without clashing with the givens."""
        at = self.geometry.index(cell)
        touching = [c for c in self.structure.constraints if at in c.cells]

        def fits(digit: int) -> bool:
            trial = (*self.givens[:at], digit, *self.givens[at + 1 :])
            return not any(at in cells for c in touching for cells in _clashing(c, trial))

        return tuple(filter(fits, digits_of(self.domains[at])))

    def clashes(self) -> tuple[str, ...]:
        """The ways in which the givens break the rules outright, a sentence each."""
        return (*self._outside_limits(self.givens), *self._broken_constraints(self.givens))

    def faults(self, grid: GridLike) -> tuple[str, ...]:
        """What is wrong with a proposed solution, a sentence each; nothing if it is a solution.

        The judgement rests on each rule's plain definition, not on what engines are given.
        """
        try:
            digits = read_digits(grid, self.size)
        except InputError as error:
            return (f"malformed: {error}",)
        cells = self.geometry.cells
        faults = [
            f"changes a given: {cell} is {digit}, not {given}"
            for cell, given, digit in zip(cells, self.givens, digits, strict=True)
            if given and digit and given != digit
        ]
        broken = list(self._outside_limits(digits))
        if blanks := digits.count(0):
            faults.append(f"incomplete: {cells[digits.index(0)]} is blank ({blanks} in all)")
            broken.extend(self._broken_constraints(digits))
        else:
            filled = Grid(digits, self.geometry)
            for rule in (*STANDARD_RULES, *self.rules):
                if not rule.holds(filled):
                    broken.append(next(self._broken_constraints(digits, rule), str(rule)))
        return (*faults, *(f"breaks a rule: {sentence}" for sentence in broken))

    def _outside_limits(self, digits: Digits) -> Iterator[str]:
        for cell, limit in self.candidates:
            digit = digits[self.geometry.index(cell)]
            if not limit:
                yield f"{cell} has no candidate"
            elif digit and digit not in limit:
                yield f"{cell} is {digit}, which is not one of its candidates"

    def _broken_constraints(self, digits: Digits, rule: Rule | None = None) -> Iterator[str]:
        names = self.geometry.cells
        for constraint in self.structure.constraints:
            if rule is not None and constraint.rule != rule:
                continue
            for cells in _clashing(constraint, digits):
                if isinstance(constraint.primitive, AllDifferent):
                    place = constraint.primitive.name or constraint.rule
                    where = " and ".join(names[cell] for cell in cells)
                    yield f"{digits[cells[0]]} is repeated in {place}, at {where}"
                else:
                    where = ", ".join(f"{names[cell]}={digits[cell]}" for cell in cells)
                    yield f"{constraint.rule} does not allow {where}"

    def _key(self) -> tuple[object, ...]:
        return self.geometry, self.givens, self.candidates, frozenset(self.rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return one_line(self.givens)

    def __repr__(self) -> str:
        parts = [repr(str(self))]
        parts += [] if self.geometry.has_default_boxes else [f"box={self.geometry.box!r}"]
        parts += [f"candidates={dict(self.candidates)}"] if self.candidates else []
        parts += [f"rules={list(self.rules)}"] if self.rules else []
        return f"Puzzle({', '.join(parts)})"

    def _repr_svg_(self) -> str:
        from sudoku_cp.views.svg import draw

        return draw(self)


def _check_rule(rule: object) -> None:
    """Rules are compared and cached by their fields, so a rule may hold nothing else."""
    if not isinstance(rule, Rule):
        raise InputError(f"{rule!r:.60} is not a rule")
    known = {field.name for field in fields(rule)}
    if any(name not in known and not hasattr(type(rule), name) for name in vars(rule)):
        raise InputError(f"{type(rule).__name__} must be a @dataclass(frozen=True)")


def _clashing(constraint: Constraint, digits: Sequence[int]) -> Iterator[Sequence[int]]:
    """The sets of filled cells that break a constraint, whatever the blanks come to hold."""
    held = [digits[cell] for cell in constraint.cells]
    if isinstance(constraint.primitive, AllDifferent):
        for digit in dict.fromkeys(held):
            if digit and held.count(digit) > 1:
                yield [cell for cell in constraint.cells if digits[cell] == digit]
    elif all(held) and not constraint.primitive.accepts(held):
        yield constraint.cells


def _domains(geometry: Geometry, givens: Sequence[int], limits: Limits) -> list[Mask]:
    every = (1 << geometry.size) - 1
    domains = [1 << (given - 1) if given else every for given in givens]
    for cell, limit in limits:
        domains[geometry.index(cell)] &= mask_of(limit)
    return domains


def _settle_limits(
    structure: Structure, digits: Digits, candidates: Mapping[str, Iterable[int]]
) -> tuple[Digits, Limits]:
    """Give each puzzle one form: lone candidates become givens, and idle limits are dropped."""
    if not candidates:
        return digits, ()
    geometry, givens = structure.geometry, list(digits)
    masks: dict[int, Mask] = {}
    for cell, listed in candidates.items():
        at, limit = geometry.index(cell), as_integers(listed)
        if stray := set(limit) - set(geometry.digits):
            raise InputError(f"candidate {min(stray)} of {cell} is outside 1 to {geometry.size}")
        masks[at] = masks.get(at, -1) & mask_of(limit)
    kept = []
    for at, mask in sorted(masks.items()):
        if not givens[at] and mask.bit_count() == 1:
            givens[at] = mask.bit_length()
        elif not mask >> (givens[at] - 1) & 1 if givens[at] else mask.bit_count() < geometry.size:
            kept.append((geometry.cells[at], tuple(digits_of(mask))))
    limits = tuple(kept)
    # A full set of pencilmarks that only repeats what the givens exclude adds nothing.
    if structure.narrow(_domains(geometry, givens, ())) == _domains(geometry, givens, limits):
        limits = ()
    return tuple(givens), limits
