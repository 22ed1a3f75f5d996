"""Reasoning about the clues of variants. It reads primitives, so it serves any rule."""
