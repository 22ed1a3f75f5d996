"""The CP-SAT engine: one integer variable a cell, one AllDifferent a house."""
