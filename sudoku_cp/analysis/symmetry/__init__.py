"""Puzzles that are the same but for symmetry: canonical forms, duplicates and shuffles."""
