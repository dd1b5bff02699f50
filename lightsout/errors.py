"""Errors whose message is a sentence for the user; commands print them without a traceback."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any


class InputError(ValueError):
    """Something that a person typed or saved cannot be used. The message says where and why."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [f"{type(self).__name__}: {self}"]


class SearchTooLarge(InputError):
    """Proving a plan the shortest would take more than the stated limit allows."""


class InputWarning(UserWarning):
    """Something was read, but perhaps not as its author meant. The message says how to be sure."""


def warn(message: str) -> None:
    """Issue an InputWarning. It cites no line of code, since the cause is in the input."""
    warnings.warn_explicit(message, InputWarning, "lightsout", 0)


@contextmanager
def hearing_warnings(hear: Callable[[str], object]) -> Iterator[None]:
    """Hand each InputWarning's message to `hear`, once, in place of printing it."""
    heard: set[str] = set()
    show_other = warnings.showwarning

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if not isinstance(message, InputWarning):
            show_other(message, *details, **more)
        elif str(message) not in heard:
            heard.add(str(message))
            hear(str(message))

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show
        yield


def check_whole(value: object, name: str, least: int, most: int) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` (a file, a line, a key) in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise
