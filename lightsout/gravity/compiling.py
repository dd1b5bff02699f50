"""How the search loops are compiled and cached."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# Nothing compiled allocates or raises. Without reference counts and checks for division by zero,
# it both compiles and runs sooner.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = zlib.crc32(b"".join(p.read_bytes() for p in sorted(Path(__file__).parent.glob("*.py"))))

# numba compiles a function again for each type of integer, and each literal, that it is given.
int64 = cast(Callable[[Any], int], np.int64)


def compilable(function: F) -> F:
    """Leave a function as it is for Python, and let compiled code call it too."""
    return cast(F, register_jitable(**_OPTIONS)(function))


def compiled(function: F) -> F:
    """Compile at the first call, release the GIL, and cache wherever numba finds room."""
    # numba notices a change to the function's own file, but not to the files of those it calls.
    function.__qualname__ += f"_{_SOURCES:08x}"
    try:
        return cast(F, njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # neither the package nor the user's cache folder can be written
        return cast(F, njit(nogil=True, **_OPTIONS)(function))
