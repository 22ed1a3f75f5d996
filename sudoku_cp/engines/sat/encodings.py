"""At most one of some literals, as clauses: our encodings, PySAT's, and a user's.

An encoding is a function `(literals, fresh)` that yields clauses; `fresh()` gives a new variable.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from math import ceil, sqrt
from typing import TypeAlias

Clause: TypeAlias = list[int]
Fresh: TypeAlias = Callable[[], int]
Encoding: TypeAlias = Callable[[Sequence[int], Fresh], Iterable[Clause]]

MOST_PAIRWISE = 32
"""`auto` encodes at-most-one pairwise up to this many literals, and by a counter above."""


def pairwise(literals: Sequence[int], fresh: Fresh) -> Iterator[Clause]:
    for one, other in combinations(literals, 2):
        yield [-one, -other]


def commander(literals: Sequence[int], fresh: Fresh) -> Iterator[Clause]:
    """Groups of three, each with a commander that is true exactly when one of its group is.

    At most one in each group is true, and at most one commander (Klieber and Kwon).
    """
    if len(literals) <= 3:
        yield from pairwise(literals, fresh)
        return
    commanders = []
    for start in range(0, len(literals), 3):
        group, leader = literals[start : start + 3], fresh()
        commanders.append(leader)
        yield from pairwise(group, fresh)
        yield [-leader, *group]
        for literal in group:
            yield [-literal, leader]
    yield from commander(commanders, fresh)


def product(literals: Sequence[int], fresh: Fresh) -> Iterator[Clause]:
    """The literals stand in a rectangle, and each implies its row and its column.

    At most one row is true, and at most one column (Chen).
    """
    if len(literals) <= 4:
        yield from pairwise(literals, fresh)
        return
    columns = [fresh() for _ in range(ceil(sqrt(len(literals))))]
    rows = [fresh() for _ in range(ceil(len(literals) / len(columns)))]
    for at, literal in enumerate(literals):
        row, column = divmod(at, len(columns))
        yield [-literal, rows[row]]
        yield [-literal, columns[column]]
    yield from product(rows, fresh)
    yield from product(columns, fresh)


def _from_pysat(name: str, literals: Sequence[int], fresh: Fresh) -> Iterable[Clause]:
    """PySAT numbers its own variables, so they are numbered again by `fresh`."""
    from pysat.card import CardEnc, EncType

    if len(literals) < 3:
        return pairwise(literals, fresh)
    made = CardEnc.atmost(range(1, len(literals) + 1), 1, encoding=getattr(EncType, name))
    ours = [0, *literals, *(fresh() for _ in range(made.nv - len(literals)))]
    ours += [-literal for literal in reversed(ours[1:])]  # so that ours[-k] is -ours[k]
    return [[ours[literal] for literal in clause] for clause in made.clauses]


def _auto(literals: Sequence[int], fresh: Fresh) -> Iterable[Clause]:
    name = "pairwise" if len(literals) <= MOST_PAIRWISE else "seqcounter"
    return ENCODINGS[name](literals, fresh)


ENCODINGS: dict[str, Encoding] = {
    "auto": _auto,
    "pairwise": pairwise,
    "seqcounter": partial(_from_pysat, "seqcounter"),
    "ladder": partial(_from_pysat, "ladder"),
    "bitwise": partial(_from_pysat, "bitwise"),
    "totalizer": partial(_from_pysat, "totalizer"),
    "commander": commander,
    "product": product,
}
