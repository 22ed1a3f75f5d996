"""The propagate engine: propagation, search and clause learning in C. See core/solver.h."""
