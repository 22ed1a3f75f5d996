def grades(puzzles: bytes, /) -> bytes:
    """For each 81 digits of a unique classic puzzle: 0 if it is easy, 1 if medium, 2 if hard, or
    3 if that is unsettled, in which case it is hard or harder."""
