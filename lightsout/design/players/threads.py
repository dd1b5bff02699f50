"""Sharing work with a second thread. The compiled runs leave Python free for the other one.

Every run has its own luck, so it does not matter which thread plays it.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_HELPER = ThreadPoolExecutor(1)  # kept, since a redraw of the tuner makes dozens of short calls
_IN_USE = Lock()


def shared_map(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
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
            deque(places, 0)  # after an error or an interrupt, neither thread begins another

    try:
        helper = _HELPER.submit(take_turns)
        take_turns()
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
