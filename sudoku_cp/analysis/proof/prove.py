"""Making a certificate."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sudoku_cp.analysis.proof import encoding
from sudoku_cp.analysis.proof.verify import CERTIFICATE, FORMULA, PROOF, VERSION
from sudoku_cp.engines.sat.solver import SlicedSolver
from sudoku_cp.engines.stop import Stop, run_aside
from sudoku_cp.errors import EngineError, InputError, TimeLimitError, UnsupportedError
from sudoku_cp.formats.entry import Entry
from sudoku_cp.formats.setters.definition import definition_of, refuse_custom_rules
from sudoku_cp.model.puzzle import Puzzle
from sudoku_cp.solving.api import PuzzleLike, readable
from sudoku_cp.solving.request import Request
from sudoku_cp.solving.result import DECIDED, Result, extend


def prove(
    puzzle: PuzzleLike, folder: str | os.PathLike[str], *, timeout: float | None = None
) -> Result:
    """Solve a puzzle and, if it is decided, write a certificate of the verdict into a folder."""
    entry = readable(puzzle)
    refuse_custom_rules(entry.require(), "a certificate")
    return Prover(Request(timeout=timeout))((entry, Path(folder)), Stop())


@dataclass(frozen=True)
class Prover:
    request: Request

    def failed(self, job: tuple[Entry, Path], cause: str) -> Result:
        return self.request.failed(job[0], cause)

    def __call__(self, job: tuple[Entry, Path], stop: Stop) -> Result:
        entry, folder = job
        stop = Stop(self.request.timeout, stop)
        result = self.request(entry, stop)
        if result.status not in DECIDED:
            return result
        try:
            _write(folder, _files(entry.require(), result, stop))
        except TimeLimitError:
            return extend(
                Result, result, status="unknown", reason="the time limit came before the proof"
            )
        except (UnsupportedError, EngineError) as error:
            status = "error" if isinstance(error, EngineError) else "unsupported"
            return extend(Result, result, status=status, reason=str(error))
        return result


def _files(puzzle: Puzzle, result: Result, stop: Stop) -> dict[str, str]:
    files = {}
    if result.status != "multiple":
        clauses = encoding.encode(puzzle, result.solution.flat if result.solution else None)
        files = {
            FORMULA: encoding.dimacs(clauses),
            PROOF: run_aside(lambda: _refute(clauses, stop), stop),
        }
    claims = {
        "version": VERSION,
        "encoding": encoding.NAME,
        "puzzle": definition_of(puzzle),
        "status": result.status,
        "solutions": [str(grid) for grid in (result.solution, result.other_solution) if grid],
    }
    return files | {CERTIFICATE: json.dumps(claims, indent=2) + "\n"}


def _refute(clauses: list[encoding.Clause], stop: Stop) -> str:
    """A fresh solver with every clause given up front: incremental use spoils its proofs."""
    if not all(clauses):
        return "0\n"
    solver = SlicedSolver(with_proof=True)
    with solver.pysat:
        for clause in clauses:
            solver.add(clause)
        if solver.satisfiable([], stop):
            raise EngineError("the certificate's formula has a solution that the engine missed")
        steps = [line.strip() for line in solver.pysat.get_proof() or ()]
    return "\n".join([*(steps[: steps.index("0")] if "0" in steps else steps), "0", ""])


def _write(folder: Path, files: dict[str, str]) -> None:
    """An older certificate there is replaced only once the new one is whole."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".partial") as draft:
            for name, text in files.items():
                Path(draft, name).write_text(text)
            for name in (FORMULA, PROOF, CERTIFICATE):
                if name in files:
                    Path(draft, name).replace(folder / name)
                else:
                    (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write into {folder}: {error.strerror}") from None
