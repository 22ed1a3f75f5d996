"""`generate` beside qqwing's generator: whole processes, one core each. qqwing checks ours."""

import subprocess

from common import PROGRAM, run, seconds

COUNT = 10_000


def main() -> None:
    made: list[str] = []
    command = [*PROGRAM, "generate", "--count", COUNT, "--jobs", 1, "--seed", 1, "--format", "line"]
    ours = seconds(lambda: made.append(run(*command)))
    theirs = seconds(lambda: run("qqwing", "--generate", COUNT, "--one-line"))
    print(f"{COUNT} puzzles: ours {ours:.1f} s, qqwing {theirs:.1f} s, {theirs / ours:.1f}x")
    check = ["qqwing", "--solve", "--count-solutions", "--one-line"]
    report = subprocess.check_output(check, input=made[0], text=True)
    print(f"qqwing finds {report.count('is unique')} of ours unique")


if __name__ == "__main__":
    main()
