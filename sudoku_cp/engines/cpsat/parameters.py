"""CP-SAT's parameters: those that we choose, and those that a user passes through."""

from dataclasses import dataclass
from typing import Any

from ortools.sat.python import cp_model

from sudoku_cp.engines.base import Option, Settings
from sudoku_cp.errors import InputError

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

_LOSES_SOLUTIONS = "it could lose solutions, and so make a verdict wrong"
REFUSED = {
    "enumerate_all_solutions": _LOSES_SOLUTIONS,
    "keep_all_feasible_solutions_in_presolve": _LOSES_SOLUTIONS,
    "instantiate_all_variables": _LOSES_SOLUTIONS,
    "fix_variables_to_their_hinted_value": _LOSES_SOLUTIONS,
    "disable_constraint_expansion": _LOSES_SOLUTIONS,
    "stop_after_first_solution": _LOSES_SOLUTIONS,
    "interleave_search": _LOSES_SOLUTIONS,
    "use_ls_only": _LOSES_SOLUTIONS,
    "use_lns_only": _LOSES_SOLUTIONS,
    "max_presolve_iterations": "at 0, CP-SAT calls a solvable model infeasible",
    "num_workers": "use the option workers",
    "num_search_workers": "use the option workers",
    "random_seed": "use the option seed",
    "log_to_stdout": "the log goes to standard error",
    "catch_sigint_signal": "it would swallow Ctrl-C",
}


@dataclass(frozen=True)
class Parameter(Option):
    """A field of `SatParameters`. Some values make CP-SAT abort, so the engine is kept apart."""

    def read(self, text: str) -> str:
        if isinstance(self.choices, tuple):
            return super().read(text)
        try:
            number = int(text) if self.choices == "INTEGER" else float(text)
            setattr(cp_model.CpSolver().parameters, self.name, number)
        except (TypeError, ValueError):
            raise InputError(
                f"option {self.name} cannot be {text!r}; it takes {self.help}"
            ) from None
        return str(number)

    def is_foreign(self, value: str) -> bool:
        return True


def parameter(name: str) -> Parameter | None:
    """The option for one of CP-SAT's parameters, if it has one of that name."""
    from ortools.sat.sat_parameters_pb2 import SatParameters

    field = SatParameters.DESCRIPTOR.fields_by_name.get(name)
    if field is None:
        return None
    if name in REFUSED:
        raise InputError(f"CP-SAT's parameter {name} cannot be set: {REFUSED[name]}")
    if field.is_repeated or field.type in (field.TYPE_STRING, field.TYPE_MESSAGE):
        raise InputError(
            f"CP-SAT's parameter {name} cannot be set: it is no number, flag or choice"
        )
    if field.enum_type:
        return Parameter(name, "", tuple(value.name.lower() for value in field.enum_type.values))
    if field.type == field.TYPE_BOOL:
        return Parameter(name, "yes", ("yes", "no"))
    if field.type == field.TYPE_DOUBLE:
        return Parameter(name, "", "NUMBER", "a number")
    return Parameter(name, "", "INTEGER", "an integer")


def passed_through(settings: Settings) -> str:
    """Settings that are CP-SAT's own, in the text form of its parameters."""
    flags = {"yes": "true", "no": "false"}
    return " ".join(
        f"{name}: {flags.get(value, value.upper())}" for name, value in settings.items()
    )
