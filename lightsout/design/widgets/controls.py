"""Fields, sliders and lists. Each shows a value, and calls `does` only when a person changes it."""

import re
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any, TypeAlias, TypeVar

import msgspec

from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, SAVE_AS_UTF8, decode
from lightsout.ui.runtime.markup import Action, Content, Html, flag, tag

T = TypeVar("T")
Does: TypeAlias = Callable[[Any], object]
Read: TypeAlias = Callable[[str], object]
Reach: TypeAlias = tuple[float, float]

MAX_UPLOAD = 7 * MIB  # in base 64, this just fits one of Jupyter's messages

_ANY = -inf, inf
_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3}){1,5}|\d{1,18}|(?=\.))(?P<fraction>\.\d+)?")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes

    def text(self) -> str:
        with located(self.name):
            return decode(self.content, name=self.name, advice=SAVE_AS_UTF8)


def read_number(text: str, within: Reach = _ANY, *, whole: bool = True) -> float:
    """A number as people type it. One that is ambiguous or out of range is refused.

    >>> read_number("1,200"), read_number(" 1 200 "), read_number("−.5", whole=False)
    (1200, 1200, -0.5)
    """
    found = _NUMBER.fullmatch("".join(text.split()).replace("−", "-"))
    if not found or not found[0].strip("+-") or (whole and found["fraction"]):
        kind = "a whole number, such as 1,200" if whole else "a number, such as 1.5"
        raise InputError(f"type {kind}")
    number = (int if whole else float)(found[0].replace(",", "")) + 0  # -0.0 becomes 0.0
    if not within[0] <= number <= within[1]:
        raise InputError(f"type a number from {within[0]:,} to {within[1]:,}")
    return number


def read_optional(text: str, *, whole: bool = True) -> float | None:
    return read_number(text, whole=whole) if text.strip() else None


class Refusals(dict[str, tuple[str, str, str]]):
    """What was typed into a tool's boxes and refused. By key: the label, the text, and why."""

    @property
    def first(self) -> str:
        return next((f"{label}: {why}" for label, _, why in self.values()), "")

    def check(self) -> None:
        """Hold up a command that would act on what a box held before."""
        if self:
            raise InputError(self.first)


REFUSALS = ContextVar[Refusals]("refusals")  # of the tool that is being drawn


