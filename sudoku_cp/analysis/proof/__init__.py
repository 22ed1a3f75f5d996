"""Certificates: evidence for a verdict that can be checked without a solver."""
