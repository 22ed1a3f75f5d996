"""The SAT engine: one Boolean for each cell and digit, tied by exactly-one clauses."""
