"""The ways in which the cells of one puzzle are written down."""
