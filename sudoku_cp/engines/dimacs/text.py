"""The competition's two texts: a formula in DIMACS, and a solver's answer to it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sudoku_cp.errors import InputError

EXIT_CODES = {10: "SATISFIABLE", 20: "UNSATISFIABLE"}

_COUNT = re.compile(r"c\s+(decisions|conflicts)\s*:\s*(\d{1,18})\b")
_LITERAL = re.compile(r"-?[0-9]{1,18}")


def clause_lines(clauses: Iterable[Sequence[int]]) -> str:
    return "".join([" ".join(map(str, [*clause, "0\n"])) for clause in clauses])


@dataclass
class Answer:
    status: str | None = None
    """What the `s` line says."""
    values: dict[int, bool] = field(default_factory=dict)
    """What the `v` lines say."""
    is_closed: bool = False
    """Whether the `v` lines have ended with their 0."""
    counts: dict[str, int] = field(default_factory=dict)
    """Decisions and conflicts, where comments give them."""
    last_words: str = ""
    """The last line that is none of these, which is often an error message."""

    @staticmethod
    def read(lines: Iterable[str], top: int) -> "Answer":
        """The answer to a formula whose highest variable is `top`."""
        answer = Answer()
        for number, line in enumerate(lines, 1):
            kind, *words = line.split() or [""]
            if kind == "s":
                if answer.status not in (None, " ".join(words)):
                    raise InputError(f"line {number} of the answer contradicts an earlier s line")
                answer.status = " ".join(words)
            elif kind == "v":
                for word in words:
                    answer._take(word, top, f"line {number} of the answer")
            elif (kind, words) == ("c", ["UNKNOWN"]):  # CaDiCaL says this one in a comment
                answer.status = answer.status or "UNKNOWN"
            elif counted := _COUNT.match(line):
                answer.counts[counted[1]] = int(counted[2])
            elif kind not in ("c", ""):
                answer.last_words = line.strip()[:200]
        return answer

    def _take(self, word: str, top: int, place: str) -> None:
        if not _LITERAL.fullmatch(word) or abs(int(word)) > top:
            raise InputError(f"{place} has {word!r:.30}, but the variables are 1 to {top}")
        literal = int(word)
        if literal == 0:
            self.is_closed = True
        elif self.values.setdefault(abs(literal), literal > 0) != (literal > 0):
            raise InputError(f"{place} makes variable {abs(literal)} both true and false")

    def model(self, clauses: Iterable[Sequence[int]], top: int) -> list[int]:
        """A literal for each variable, checked against the clauses. One left out is false."""
        if not self.values:
            raise InputError("the answer has no v lines, so it gives no solution")
        if not self.is_closed:
            raise InputError("the answer's v lines break off before their closing 0")
        model = [k if self.values.get(k) else -k for k in range(1, top + 1)]
        if (broken := next(filter(set(model).isdisjoint, clauses), None)) is not None:
            raise InputError(f"the answer's v lines break the clause {list(broken)!s:.120}")
        return model


@dataclass
class Exported:
    """A formula as `export --to dimacs` writes it."""

    top: int
    clauses: list[list[int]]
    meanings: Mapping[int, tuple[str, int]]
    """The cell and the digit that each listed variable stands for."""

    @staticmethod
    def read(lines: Iterable[str]) -> "Exported":
        top, meanings = None, {}
        clauses: list[list[int]] = [[]]
        for number, line in enumerate(lines, 1):
            if meaning := re.fullmatch(r"c var (\d{1,18}) (\S+)=(\d{1,18})\s*", line):
                meanings[int(meaning[1])] = meaning[2], int(meaning[3])
            elif header := re.fullmatch(r"p\s+cnf\s+(\d{1,8})\s+\d+\s*", line):
                top = int(header[1])
            elif not line.startswith("c"):
                for word in line.split():
                    if top is None or not _LITERAL.fullmatch(word) or abs(int(word)) > top:
                        raise InputError(f"line {number} is no clause of a DIMACS formula")
                    if int(word):
                        clauses[-1].append(int(word))
                    else:
                        clauses.append([])
        if top is None or not meanings:
            raise InputError("it lacks the `c var` and `p cnf` lines of export --to dimacs")
        return Exported(top, clauses if clauses[-1] else clauses[:-1], meanings)
