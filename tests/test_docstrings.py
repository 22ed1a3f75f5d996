"""Each public name has an example in its docstring, and every example in the package is true."""

import doctest
import inspect
from importlib import import_module

import pytest
from helpers import ROOT

import sudoku_cp
from sudoku_cp import plugins, primitives, rules

WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "sudoku_cp").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.fixture(scope="module")
def grid():
    """The grid that the docstring of `rules` makes, for the examples of all the rules."""
    names = {}
    for example in doctest.DocTestParser().get_examples(rules.__doc__):
        exec(example.source, names)
    return names["grid"]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_are_true(module, grid, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testmod(import_module(module), extraglobs={"grid": grid}, verbose=False)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("module", [sudoku_cp, rules, primitives, plugins])
def test_each_public_class_and_function_has_an_example(module):
    public = [getattr(module, name) for name in module.__all__]
    defined = [each for each in public if inspect.isclass(each) or inspect.isfunction(each)]
    assert [each.__name__ for each in defined if ">>> " not in each.__doc__] == []
