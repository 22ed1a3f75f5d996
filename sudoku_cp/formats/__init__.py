"""Text and files to entries, and puzzles to text.

Reading is four general steps, shared by every kind of file:

    decode       stream.py                          bytes to UTF-8 lines
    split        text.py, table.py, literal.py      lines to records
    cut          line.py, rows.py, sheet.py         a record to cells
    map          symbols.py                         cells to digits

kinds.py looks at the head of an input and picks the splitter; reading.py drives it.
"""
