"""How the searches and the simulated players are compiled and cached."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# Nothing compiled allocates or raises. Without reference counts and checks for division by zero,
# it both compiles and runs sooner.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# numba compiles a function again for each type of integer, and each literal, that it is given.
int64 = cast(Callable[[Any], int], np.int64)


@cache
def _checksum(folder: Path) -> int:
    sources = sorted([*Path(__file__).parent.glob("*.py"), *folder.glob("*.py")])
    return zlib.crc32(b"".join(path.read_bytes() for path in sources))


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's own first imports all that it could compile, scipy too, which takes half a second.

    Code that is compiled already, and allocates nothing, needs none of that.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def compilable(function: F) -> F:
    """Leave a function as it is for Python, and let compiled code call it too."""
    return cast(F, register_jitable(**_OPTIONS)(function))


def compiled(function: F) -> F:
    """Compile at the first call, release the GIL, and cache wherever numba finds room."""
    # numba notices a change to the function's own file, but not to the files of those it calls.
    function.__qualname__ += f"_{_checksum(Path(function.__code__.co_filename).parent):08x}"
    dispatcher = njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # neither the package nor the user's cache folder can be written
        dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)
