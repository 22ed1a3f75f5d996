"""Builds the parts that are written in C. Everything else is in pyproject.toml.

Each is a folder with a `module.c`, and becomes a module of the package around that folder.
"""

import re
from pathlib import Path

from setuptools import Extension, setup

FLAGS = [
    "-O2",  # -O3 measures slower
    "-ftree-vectorize",
    "-fvisibility=hidden",  # exported, plain names such as `advance` would clash with libc's
    "-Wall",
    "-Wextra",
]


def extension(folder: Path) -> Extension:
    (name,) = re.findall(r"PyInit_(\w+)", (folder / "module.c").read_text(encoding="utf-8"))
    return Extension(
        ".".join([*folder.parent.parts, name]),
        sources=sorted(path.as_posix() for path in folder.glob("*.c")),
        depends=sorted(path.as_posix() for path in folder.glob("*.h")),
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=FLAGS,
        optional=True,  # if one does not build, the rest of the package still works
    )


setup(
    ext_modules=[extension(path.parent) for path in sorted(Path("sudoku_cp").rglob("module.c"))],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
