"""Solving as a person would, one technique at a time."""
