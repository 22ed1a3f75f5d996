"""Store what the installed release offers and writes, for test_released.py to hold later ones to.

    cd tests && python -m released.record VERSION

Run it once, with that release installed. The files of an earlier release are never rewritten.
"""

import dataclasses
import json
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers import CLASHING, MULTIPLE, PUZZLES, UNIQUE, cli, puzzles_in
from released import surface
from rule_examples import EXAMPLES

import sudoku_cp
from sudoku_cp import Puzzle, rules

LARGER = [
    Puzzle(UNIQUE),
    Puzzle(MULTIPLE),
    Puzzle(CLASHING),
    *puzzles_in(PUZZLES / "thermo.toml"),
    *puzzles_in(PUZZLES / "kropki.toml"),
    *puzzles_in(PUZZLES / "size6.txt")[:1],
]
FRAMES = [
    Puzzle(size=4, candidates={"r1c1": [2, 3], "r4c4": [1, 2, 4]}),
    Puzzle(size=5, rules=[rules.AntiKing()]),
    Puzzle(size=6, box="3x2", rules=[rules.Sandwich("r1c1", "right", 7), rules.AntiKnight()]),
    Puzzle(size=6, rules=[rules.Renban("r1c1 r2c2 r3c3"), rules.Entropic("r4c1 r4c2 r5c3 r6c4")]),
    Puzzle(size=6, rules=[rules.NonConsecutive(), rules.XSum("r1c1", "down", 10)]),
    Puzzle(size=4, box="none", rules=[rules.Jigsaw("aaab acbb ccdb cddd")]),
]


def pinned_down(frame):
    """The puzzle with the fewest givens that leave one solution, if it has any."""
    givens = list(frame.givens)
    for given in sudoku_cp.diagnose(frame, timeout=3).add or ():
        cell, _, digit = given.partition("=")
        givens[frame.geometry.cells.index(cell)] = int(digit)
    return frame.with_givens(givens)


def write_files(folder):
    """Line N of records.jsonl, toml/N.toml and proofs/N are one puzzle."""
    frames = [Puzzle(size=4, rules=[rule]) for rule in EXAMPLES]
    calls = [
        {
            "class": type(rule).__name__,
            "arguments": dataclasses.astuple(rule),
            "solutions": sudoku_cp.count(frame, cross_check=True).count,
        }
        for rule, frame in zip(EXAMPLES, frames, strict=True)
    ]
    (folder / "rules.json").write_text(json.dumps(calls))
    puzzles = [*map(pinned_down, frames + FRAMES), *LARGER]
    lines = [json.dumps(sudoku_cp.solve(puzzle).record()) + "\n" for puzzle in puzzles]
    (folder / "records.jsonl").write_text("".join(lines))
    variants = "".join(line for line in lines if json.loads(line)["definition"])
    cli("solve", "--format", "csv", "-o", "variants.csv", stdin=variants, cwd=folder)
    cli("export", "records.jsonl", "--to", "json", "-o", "puzzles.json", cwd=folder)
    cli("export", "records.jsonl", "--to", "toml", "-o", "toml", cwd=folder)
    cli("prove", "records.jsonl", "-o", "proofs", cwd=folder)


def describe(certificate):
    return {
        "names": surface.names(),
        "signatures": surface.signatures(certificate),
        "rules": surface.rule_kinds(),
        "flags": {command: surface.flags(command) for command in ["", *surface.commands()]},
        "engines": {"options": surface.engine_options()},
        "fields": {command: surface.fields(command) for command in surface.RECORD_COMMANDS},
    }


def an_item_a_line(sections):
    def section(items):
        return ",\n".join(f"  {json.dumps(key)}: {json.dumps(item)}" for key, item in items.items())

    parts = (f' "{name}": {{\n{section(items)}\n }}' for name, items in sections.items())
    return "{\n" + ",\n".join(parts) + "\n}\n"


def main(version):
    home = Path(__file__).parent / version
    home.mkdir()
    with TemporaryDirectory() as name, tarfile.open(home / "files.tar.xz", "w:xz") as archive:
        folder = Path(name)
        write_files(folder)
        (home / "surface.json").write_text(an_item_a_line(describe(folder / "proofs" / "1")))
        for path in sorted(folder.iterdir()):
            archive.add(path, path.name)


if __name__ == "__main__":
    main(sys.argv[1])
