"""Two at-most-one encodings, of which one is wrong."""


def chain(literals, fresh):
    """A new variable at each literal says that it, or one before it, is true."""
    before = literals[0]
    for literal in literals[1:]:
        so_far = fresh()
        yield [-before, -literal]
        yield [-before, so_far]
        yield [-literal, so_far]
        before = so_far


def neighbours(literals, fresh):
    """Wrong: it keeps apart only the literals that stand side by side."""
    for at in range(1, len(literals)):
        yield [-literals[at - 1], -literals[at]]
