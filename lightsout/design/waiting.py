"""Long work says what it is doing, to a tool that listens. With no listener, nothing is said."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Listener: TypeAlias = Callable[[str, float | None], None]  # the work, and the share that is done

_listener = ContextVar[Listener | None]("listener", default=None)


@contextmanager
def hearing_progress(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def announce(work: str, done: float | None = None) -> None:
    if listener := _listener.get():
        listener(work, done)


def announced(work: str, sets: Collection[T]) -> Iterator[T]:
    """Go through sets of levels, and announce each.

    >>> with hearing_progress(print):
    ...     names = list(announced("Building", ["shapes", "torus"]))
    Building: set 1 of 2 0.0
    Building: set 2 of 2 0.5
    """
    for done, each in enumerate(sets):
        announce(f"{work}: set {done + 1} of {len(sets)}", done / len(sets))
        yield each
