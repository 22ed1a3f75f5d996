from typing import Any

def fill(grids: Any, forms: Any, may_transpose: bool, /) -> None:
    """Write the canonical form of each grid. Both buffers are n * 81 contiguous uint8."""
