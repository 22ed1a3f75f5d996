"""The text form of Interactive Sudoku Solver (ISS).

items      the text as a tree of items
frame      the grid, its regions and its extra cells
clues      the rules of an item that marks cells
outside    the rules of an item that stands outside the grid
layout     the rules of an item that concerns the whole grid
codes      bit strings: pair tables, targets and state machines
regex      a regular expression as a state machine
meaning    what rules come to, however they are put
reading    blocks, and the whole puzzle
spelling   the item of a rule that ISS has
restating  a rule that it does not have, as ones that it does
heading    the items of a puzzle's shape, boxes and variables
writing    the whole text, read back before it is given out
"""

from sudoku_cp.formats.setters.iss.reading import read_iss

__all__ = ["read_iss"]
