"""Text and files to entries, and puzzles to text. Reading goes one way, driven by reading.py:

sources, stream   a path, a pipe or text to numbered lines
sniff             one decision, from the first lines: which container this is
containers/       lines to records. They never build a puzzle
layouts/          a record's text to cells. They never read a file
build             a record to an entry; setters/ reads those that state their own rules
settle            joins to each entry what stood beside it: a solution, a warning, a rule
"""
