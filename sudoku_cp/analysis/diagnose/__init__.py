"""Why a puzzle is not unique, and the least change that makes it so."""
