"""The encoding "plain-1", on which stored certificates depend. It must never change.

It covers what version 1 of the puzzle file holds. So that the live model is free to improve,
this package has its own copy of the lowerings and of the primitives that they make. From the
model it takes only a rule's fields and the shape of a square grid.
"""
