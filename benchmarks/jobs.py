"""`check --engine cpsat` on clue17 with two jobs beside one: whole processes."""

from functools import partial
from tempfile import NamedTemporaryFile

from common import PROGRAM, interleaved, parser, run


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--rows", type=int, default=10_000)
    arguments = options.parse_args()
    lines = (arguments.corpus / "classic" / "clue17.txt").read_text().splitlines(keepends=True)
    with NamedTemporaryFile("w") as part:
        part.writelines(lines[: arguments.rows])
        part.flush()
        command = [*PROGRAM, "check", "--engine", "cpsat", part.name, "--jobs"]
        one, two = interleaved([partial(run, *command, jobs) for jobs in (1, 2)], 1)
    print(f"one job {one:.1f} s, two jobs {two:.1f} s, {one / two:.2f}x")


if __name__ == "__main__":
    main()
