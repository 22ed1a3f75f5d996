"""A puzzle as a model for someone else's solver."""
