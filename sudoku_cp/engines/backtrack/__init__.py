"""The reference engine: depth-first search in plain Python, short enough to check by eye."""
