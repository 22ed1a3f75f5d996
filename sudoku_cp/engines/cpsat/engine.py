"""Enumerating solutions with CP-SAT."""

from array import array
from collections.abc import Iterable
from importlib import metadata
from typing import Any

from ortools.sat.python import cp_model

from sudoku_cp.engines.base import Engine, Option, Search, Settings
from sudoku_cp.engines.cpsat.model import Model
from sudoku_cp.engines.stop import run_aside
from sudoku_cp.errors import EngineError
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.implied import with_implied_sums
from sudoku_cp.model.masks import Domains
from sudoku_cp.model.structure import Structure

LEAN: dict[str, Any] = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
    "use_sat_inprocessing": False,
    "auto_detect_greater_than_at_least_one_of": False,
    "new_linear_propagation": False,
    "use_implied_bounds": False,
}
"""On a classic grid each of these stages costs more than the whole search."""

MOST_REPEATS = 30
"""Enumeration also runs through the values of hidden variables, and so repeats solutions. After
this many repeats in a row it starts again, with those that it has found forbidden."""


class CpSat(Engine):
    summary = "Integer variables and AllDifferent, on OR-Tools CP-SAT"
    options = (
        Option("workers", "1", range(1, 257), "search threads"),
        Option("seed", "1", range(2**31), "random seed"),
        Option(
            "model",
            "alldifferent",
            ("alldifferent", "pairwise"),
            "one constraint a house, or != on each pair",
        ),
        Option(
            "parameters", "tuned", ("tuned", "stock"), "our solver parameters, or the library's"
        ),
    )

    @staticmethod
    def version() -> str:
        return f"ortools {metadata.version('ortools')}"

    def __init__(self, structure: Structure, settings: Settings) -> None:
        super().__init__(with_implied_sums(structure), settings)
        self._shared: Model | None = None

    def run(self, domains: Domains, search: Search) -> bool:
        if self.settings["parameters"] == "tuned":
            domains = self.structure.narrow(domains)
        if not all(domains):
            return True
        if self._shared is None:
            self._shared = Model(self.structure, search.stop, self.settings["model"] == "pairwise")
        self._shared.restrict(domains)
        model = self._shared.model
        search.statistics.update(
            variables=len(model.proto.variables), constraints=len(model.proto.constraints)
        )
        search.built()
        while True:
            # With several workers CP-SAT's enumeration repeats some solutions and loses others.
            is_alone = self.settings["workers"] == "1"
            collector = _Collector(search, self.structure.visible)
            status, solver = self._solve(model, search, collector if is_alone else None)
            if status in (cp_model.OPTIMAL, cp_model.FEASIBLE) and not is_alone:
                collector.take(solver.response_proto.solution)
            if collector.error:
                raise collector.error
            if not collector.wanted:
                return False
            if status == cp_model.INFEASIBLE or (status == cp_model.OPTIMAL and is_alone):
                return True
            search.stop.check()
            model = _forbidding(model, collector.seen)

    def _solve(
        self, model: cp_model.CpModel, search: Search, collector: "_Collector | None" = None
    ) -> tuple[object, cp_model.CpSolver]:
        solver = cp_model.CpSolver()
        for name, value in self._parameters().items():
            setattr(solver.parameters, name, value)
        solver.parameters.enumerate_all_solutions = collector is not None
        search.stop.check()
        status = run_aside(lambda: solver.solve(model, collector), search.stop, solver.stop_search)
        if status == cp_model.MODEL_INVALID:
            raise EngineError(f"CP-SAT refused the model: {solver.solution_info()}")
        for name, count in (("nodes", solver.num_branches), ("conflicts", solver.num_conflicts)):
            search.statistics[name] = search.statistics.get(name, 0) + count
        return status, solver

    def _parameters(self) -> dict[str, Any]:
        parameters: dict[str, Any] = {
            "num_workers": int(self.settings["workers"]),
            "random_seed": int(self.settings["seed"]),
            "catch_sigint_signal": False,  # the default swallows Ctrl-C, or aborts in a thread
        }
        if self.settings["parameters"] == "tuned" and not self.structure.rules:
            parameters |= LEAN
        return parameters


class _Collector(cp_model.CpSolverSolutionCallback):
    """Passes on each new solution."""

    def __init__(self, search: Search, visible: int) -> None:
        super().__init__()
        self._search, self._visible, self._repeats = search, visible, 0
        self.seen: set[bytes] = set()
        self.wanted = True
        self.error: Exception | None = None

    def take(self, values: Iterable[int]) -> None:
        solution: Digits = tuple(values)[: self._visible]
        packed = array("H", solution).tobytes()
        self._repeats = self._repeats + 1 if packed in self.seen else 0
        if self.wanted and not self._repeats:
            self.seen.add(packed)
            try:
                self.wanted = self._search.found(solution)
            except Exception as error:  # it must not unwind through the solver's C++
                self.error, self.wanted = error, False

    def on_solution_callback(self) -> None:
        self.take(self.response_proto.solution)
        if not self.wanted or self._repeats >= MOST_REPEATS:
            self.stop_search()


def _forbidding(model: cp_model.CpModel, solutions: Iterable[bytes]) -> cp_model.CpModel:
    """A copy of the model, less some packed solutions."""
    model, rows = model.clone(), [array("H", packed).tolist() for packed in sorted(solutions)]
    if not rows:
        raise EngineError("CP-SAT gave up with no answer")
    cells = [model.get_int_var_from_proto_index(at) for at in range(len(rows[0]))]
    model.add_forbidden_assignments(cells, rows)
    return model