@dataclass(frozen=True)
class Field:
    """A label, and what is done with a new value. Each method draws it as one kind of control.

    `does` may be a `partial`, whose arguments tell the field from others of the same label.
    """

    label: str
    does: Does
    tip: str = ""
    faulty: bool = False
    hide_label: bool = False

    def text(self, value: str, placeholder: str = "", lines: int = 1) -> Html:
        return self._framed("text", self._box(str, value, placeholder, lines))

    def number(self, value: float | None, read: Read = read_number, placeholder: str = "") -> Html:
        shown = "" if value is None else f"{value:,}".removesuffix(".0")
        return self._framed("number", self._box(read, shown, placeholder))

    def slider(
        self, at: float, reach: Reach, step: float = 1, within: Reach = _ANY, live: bool = True
    ) -> Html:
        """A handle that moves over `reach`, beside a box that takes any number `within` bounds.

        With a whole `step`, the numbers are whole. Unless `live`, it tells only where it stops.
        """
        read = partial(read_number, within=within, whole=isinstance(step, int))
        reach = min(*reach, at), max(*reach, at)
        track = _track(reach, reach[0], at, self._handle(read, at, reach, step, live))
        return self._framed("slider", track, self._box(read, f"{at:,}"))

    def span(self, value: Reach, reach: Reach, step: float = 1) -> Html:
        """A slider with two handles. Moving one never moves the other."""
        read = partial(read_number, whole=isinstance(step, int))
        (low, high), reach = value, (min(*reach, *value), max(*reach, *value))
        start, end = (Field(f"{self.label} {word}", self.does) for word in ("from", "to"))
        first, why = start._box(lambda text: (read(text), high), f"{low:,}")
        last, why_too = end._box(lambda text: (low, read(text)), f"{high:,}")
        lower = start._handle(lambda text: (min(read(text), high), high), low, reach, step)
        upper = end._handle(lambda text: (low, max(read(text), low)), high, reach, step)
        track = _track(reach, low, high, lower, upper)
        return self._framed("slider", track, first, tag("i", "–"), last, why, why_too)

    def select(self, value: T, options: Mapping[T, str]) -> Html:
        by_name = {str(option): option for option in options}

        def choose(name: str) -> object:
            return self.does(by_name[name]) if name in by_name else None

        listed = (tag("option", options[o], value=str(o), selected=o == value) for o in options)
        return self._framed("select", self._input("select", choose, listed))

    def checkbox(self, value: bool) -> Html:
        box = self._input("input", lambda on: self.does(bool(on)), type="checkbox", checked=value)
        return self._framed("checkbox", box)

    def upload(self, *, multiple: bool = False, accept: str | None = None) -> Html:
        """`does` gets a list of Uploads."""

        def take(text: str) -> object:
            files = msgspec.json.decode(text)
            if any(file["content"] is None for file in files):
                names = ", ".join(file["name"] for file in files[:3])
                raise InputError(f"{names}: an upload may be at most {MAX_UPLOAD // MIB} MiB")
            return self.does(msgspec.convert(files, list[Upload])) if files else None

        kind = {"type": "file", "multiple": multiple, "accept": accept, "data_limit": MAX_UPLOAD}
        return tag("label.wb-button.wb-upload", self.label, self._input("input", take, **kind))

    def _box(self, read: Read, shown: str, hint: str = "", lines: int = 1) -> tuple[Html, Content]:
        """A box to type in, and the reason why its text was refused."""
        refusals = REFUSALS.get()

        def enter(text: str) -> object:
            refusals.pop(self._key, None)
            try:
                return self.does(read(text))
            except InputError as error:
                refusals[self._key] = self.label, text, str(error)
                return None

        _, shown, why = refusals.get(self._key, ("", shown, ""))
        kind = {"placeholder": hint or None, "aria_invalid": flag(bool(why))}
        if lines > 1:
            box = self._input("textarea", enter, f"\n{shown}", rows=lines, **kind)
        else:
            box = self._input("input", enter, type="text", value=shown, **kind)
        return box, tag("small.wb-refusal", f"{why[0].upper()}{why[1:]}.") if why else None

    def _handle(self, read: Read, at: float, reach: Reach, step: float, live: bool = True) -> Html:
        own = Field(f"{self.label} slider", self.does)
        kind = {"type": "range", "min": reach[0], "max": reach[1], "step": step, "data_live": live}
        return own._input("input", lambda text: self.does(read(text)), value=at, **kind)

    @property
    def _key(self) -> str:
        does = self.does
        function, given = (does.func, does.args) if isinstance(does, partial) else (does, ())
        return ":".join([function.__qualname__, *map(str, given), self.label])

    def _input(self, name: str, take: Read, *inside: Content, **more: object) -> Html:
        key = self._key
        markup = tag(name, inside, aria_label=self.label, data_edit=key, data_key=key, **more)
        return Html(markup.text, {key: Action(key, take, takes_text=True)})

    def _framed(self, kind: str, *parts: Content) -> Html:
        name = None if self.hide_label else tag("span", self.label)
        selector = f"{'div' if kind == 'slider' else 'label'}.wb-field.wb-{kind}"
        return tag(selector, name, parts, title=self.tip or None, data_faulty=self.faulty)


def _track(reach: Reach, low: float, high: float, *handles: Html) -> Html:
    """It is filled from `low` to `high`."""
    start, end = ((each - reach[0]) / (reach[1] - reach[0] or 1) for each in (low, high))
    # Where two handles meet, the one that has more room to move lies on top.
    style = f"--from:{start:.3f};--to:{end:.3f}"
    return tag("div.wb-track", handles, style=style, data_high=start > 0.5)


def setter(owner: object, attribute: str) -> Callable[[object], None]:
    """What a control does that only chooses something to look at, such as a tab."""

    def choose(value: object) -> None:
        setattr(owner, attribute, value)

    choose.__qualname__ = f"{type(owner).__name__}.{attribute}"  # which makes its key unique
    return choose
