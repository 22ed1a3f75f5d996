"""The CP-SAT engine: one integer variable a cell, one AllDifferent a house."""

from collections.abc import Sequence
from functools import lru_cache
from importlib import metadata
from itertools import combinations
from typing import Any

from ortools.sat.python import cp_model

from sudoku_cp.engines.base import Engine, Option, Search, Settings
from sudoku_cp.engines.stop import Stop, run_aside
from sudoku_cp.errors import EngineError
from sudoku_cp.model.grid import Digits
from sudoku_cp.model.implied import with_implied_sums
from sudoku_cp.model.masks import Domains, Mask, digits_of
from sudoku_cp.model.primitives import AllDifferent, Automaton, Linear, Table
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
        self._shared: tuple[cp_model.CpModel, list[cp_model.IntVar]] | None = None

    def run(self, domains: Domains, search: Search) -> bool:
        if self.settings["parameters"] == "tuned":
            domains = self.structure.narrow(domains)
        if not all(domains):
            return True
        if self._shared is None:
            self._shared = build_model(self.structure, self.settings, search.stop)
        model, cells = self._shared
        restrict(model, cells, domains)
        search.statistics.update(variables=len(cells), constraints=len(model.proto.constraints))
        search.built()
        # With several workers CP-SAT's enumeration repeats some solutions and loses others.
        if self.settings["workers"] == "1":
            return self._enumerate(model, search)
        return self._forbid_in_turn(model.clone(), search)

    def _enumerate(self, model: cp_model.CpModel, search: Search) -> bool:
        collector = _Collector(search, len(self.structure.peers))
        status, _ = self._solve(model, search, collector)
        if collector.error:
            raise collector.error
        return status in (cp_model.OPTIMAL, cp_model.INFEASIBLE) and collector.wanted

    def _forbid_in_turn(self, model: cp_model.CpModel, search: Search) -> bool:
        cells = [model.get_int_var_from_proto_index(at) for at in range(len(self.structure.peers))]
        while not search.stop.expired():
            status, solver = self._solve(model, search)
            if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
                return bool(status == cp_model.INFEASIBLE)
            solution = tuple(solver.value(cell) for cell in cells)
            if not search.found(solution):
                break
            model.add_forbidden_assignments(cells, [solution])
        return False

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
    """Passes on each new grid. CP-SAT's own helper variables could make it repeat one."""

    def __init__(self, search: Search, cells: int) -> None:
        super().__init__()
        self._search, self._cells = search, cells
        self._seen: set[bytes] = set()
        self.wanted = True
        self.error: Exception | None = None

    def on_solution_callback(self) -> None:
        solution: Digits = tuple(self.response_proto.solution)[: self._cells]
        if self.wanted and bytes(solution) not in self._seen:
            self._seen.add(bytes(solution))
            try:
                self.wanted = self._search.found(solution)
            except Exception as error:  # it must not unwind through the solver's C++
                self.error, self.wanted = error, False
        if not self.wanted:
            self.stop_search()


def build_model(
    structure: Structure, settings: Settings, stop: Stop
) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    """The model of a structure, and its cell variables in reading order."""
    model = cp_model.CpModel()
    size = structure.geometry.size
    cells = [model.new_int_var(1, size, name) for name in structure.geometry.cells]
    for primitive, indexes, _ in structure.constraints:
        stop.check()
        scope = [cells[at] for at in indexes]
        match primitive:
            case AllDifferent() if settings["model"] == "pairwise":
                for one, other in combinations(scope, 2):
                    model.add(one != other)
            case AllDifferent():
                model.add_all_different(scope)
            case Linear(_, coefficients, total):
                model.add(cp_model.LinearExpr.weighted_sum(scope, coefficients) == total)
            case Table(_, rows):
                model.add_allowed_assignments(scope, rows)
            case Automaton(_, layers):
                edges = [edge for layer in layers for edge in layer]
                model.add_automaton(scope, Automaton.START, [Automaton.END], edges)
    if any(isinstance(constraint.primitive, Linear) for constraint in structure.constraints):
        for house in structure.houses:  # implied, and the linear relaxation does not see it
            model.add(sum(cells[at] for at in house) == sum(structure.geometry.digits))
    return model, cells


def restrict(model: cp_model.CpModel, cells: Sequence[cp_model.IntVar], domains: Domains) -> None:
    """Replace each cell's domain. A variable may not have an empty one, so that is a clause."""
    for cell, mask in zip(cells, domains, strict=True):
        if not mask:
            model.add_bool_or([])
            continue
        domain = cell.proto.domain
        domain.clear()
        domain.extend(_intervals(mask))


@lru_cache(maxsize=1024)
def _intervals(mask: Mask) -> list[int]:
    """The first and last digit of each run in a mask, as CP-SAT lists a domain."""
    starts, ends = digits_of(mask & ~(mask << 1)), digits_of(mask & ~(mask >> 1))
    return [bound for run in zip(starts, ends, strict=True) for bound in run]
