"""A machine's moves as text: "1-3,7>1; 4>0" has those of state 0, and then those of state 1."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import TypeAlias

from sudoku_cp.errors import InputError
from sudoku_cp.model.geometry import MAX_VALUE

BREAK = "|"
"""It parts the segments of a line. The machine reads it as it does a digit."""
MAX_MOVES = 200_000
TOO_MANY_MOVES = f"the machine has more moves than the limit of {MAX_MOVES:,}"

Symbol: TypeAlias = int | str
Moves: TypeAlias = Mapping[tuple[int, Symbol], Sequence[int]]
"""From a state, on a digit or a break, to any of some states."""

_MOVE = re.compile(r"([0-9,|-]+)>([0-9]{1,5})")
_RUN = re.compile(r"([0-9]{1,5})(?:-([0-9]{1,5}))?")


@lru_cache(maxsize=128)
def parse_moves(text: str) -> Moves:
    moves, count = defaultdict(list), 0
    for state, listed in enumerate(text.split(";")):
        for word in listed.split():
            if not (move := _MOVE.fullmatch(word)):
                raise InputError(f"state {state}: {word!r:.30} is not a move like '1-3,7>2'")
            for run in move[1].split(","):
                symbols = _symbols(run, state)
                if (count := count + len(symbols)) > MAX_MOVES:
                    raise InputError(TOO_MANY_MOVES)
                for symbol in symbols:
                    moves[state, symbol].append(int(move[2]))
    return dict(moves)


def _symbols(run: str, state: int) -> Sequence[Symbol]:
    if run == BREAK:
        return [BREAK]
    ends = _RUN.fullmatch(run)
    if not ends or not int(ends[1]) <= int(ends[2] or ends[1]) <= MAX_VALUE:
        raise InputError(f"state {state}: {run!r:.30} is not a value, a range like 1-3, or {BREAK}")
    return range(int(ends[1]), int(ends[2] or ends[1]) + 1)


def write_moves(moves: Iterable[tuple[int, Symbol, int]]) -> str:
    """The text of some moves, each from a state, on a symbol, to a state."""
    exits: dict[int, dict[int, list[Symbol]]] = defaultdict(lambda: defaultdict(list))
    for state, symbol, to in moves:
        exits[state][to].append(symbol)
    return "; ".join(
        " ".join(f"{_runs(symbols)}>{to}" for to, symbols in exits[state].items())
        for state in range(max(exits, default=0) + 1)
    )


def _runs(symbols: Sequence[Symbol]) -> str:
    digits = sorted({symbol for symbol in symbols if isinstance(symbol, int)})
    words = []
    for _, numbered in groupby(enumerate(digits), lambda pair: pair[1] - pair[0]):
        run = [digit for _, digit in numbered]  # consecutive digits keep step with their places
        words.append(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]))
    if BREAK in symbols:
        words.append(BREAK)
    return ",".join(words)
