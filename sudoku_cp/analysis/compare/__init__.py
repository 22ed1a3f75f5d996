"""Timing engines against each other, fairly."""
