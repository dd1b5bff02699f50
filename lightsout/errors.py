"""Errors whose message is a sentence for the user; commands print them without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral


class InputError(ValueError):
    """Something that a person typed or saved cannot be used. The message says where and why."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return [f"{type(self).__name__}: {self}"]


class SearchTooLarge(InputError):
    """Proving a plan the shortest would take more than the stated limit allows."""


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
