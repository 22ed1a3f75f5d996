"""Builds the native engine. Everything else is in pyproject.toml."""

from glob import glob

from setuptools import Extension, setup

KERNEL = "sudoku_cp/engines/native/kernel"

setup(
    ext_modules=[
        Extension(
            "sudoku_cp.engines.native._kernel",
            sources=sorted(glob(f"{KERNEL}/*.c")),
            depends=sorted(glob(f"{KERNEL}/*.h")),
            define_macros=[("Py_LIMITED_API", "0x030B0000")],
            py_limited_api=True,
            # The kernel unrolls by hand; -O3 measures slower.
            extra_compile_args=["-O2", "-ftree-vectorize", "-Wall", "-Wextra"],
            optional=True,  # with no compiler, all but `native` still works
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
