"""What has been released keeps working. Names, options and fields may be added, never changed."""

import json
import tarfile
from dataclasses import dataclass

import pytest
from helpers import ROOT, program, puzzles_in, records
from released import surface

import sudoku_cp
from sudoku_cp import Puzzle, rules
from sudoku_cp.primitives import AllDifferent, Automaton, Geometry, Linear, Table

RELEASE = ROOT / "tests" / "released" / "0.1.0"
PINNED = json.loads((RELEASE / "surface.json").read_text())


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The files that the release wrote."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(RELEASE / "files.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def stored(files):
    return records((files / "records.jsonl").read_text())


def test_the_public_names_remain():
    names = surface.names()
    for module, released in PINNED["names"].items():
        assert set(released) <= set(names[module])


def test_every_released_call_means_the_same(files):
    signatures = surface.signatures(files / "proofs" / "1")
    for name, released in PINNED["signatures"].items():
        now = signatures[name]
        positional = [parameter[0] for parameter in released if parameter[1] != "KEYWORD_ONLY"]
        assert [parameter[0] for parameter in now[: len(positional)]] == positional, name
        added = {parameter: (kind, default) for parameter, kind, default in now}
        for parameter, kind, default in released:
            kind_now, default_now = added.pop(parameter)
            assert kind_now in (kind, "POSITIONAL_OR_KEYWORD"), (name, parameter)
            assert default in (None, default_now), (name, parameter)
        assert all(default is not None for _, default in added.values()), name


def test_rules_keep_their_kinds():
    assert PINNED["rules"].items() <= surface.rule_kinds().items()


def test_every_rule_allows_as_many_grids_as_it_did(files):
    calls = json.loads((files / "rules.json").read_text())
    assert {call["class"] for call in calls} == set(PINNED["rules"])
    for call in calls:
        rule = getattr(rules, call["class"])(*call["arguments"])
        assert sudoku_cp.count(Puzzle(size=4, rules=[rule])).count == call["solutions"], rule


def test_the_errors_keep_their_bases():
    assert issubclass(sudoku_cp.InputError, sudoku_cp.SudokuError)
    assert issubclass(sudoku_cp.InputError, ValueError)
    assert issubclass(sudoku_cp.CertificateError, sudoku_cp.SudokuError)


def test_the_values_keep_their_meanings():
    puzzle = Puzzle("1..." + "." * 32, box="3x2", candidates={"r6c6": [2, 3]})
    assert (puzzle.size, puzzle.rules, puzzle.givens[:2]) == (6, (), (1, 0))
    assert dict(puzzle.candidates) == {"r6c6": (2, 3)}
    assert puzzle.allowed("r1c2") == (2, 3, 4, 5, 6)
    geometry = puzzle.geometry
    assert geometry == Geometry(3, 2) == Geometry.of(6, "3x2")
    assert (geometry.size, list(geometry.digits)) == (6, [1, 2, 3, 4, 5, 6])
    assert geometry.rows[1][:2] == geometry.cells[6:8] == ("r2c1", "r2c2")
    assert geometry.columns[1][:2] == ("r1c2", "r2c2")
    assert geometry.boxes[1] == ("r1c3", "r1c4", "r2c3", "r2c4", "r3c3", "r3c4")
    assert set(geometry.neighbours("r1c1")) == {"r1c2", "r2c1"}
    grid = sudoku_cp.solve(puzzle).solution
    assert (grid["r1c1"], grid.size, grid.rows[1]) == (1, 6, grid.flat[6:12])
    assert grid.digits(geometry.rows[1]) == list(grid.rows[1])
    assert str(grid) == "".join(map(str, grid.flat))


@dataclass(frozen=True)
class Corners(rules.Rule):
    """The top corners add up to `total`; and a condition for each other primitive."""

    total: int

    def holds(self, grid):
        top, bottom = grid.rows[0], grid.rows[-1]
        odds = sum(digit % 2 for digit in grid.digits(["r2c2", "r3c3"]))
        return (
            top[0] + top[-1] == self.total
            and top[0] != bottom[-1]
            and bottom[0] < bottom[1]
            and top[1] in (1, 2, 4)
            and odds == 1
        )

    def lower(self, geometry):
        top, bottom, size = geometry.rows[0], geometry.rows[-1], geometry.size
        yield Linear((top[0], top[-1]), (1, 1), self.total)
        yield AllDifferent((top[0], bottom[-1]))
        yield Table.of(bottom[:2], size, lambda left, right: left < right)
        yield Table([top[1]], [(1,), (2,), (4,)])
        yield Automaton.of(("r2c2", "r3c3"), size, 0, lambda n, d: n + d % 2, lambda n: n == 1)


def test_a_rule_class_written_for_the_release_works(general_engine):
    rule, grids = Corners(5), []
    sudoku_cp.count(Puzzle(size=4), on_solution=grids.append)
    result = sudoku_cp.count(Puzzle(size=4, rules=[rule]), engine=general_engine)
    assert result.exact and result.count == sum(map(rule.holds, grids)) > 0
    assert rule.kind == "corners"
    assert rule.describe().startswith("The top corners add up to 5")


@pytest.mark.parametrize("command", PINNED["flags"])
def test_a_command_keeps_its_flags(command):
    assert set(PINNED["flags"][command]) <= set(surface.flags(command))


def test_the_engines_keep_their_options():
    assert set(PINNED["engines"]["options"]) <= set(surface.engine_options())


@pytest.mark.parametrize("command", PINNED["fields"])
def test_new_fields_come_after_the_released_ones(command):
    for form, fields in surface.fields(command).items():
        released = PINNED["fields"][command][form]
        assert fields[: len(released)] == released


@pytest.mark.parametrize("name", ["records.jsonl", "variants.csv", "puzzles.json", "toml"])
def test_stored_puzzles_give_the_stored_records(files, stored, name):
    numbered = [f"toml/{number}.toml" for number in range(1, len(stored) + 1)]
    sources = numbered if name == "toml" else [name]
    done = program("solve", *sources, "--format", "jsonl", cwd=files)
    assert done.returncode == 1, done.stderr  # some are unsolvable, and none is invalid
    expected = [old for old in stored if old["definition"] or name != "variants.csv"]
    for old, new in zip(expected, records(done.stdout), strict=True):
        same = ["puzzle", "definition", "status"] + ["solution"] * (old["status"] != "multiple")
        assert [new[field] for field in same] == [old[field] for field in same]
        assert new["solution_matches"] is not False


def test_stored_certificates_verify(files, stored):
    puzzles = puzzles_in(files / "records.jsonl")
    for number, (puzzle, record) in enumerate(zip(puzzles, stored, strict=True), 1):
        verified = sudoku_cp.verify(files / "proofs" / str(number))
        assert (verified.puzzle, verified.status) == (puzzle, record["status"])
