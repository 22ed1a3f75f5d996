"""From puzzles to verdicts: one engine, the choice of one, a cross-check, and whole sets."""
