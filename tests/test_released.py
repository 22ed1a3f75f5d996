"""What has been released keeps working. Names, options and fields may be added, never changed."""

import json
import tarfile
from dataclasses import dataclass

import pytest
from helpers import ROOT, cli, puzzles_in, records
from released import surface

import sudoku_cp
from sudoku_cp import Puzzle, rules
from sudoku_cp.primitives import AllDifferent, Automaton, Geometry, Linear, Table

RELEASED = ROOT / "tests" / "released"
PINNED = {
    path.parent.name: json.loads(path.read_text())
    for path in sorted(RELEASED.glob("*/surface.json"))
}
"""By version."""

every_release = pytest.mark.parametrize("version", PINNED)


def every_item_of(section):
    """A test for each `key` of that section, and the `released` value, in each release."""
    cases = [
        pytest.param(version, key, released, id=f"{version}-{key[:40]}")
        for version, pinned in PINNED.items()
        for key, released in pinned.get(section, {}).items()
    ]
    return pytest.mark.parametrize(("version", "key", "released"), cases)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    for version in PINNED:
        with tarfile.open(RELEASED / version / "files.tar.xz") as archive:
            archive.extractall(folder / version, filter="data")
    return folder


@pytest.fixture
def files(unpacked, version):
    """The folder of the files that the release wrote."""
    return unpacked / version


@pytest.fixture
def stored(files):
    return records((files / "records.jsonl").read_text())


@every_item_of("names")
def test_the_public_names_remain(version, key, released):
    assert set(released) <= set(surface.names()[key])


@every_release
def test_every_released_call_means_the_same(version, files):
    signatures = surface.signatures(files / "proofs" / "1")
    for name, released in PINNED[version]["signatures"].items():
        now = signatures[name]
        positional = [parameter[0] for parameter in released if parameter[1] != "KEYWORD_ONLY"]
        assert [parameter[0] for parameter in now[: len(positional)]] == positional, name
        added = {parameter: (kind, default) for parameter, kind, default in now}
        for parameter, kind, default in released:
            kind_now, default_now = added.pop(parameter)
            assert kind_now in (kind, "POSITIONAL_OR_KEYWORD"), (name, parameter)
            assert default in (None, default_now), (name, parameter)
        assert all(default is not None for _, default in added.values()), name


@every_release
def test_rules_keep_their_kinds(version):
    assert PINNED[version]["rules"].items() <= surface.rule_kinds().items()


def rebuilt(value):
    """With each stored call of a rule's class made again."""
    if isinstance(value, dict):
        return getattr(rules, value["class"])(*rebuilt(value["arguments"]))
    return [rebuilt(item) for item in value] if isinstance(value, list) else value


@every_release
def test_every_rule_allows_as_many_grids_as_it_did(version, files):
    calls = json.loads((files / "rules.json").read_text())
    assert {call["class"] for call in calls} == set(PINNED[version]["rules"])
    for call in calls:
        frame = call.get("frame", {"size": 4})
        frame["rules"] = rebuilt([*frame.get("rules", []), call])
        assert sudoku_cp.count(Puzzle(**frame)).count == call["solutions"], call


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


def test_the_values_of_other_grids_keep_their_meanings():
    sums = rules.Expression("total == r1c1 + r1c2")
    puzzle = Puzzle(
        "03.. 2...", shape="2x4", values="0-3", variables={"total": "1-5"}, rules=[sums]
    )
    assert puzzle.givens[:3] == (0, 3, None)
    geometry = puzzle.geometry
    assert (geometry.height, geometry.width, list(geometry.digits)) == (2, 4, [0, 1, 2, 3])
    assert list(geometry.values("total")) == [1, 2, 3, 4, 5]
    grid = sudoku_cp.solve(puzzle).solution
    assert (grid["total"], grid.variables, len(grid.flat)) == (3, {"total": 3}, 8)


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


@every_item_of("flags")
def test_a_command_keeps_its_flags(version, key, released):
    assert set(released) <= set(surface.flags()[key])


@every_item_of("engines")
def test_the_engines_keep_their_names_and_options(version, key, released):
    assert set(released) <= set(surface.engines()[key])


@every_item_of("fields")
def test_new_fields_come_after_the_released_ones(version, key, released):
    for form, fields in released.items():
        assert surface.fields(key)[form][: len(fields)] == fields


def assert_same_verdicts(sources, folder, expected, fields):
    done = cli("solve", *sources, "--format", "jsonl", cwd=folder)
    assert done.returncode in (0, 1), done.stderr
    for old, new in zip(expected, records(done.stdout), strict=True):
        same = ["puzzle", "status", *fields]
        if old["status"] == "multiple":  # any two solutions may be shown
            same = [field for field in same if field not in ("solution", "variables")]
        assert [new[field] for field in same] == [old.get(field) for field in same]
        assert new["solution_matches"] is not False


@every_release
@pytest.mark.parametrize("name", ["records.jsonl", "variants.csv", "puzzles.json", "toml"])
def test_stored_puzzles_give_the_stored_records(files, stored, name):
    numbered = [f"toml/{number}.toml" for number in range(1, len(stored) + 1)]
    sources = numbered if name == "toml" else [name]
    expected = [old for old in stored if old["definition"] or name != "variants.csv"]
    assert_same_verdicts(sources, files, expected, ["definition", "solution", "variables"])


@every_item_of("exports")
def test_exported_puzzles_keep_their_solutions(files, stored, key, released):
    """Another program's format may state a rule in other terms, so the definition may differ."""
    expected = [stored[line - 1] for line in released]
    assert_same_verdicts([key], files, expected, ["solution"])


@every_item_of("runs")
def test_other_stored_files_still_serve(files, key, released):
    done = cli(*key.split(), cwd=files)
    assert done.returncode == 0, done.stderr
    assert released in done.stdout


@every_item_of("canonical")
def test_a_canonical_form_never_changes(version, key, released):
    assert str(Puzzle(sudoku_cp.canonical([key])[0])) == released


@every_release
def test_stored_certificates_verify(files, stored):
    puzzles = puzzles_in(files / "records.jsonl")
    for folder in (files / "proofs").iterdir():
        at = int(folder.name) - 1
        verified = sudoku_cp.verify(folder)
        assert (verified.puzzle, verified.status) == (puzzles[at], stored[at]["status"])
