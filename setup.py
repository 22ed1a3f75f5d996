"""Builds the two engines that are written in C. Everything else is in pyproject.toml."""

from glob import glob

from setuptools import Extension, setup


def extension(module: str, folder: str, *flags: str) -> Extension:
    return Extension(
        f"sudoku_cp.engines.{module}",
        sources=sorted(glob(f"sudoku_cp/engines/{folder}/*.c")),
        depends=sorted(glob(f"sudoku_cp/engines/{folder}/*.h")),
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=["-O2", "-Wall", "-Wextra", *flags],  # -O3 measures slower
        optional=True,  # with no compiler, the other engines still work
    )


setup(
    ext_modules=[
        extension("native._kernel", "native/kernel", "-ftree-vectorize"),
        # Exported, its plain names would clash with those of libc, such as `advance`.
        extension("propagate._solver", "propagate/core", "-fvisibility=hidden"),
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
