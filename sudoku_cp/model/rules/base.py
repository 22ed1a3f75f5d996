"""What every rule is."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, ClassVar, get_type_hints

from sudoku_cp.errors import InputError
from sudoku_cp.model.geometry import Geometry
from sudoku_cp.model.grid import Grid
from sudoku_cp.model.primitives import Primitive


@dataclass(frozen=True)
class Rule(ABC):
    """A condition on the grid. Subclass it as a frozen dataclass with `holds` and `lower`.

    Write the two independently: every solution that an engine finds through `lower` is
    checked against `holds`.
    """

    kind: ClassVar[str]
    """The rule's name in files and messages: the class name, in lower case with hyphens."""
    is_clue: ClassVar[bool] = True
    """Whether `diagnose` may blame it or propose to remove it. False for global rules."""

    @abstractmethod
    def holds(self, grid: Grid) -> bool:
        """The plain definition: does this full grid obey the rule?"""

    @abstractmethod
    def lower(self, geometry: Geometry) -> Iterable[Primitive]:
        """Primitives that together accept exactly the grids that obey the rule."""

    def describe(self) -> str:
        """The rule in a sentence, for solvers to read.

        By default it is the first line of the class's docstring, with each `field` filled in.
        """
        sentence = (type(self).__doc__ or "").strip().partition("\n")[0]
        if not sentence or sentence.startswith(f"{type(self).__name__}("):  # a dataclass's own
            return repr(self)
        return re.sub(r"`(\w+)`", lambda name: str(getattr(self, name[1], name[1])), sentence)

    def __init_subclass__(cls) -> None:
        cls.kind = re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "-", cls.__name__).lower()

    def __post_init__(self) -> None:
        readers = _readers(type(self))
        for field in fields(self):
            try:
                value = readers.get(field.name, _frozen)(getattr(self, field.name))
            except InputError as error:
                raise InputError(f"{self.kind}, '{field.name}': {error}") from None
            object.__setattr__(self, field.name, value)

    def __str__(self) -> str:
        """The kind and its cells, as in "cage r1c1 r1c2"."""
        values = (getattr(self, field.name) for field in fields(self) if field.name != "exempt")
        return " ".join([self.kind, *_words(values)]) if self.is_clue else self.kind


def _words(values: Iterable[object]) -> Iterable[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, tuple):
            yield from _words(value)


def _frozen(value: object) -> object:
    if isinstance(value, set):
        return frozenset(value)
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


@cache
def _readers(rule: type) -> dict[str, Callable[[Any], object]]:
    try:
        hints = get_type_hints(rule, include_extras=True)
    except NameError:  # a user's annotation names something that only type checkers import
        return {}
    notes = {name: getattr(hint, "__metadata__", [None])[0] for name, hint in hints.items()}
    return {name: note for name, note in notes.items() if callable(note)}
