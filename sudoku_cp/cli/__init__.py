"""The commands. Each joins a reader, a computation and a view, and returns an exit code."""
