"""What the importers share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from sudoku_cp.errors import InputError
from sudoku_cp.formats.limits import MAX_RULES
from sudoku_cp.model.geometry import Geometry, locate
from sudoku_cp.model.rules.base import Rule
from sudoku_cp.model.rules.houses import Jigsaw
from sudoku_cp.model.rules.sums import RegionSum


def unknown_rule(name: str) -> InputError:
    return InputError(
        f"unknown rule {name!r:.40}; leaving it out would change the puzzle "
        f"(--skip-rule {name:.40} does so)"
    )


@contextmanager
def reading(name: str, rules: Sequence[Rule] = ()) -> Iterator[None]:
    """Name the rule in any fault of its data, including a missing part or a wrong type."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name:.40}: {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        detail = f"it has no {error}" if isinstance(error, KeyError) else f"{error!s:.80}"
        raise InputError(f"{name:.40}: malformed ({detail})") from None
    if len(rules) > MAX_RULES:
        raise InputError(f"the puzzle has more rules than the limit of {MAX_RULES:,}")


def boxes_or_jigsaw(geometry: Geometry, regions: Sequence[Sequence[str]]) -> tuple[str, list[Rule]]:
    """The shape of the boxes that these regions are; or else "none", and the rule for them."""
    size, ordered = geometry.size, [tuple(sorted(region, key=locate)) for region in regions]
    for rows in range(2, size):
        if size % rows == 0:
            boxed = Geometry.of(size, (rows, size // rows))
            if set(boxed.boxes) == set(ordered):
                return boxed.box, []
    adds_nothing = set(ordered) in (set(), set(geometry.rows), {geometry.cells})
    return "none", [] if adds_nothing else [Jigsaw(ordered)]


def region_sum(cells: Sequence[str], regions: Sequence[Sequence[str]]) -> RegionSum:
    """Cut a path where it passes from one region to another."""
    region_of = {cell: number for number, region in enumerate(regions) for cell in region}
    return RegionSum([list(segment) for _, segment in groupby(cells, key=region_of.get)])
