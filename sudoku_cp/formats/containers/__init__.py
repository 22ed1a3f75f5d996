"""What holds the records of an input. Each container yields `Piece`s, and loses no line."""
