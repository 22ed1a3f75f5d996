"""One engine's verdicts on the whole corpus, against the recorded ones, with the slowest time."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import classic, parser, shuffled

import sudoku_cp

VERDICTS = {"0": "unsolvable", "1": "unique"}


def recorded(path: Path) -> list[str]:
    if path.parent.name == "sizes":
        return path.with_suffix(".expected").read_text().split()
    lasts = [line.split()[-1] for line in path.read_text().splitlines()]
    if path.stem in ("counts", "unsolvable_derived"):
        return [VERDICTS.get(count, "multiple") for count in lasts]
    return lasts if path.stem == "traps" else ["unique"] * len(lasts)


def sets(corpus: Path, part: str) -> Iterator[tuple[str, list[object], list[str]]]:
    for path in sorted((corpus / part).glob("*.txt"), key=lambda path: "hard" in path.stem):
        yield path.stem, list(sudoku_cp.read(path)), recorded(path)
        if path.stem == "traps":
            forms = [shuffled(trap[None], 30) for trap in classic(corpus, "traps")]
            yield (
                "traps, shuffled",
                list(np.concatenate(forms)),
                np.repeat(recorded(path), 30).tolist(),
            )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("part", choices=["classic", "sizes"])
    options.add_argument("--engine", default="auto")
    options.add_argument("--timeout", type=float, default=60)
    arguments = options.parse_args()
    settings = {"engine": arguments.engine, "timeout": arguments.timeout}
    for name, puzzles, expected in sets(arguments.corpus, arguments.part):
        results = list(sudoku_cp.solve_many(puzzles, **settings))
        pairs = zip(results, expected, strict=True)
        tally = Counter(
            "right" if r.status == e else "unknown" if r.status == "unknown" else "WRONG"
            for r, e in pairs
        )
        print(
            f"{name:28}{dict(tally)}, slowest {max(r.seconds or 0 for r in results):.2f} s",
            flush=True,
        )
    if arguments.part == "classic":
        lines = (arguments.corpus / "classic" / "counts.txt").read_text().splitlines()
        pairs = [line.split() for line in lines[: None if arguments.engine == "native" else 500]]
        right = sum(sudoku_cp.count(p, limit=2000, **settings).count == int(n) for p, n in pairs)
        print(f"exact counts: {right} of {len(pairs)} right")


if __name__ == "__main__":
    main()
