"""Finite state machines: the text of their moves, and their unrolling along a line."""
