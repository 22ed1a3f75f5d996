"""Whole commands, warm, beside another checkout of this project with its extensions built."""

import subprocess
import sys
from pathlib import Path
from statistics import median

from common import parser

CASES = [
    ("check", "classic/clue17.txt"),
    ("solve", "classic/hardest11plus.txt"),
    ("check", "classic/counts.txt"),
    ("check --engine sat", "classic/top95.txt"),
    ("check --engine cpsat", "classic/top95.txt"),
    ("check --engine backtrack", "classic/top95.txt"),
    ("compare -e cpsat -e sat -e backtrack -e native", "classic/top95.txt"),
    *(("check", f"sizes/size{name}.txt") for name in (4, 6, 12, 16, "16_hard", 25, 36, 49)),
]

TIMER = """
import sys, time
from sudoku_cp.cli.app import run

times = []
while len(times) < 2 or sum(times[1:]) < 0.5:
    start = time.perf_counter()
    run(sys.argv[1:])
    times.append(time.perf_counter() - start)
print("\\n", sum(times[1:]) / len(times[1:]), file=sys.stderr)
"""


def timed(checkout: Path, arguments: list[str]) -> float:
    """The mean time of the runs after the first, in one process."""
    command = [sys.executable, "-c", TIMER, *arguments]
    done = subprocess.run(command, cwd=checkout, check=True, capture_output=True, text=True)
    return float(done.stderr.split()[-1])


def main() -> None:
    options = parser(__doc__)
    options.add_argument("checkout", type=Path)
    options.add_argument("--rounds", type=int, default=3)
    options.add_argument("--only", default="", metavar="TEXT", help="the cases that hold this")
    arguments = options.parse_args()
    checkouts = Path(__file__).parent.parent, arguments.checkout
    for command, name in CASES:
        if arguments.only in f"{command} {name}":
            words = [*command.split(), str((arguments.corpus / name).resolve())]
            rounds = [[timed(one, words) for one in checkouts] for _ in range(arguments.rounds)]
            ours, theirs = map(median, zip(*rounds, strict=True))
            label = f"{command:.24} {name}"
            print(f"{label:44} {ours:7.3f} s, against {theirs:7.3f} s: {theirs / ours:.2f}x")


if __name__ == "__main__":
    main()
