"""How the searches and the simulated players are compiled, cached and shared among cores."""

import zlib
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np
from numba import config, njit
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")

# Nothing compiled allocates or raises. Without reference counts and checks for division by zero,
# it both compiles and runs sooner.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# numba compiles a function again for each type of integer, and each literal, that it is given.
int64 = cast(Callable[[Any], int], np.int64)

_HELPERS = ThreadPoolExecutor(config.NUMBA_NUM_THREADS)  # kept, as a redraw makes many short calls
_IN_USE = Lock()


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


def shared_map(work: Callable[[T], R], items: Sequence[T], threads: int = 2) -> list[R]:
    """`work` for each item, in order. Within work that is shared already, one thread does all.

    >>> shared_map(lambda n: sum(shared_map(abs, range(n))), [3, 4, 5])
    [3, 6, 10]
    """
    if len(items) < 2 or not _IN_USE.acquire(blocking=False):
        return [work(item) for item in items]
    places, results = iter(range(len(items))), dict[int, R]()

    def take_turns() -> None:
        try:
            for place in places:
                results[place] = work(items[place])
        finally:
            deque(places, 0)  # after an error or an interrupt, no thread begins another

    try:
        helpers = [_HELPERS.submit(take_turns) for _ in items[1:threads]]
        take_turns()
        for helper in helpers:
            if not helper.cancel():  # on a busy machine, it may not have begun
                helper.result()
    finally:
        _IN_USE.release()
    return [results[place] for place in range(len(items))]


def halves(count: int) -> list[slice]:
    """A batch in two parts for `shared_map`, or in one where it could not share them."""
    if count < 2 or _IN_USE.locked():
        return [slice(0, count)]
    return [slice(0, count // 2), slice(count // 2, count)]
