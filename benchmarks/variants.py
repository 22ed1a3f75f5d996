"""Variant puzzles: verdicts against the recorded ones, and times beside those of ISS."""

import json
from statistics import mean, median

from common import parser

import sudoku_cp

LIMIT = 20


def summary(label: str, times: list[float | None]) -> str:
    decided = sum(time is not None for time in times)
    middle = median(LIMIT if time is None else time for time in times)
    par2 = mean(2 * LIMIT if time is None else time for time in times)
    return (
        f"{label:10} decided {decided} of {len(times)}, median {middle:.3f} s, PAR-2 {par2:.2f} s"
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--engine", default="auto")
    arguments = options.parse_args()
    folder = arguments.corpus / "variants"
    records = map(json.loads, (folder / "iss.jsonl").read_text().splitlines())
    recorded = json.loads((folder / "iss_seconds.json").read_text())
    ours, theirs, wrong = [], [], 0
    for record, entry in zip(records, sudoku_cp.read(folder / "iss.jsonl"), strict=True):
        result = sudoku_cp.solve(entry, engine=arguments.engine, timeout=LIMIT)
        expected = {None: result.status, 0: "unsolvable", 1: "unique"}.get(
            record["solutions"], "multiple"
        )
        decided = result.status != "unknown"
        wrong += decided and (result.status != expected or result.solution_matches is False)
        ours.append(result.seconds if decided else None)
        theirs.append(recorded[record["name"]])
        if not decided or result.seconds > 2:
            print(
                f"{record['name']:30}{result.status:11}{result.engine:6}{result.seconds:6.1f} "
                f"s   ISS {theirs[-1]}",
                flush=True,
            )
    print(summary(arguments.engine, ours) + f", {wrong} wrong")
    print(summary("ISS", theirs) + " (recorded in another run, on another machine)")


if __name__ == "__main__":
    main()
