import hashlib
import json
import shutil
import tracemalloc

import pytest
from helpers import (
    CLASHING,
    MULTIPLE,
    PUZZLES,
    ROOT,
    SOLUTION,
    UNIQUE,
    UNSOLVABLE,
    cli,
    full_grid,
    puzzles_in,
)
from pysat.solvers import Solver
from rule_examples import EXAMPLES

import sudoku_cp
from sudoku_cp import Puzzle
from sudoku_cp.analysis.proof import encoding
from sudoku_cp.analysis.proof.drat import drat_text
from sudoku_cp.cli.app import run
from sudoku_cp.engines.sat.solver import SlicedSolver
from sudoku_cp.engines.stop import Stop

pytest.importorskip("dratify")

STORED = ROOT / "tests" / "certificates"


def test_stored_certificates_still_verify():
    assert [sudoku_cp.verify(STORED / n).status for n in "1234"] == [
        "unique",
        "unsolvable",
        "multiple",
        "unique",
    ]


def test_the_encoding_of_every_rule_is_pinned():
    """If this fails, stored certificates no longer verify: undo the change to the lowering."""
    digests = {}
    for rule in EXAMPLES:
        formulas = []
        for size in (4,) if rule.kind in ("jigsaw", "x-sum", "skyscraper") else (4, 9):
            formulas.append(encoding.dimacs(encoding.encode(Puzzle(size=size, rules=[rule]), None)))
        digests[repr(rule)[:60]] = hashlib.sha256("".join(formulas).encode()).hexdigest()[:16]
    assert digests == json.loads((STORED / "digests.json").read_text())


@pytest.mark.parametrize("rule", EXAMPLES, ids=str)
def test_the_formula_has_exactly_the_puzzles_solutions(rule):
    puzzle, expected, found = Puzzle(size=4, rules=[rule]), set(), set()
    sudoku_cp.count(puzzle, engine="backtrack", on_solution=lambda grid: expected.add(grid.flat))
    with Solver(name="cadical195", bootstrap_with=encoding.encode(puzzle, None)) as solver:
        while solver.solve():
            true = [literal for literal in solver.get_model()[:64] if literal > 0]
            found.add(tuple((literal - 1) % 4 + 1 for literal in true))
            solver.add_clause([-literal for literal in true])
    assert found == expected


def test_a_set_is_proved_and_verified(tmp_path):
    inputs = [
        UNIQUE,
        UNSOLVABLE,
        MULTIPLE,
        CLASHING,
        SOLUTION,
        f"{UNIQUE} @r1c1=",
        PUZZLES / "killer.toml",
    ]
    assert cli("prove", *inputs, "-o", tmp_path).returncode == 0
    assert sorted(path.name for path in (tmp_path / "3").iterdir()) == ["certificate.json"]
    done = cli("verify", tmp_path)
    assert (done.returncode, done.stdout.count(": verified")) == (0, 7)
    assert run(["verify", str(tmp_path / "1")]) == 0
    assert run(["verify", str(tmp_path / "nowhere")]) == 2


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificate")
    sudoku_cp.prove(puzzles_in(PUZZLES / "hard.txt")[0], folder)
    return folder


def edit(change):
    def apply(text):
        data = json.loads(text)
        return json.dumps(data | change(data))

    return apply


def without_a_given(data):
    grid = data["puzzle"]["grid"]
    return {"puzzle": data["puzzle"] | {"grid": grid.replace(grid.strip(".")[0], ".", 1)}}


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("certificate.json", edit(without_a_given), "not the encoding"),
        (
            "certificate.json",
            edit(lambda d: {"solutions": [d["solutions"][0][::-1]]}),
            "solution 1 is wrong",
        ),
        (
            "certificate.json",
            edit(lambda d: {"status": "unsolvable", "solutions": []}),
            "not the encoding",
        ),
        ("certificate.json", edit(lambda d: {"status": "multiple"}), "goes with 2"),
        (
            "certificate.json",
            edit(lambda d: {"status": "multiple", "solutions": d["solutions"] * 2}),
            "the same",
        ),
        ("certificate.json", lambda text: text[:50], "bad JSON"),
        ("formula.cnf", lambda text: text.replace("\n-1 -2 0", "\n-1 0"), "clause 2 differs"),
        ("proof.drat", lambda text: "0\n", "does not refute"),
        ("proof.drat", lambda text: "", "does not refute"),
        ("proof.drat", lambda text: "99999999999 0\n" + text, "limit"),
        ("proof.drat", lambda text: "rubbish", "proof.drat"),
    ],
)
def test_tampering_is_caught(certificate, tmp_path, capfd, name, change, cause):
    shutil.copytree(certificate, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_text(change((tmp_path / name).read_text()))
    assert run(["verify", str(tmp_path)]) == 1
    assert cause in capfd.readouterr().out


def test_the_time_limit_ends_a_large_encoding(tmp_path):
    """Solving it is instant. Its formula has three million clauses."""
    tracemalloc.start()
    result = sudoku_cp.prove([0, *full_grid(36)[1:]], tmp_path, timeout=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.status, list(tmp_path.iterdir())) == ("unknown", [])
    assert peak < 100 * 2**20


def test_a_proof_is_spelt_as_pysat_spells_it():
    solver = SlicedSolver(with_proof=True)
    for clause in encoding.encode(Puzzle(UNSOLVABLE), None):
        solver.add(clause)
    assert not solver.satisfiable([], Stop())
    theirs = solver.pysat.get_proof()
    ours = drat_text(solver.binary_proof(), Stop()).splitlines()
    assert ours == theirs[: theirs.index("0") + 1]
