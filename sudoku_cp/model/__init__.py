"""Data and meaning: grids, rules and puzzles. Nothing here searches.

Glossary:
    cell       a place on the grid, named "r1c1"; its index counts from 0 in reading order
    digit      a value from 1 to the grid's size; 0 is a blank
    mask       a set of digits as an integer, in which bit d - 1 stands for digit d
    house      a group of cells that holds every digit once: a row, a column, a box
    given      a digit that the puzzle states
    rule       a condition on the grid, with a plain definition and a lowering to primitives
    primitive  one of the four kinds of constraint that engines understand
    structure  a geometry and its primitives, shared by the puzzles of a set
    domains    one puzzle's masks, a cell each
"""
