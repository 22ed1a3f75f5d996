"""Conditions in Python's expression syntax. The text is parsed, and never run.

tree.py        text to a tree, refusing all that is not in the language
evaluate.py    the plain meaning of a tree on a full grid
terms.py       numbers that depend on variables, and the primitives that define them
flatten.py     a tree to primitives
"""
