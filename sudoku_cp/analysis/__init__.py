"""What is built on solving: comparisons, exported models, diagnoses, proofs, steps, new puzzles."""
