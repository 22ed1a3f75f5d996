"""New puzzles: a random grid, from which givens are taken while it stays unique."""
