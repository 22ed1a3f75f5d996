"""Text and files to entries, and puzzles to text. Reading goes one way, driven by reading.py:

sources, stream   a path, a pipe or text to numbered lines
sniff             one decision, from the first lines: which container this is
containers/       lines to records. They never build a puzzle
layouts/          a record's text to cells. They never read a file
build             a record to an entry; setters/ reads those that state their own rules
settle            joins to each entry what stood beside it: a solution, a warning, a rule

A long run of plain puzzles skips `build`, and travels as one block:

frames            a table's rows as named columns, whatever the container
columns/          a whole column of grids to digits, and back
blocks            a frame with its digits; containers/claims.py makes one
given             the same for the arrays and tables that the library is given
"""
