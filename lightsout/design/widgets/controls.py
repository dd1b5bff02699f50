"""Fields, sliders and lists. Each shows a value, and calls `does` only when a person changes it."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypedDict, TypeVar, Unpack

import msgspec

from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, SAVE_AS_UTF8, decode
from lightsout.ui.runtime.markup import Action, Content, Html, flag, tag

T = TypeVar("T")
Does: TypeAlias = Callable[[Any], object]
Read: TypeAlias = Callable[[str], object]
Reach: TypeAlias = tuple[float, float]

MAX_UPLOAD = 7 * MIB  # in base 64, this just fits one of Jupyter's messages

_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3}){1,5}|\d{1,18}|(?=\.))(?P<fraction>\.\d+)?")


class Extras(TypedDict, total=False):
    tip: str
    faulty: bool
    hide_label: bool


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes

    def text(self) -> str:
        with located(self.name):
            return decode(self.content, name=self.name, advice=SAVE_AS_UTF8)


def read_number(text: str, within: Reach | None = None, *, whole: bool = True) -> float:
    """A number as people type it. One that is ambiguous or out of range is refused.

    >>> read_number("1,200"), read_number(" 1 200 "), read_number("−.5", whole=False)
    (1200, 1200, -0.5)
    """
    found = _NUMBER.fullmatch("".join(text.split()).replace("−", "-"))
    if not found or not found[0].strip("+-") or (whole and found["fraction"]):
        kind = "a whole number, such as 1,200" if whole else "a number, such as 1.5"
        raise InputError(f"type {kind}")
    number = (int if whole else float)(found[0].replace(",", "")) + 0  # -0.0 becomes 0.0
    if within and not within[0] <= number <= within[1]:
        raise InputError(f"type a number from {within[0]:,} to {within[1]:,}")
    return number


class Controls:
    """Makes a tool's controls, and keeps what was typed into them and refused.

    `does` may be a `partial`, whose arguments tell the control from others of the same label.
    """

    def __init__(self) -> None:
        self._refused: dict[str, tuple[str, str, str]] = {}  # by key: the label, the text, and why

    @property
    def refusal(self) -> str:
        """What is wrong with the first field that holds a refused text, if any does."""
        return next((f"{label}: {why}" for label, _, why in self._refused.values()), "")

    def keep_only(self, keys: Collection[str]) -> None:
        """The other fields show the draft again."""
        self._refused = {key: kept for key, kept in self._refused.items() if key in keys}

    def text(
        self,
        label: str,
        does: Does,
        value: str,
        placeholder: str = "",
        lines: int = 1,
        **extras: Unpack[Extras],
    ) -> Html:
        return _field("text", label, extras, self._box(label, does, str, value, placeholder, lines))

    def number(
        self,
        label: str,
        does: Does,
        value: float | None,
        read: Read = read_number,
        placeholder: str = "",
        **extras: Unpack[Extras],
    ) -> Html:
        shown = "" if value is None else f"{value:,}".removesuffix(".0")
        return _field("number", label, extras, self._box(label, does, read, shown, placeholder))

    def slider(
        self,
        label: str,
        does: Does,
        value: float,
        reach: Reach,
        step: float = 1,
        within: Reach | None = None,
        *,
        live: bool = True,
        **extras: Unpack[Extras],
    ) -> Html:
        """A handle that moves over `reach`, beside a box that takes any number `within` bounds.

        With a whole `step`, the numbers are whole. Unless `live`, it tells only where it stops.
        """
        read = partial(read_number, within=within, whole=isinstance(step, int))
        track = _Track(does, min(reach[0], value), max(reach[1], value), step, live)
        drawn = track.filled(track.least, value, track.handle(label, read, value))
        return _field("slider", label, extras, drawn, self._box(label, does, read, f"{value:,}"))

    def span(
        self, label: str, does: Does, value: Reach, reach: Reach, step: float = 1, tip: str = ""
    ) -> Html:
        """A slider with two handles. Moving one never moves the other."""
        read = partial(read_number, whole=isinstance(step, int))
        (low, high), start, end = value, f"{label} from", f"{label} to"
        first, why = self._box(start, does, lambda text: (read(text), high), f"{low:,}")
        last, why_too = self._box(end, does, lambda text: (low, read(text)), f"{high:,}")
        track = _Track(does, min(*reach, *value), max(*reach, *value), step)
        lower = track.handle(start, lambda text: (min(read(text), high), high), low)
        upper = track.handle(end, lambda text: (low, max(read(text), low)), high)
        parts = track.filled(low, high, lower, upper), first, tag("i", "–"), last, why, why_too
        return _field("slider", label, {"tip": tip}, parts)

    def select(
        self, label: str, does: Does, value: T, options: Mapping[T, str], **extras: Unpack[Extras]
    ) -> Html:
        by_name = {str(option): option for option in options}

        def choose(name: str) -> object:
            return does(by_name[name]) if name in by_name else None

        listed = (tag("option", options[o], value=str(o), selected=o == value) for o in options)
        return _field("select", label, extras, _input("select", label, does, choose, listed))

    def checkbox(self, label: str, does: Does, value: bool, **extras: Unpack[Extras]) -> Html:
        box = _input("input", label, does, lambda t: does(bool(t)), type="checkbox", checked=value)
        return _field("checkbox", label, extras, box)

    def upload(self, label: str, does: Does, *, multiple: bool = False, accept: str = "") -> Html:
        """`does` gets a list of Uploads."""

        def take(text: str) -> object:
            files = msgspec.json.decode(text)
            if any(file["content"] is None for file in files):
                names = ", ".join(file["name"] for file in files[:3])
                raise InputError(f"{names}: an upload may be at most {MAX_UPLOAD // MIB} MiB")
            return does(msgspec.convert(files, list[Upload])) if files else None

        kind = {"type": "file", "multiple": multiple, "accept": accept or None}
        chooser = _input("input", label, does, take, data_limit=MAX_UPLOAD, **kind)
        return tag("label.wb-button.wb-upload", label, chooser)

    def _box(
        self, label: str, does: Does, read: Read, shown: str, placeholder: str = "", lines: int = 1
    ) -> tuple[Html, Html | None]:
        """A box to type in, and the reason why its text was refused."""
        key = _key(label, does)

        def enter(text: str) -> object:
            self._refused.pop(key, None)
            try:
                return does(read(text))
            except InputError as error:
                self._refused[key] = label, text, str(error)
                return None

        _, shown, why = self._refused.get(key, (label, shown, ""))
        kind = {"placeholder": placeholder or None, "aria_invalid": flag(bool(why))}
        if lines > 1:
            box = _input("textarea", label, does, enter, f"\n{shown}", rows=lines, **kind)
        else:
            box = _input("input", label, does, enter, type="text", value=shown, **kind)
        return box, tag("small.wb-refusal", f"{why[0].upper()}{why[1:]}.") if why else None


class _Track(NamedTuple):
    does: Does
    least: float
    most: float
    step: float
    is_live: bool = True

    def handle(self, label: str, read: Read, at: float) -> Html:
        does, least, most, step, is_live = self
        kind = {"type": "range", "min": least, "max": most, "step": step, "data_live": is_live}
        return _input("input", f"{label} slider", does, lambda t: does(read(t)), value=at, **kind)

    def filled(self, low: float, high: float, *handles: Html) -> Html:
        start, end = ((each - self.least) / (self.most - self.least or 1) for each in (low, high))
        # Where two handles meet, the one that has more room to move lies on top.
        style = f"--from:{start:.3f};--to:{end:.3f}"
        return tag("div.wb-track", handles, style=style, data_high=start > 0.5)


def _key(label: str, does: Does) -> str:
    function, given = (does.func, does.args) if isinstance(does, partial) else (does, ())
    return ":".join([function.__qualname__, *map(str, given), label])


def _input(name: str, label: str, does: Does, take: Read, *inside: Content, **more: object) -> Html:
    key = _key(label, does)
    markup = tag(name, inside, aria_label=label, data_edit=key, data_key=key, **more)
    return Html(markup.text, {key: Action(key, take, takes_text=True)})


def _field(kind: str, label: str, extras: Extras, *parts: Content) -> Html:
    name = None if extras.get("hide_label") else tag("span", label)
    element = "div" if kind == "slider" else "label"
    marks = {"title": extras.get("tip") or None, "data_faulty": extras.get("faulty", False)}
    return tag(f"{element}.wb-field.wb-{kind}", name, *parts, **marks)


def setter(owner: object, attribute: str) -> Callable[[object], None]:
    """What a control does that only chooses something to look at, such as a tab."""

    def choose(value: object) -> None:
        setattr(owner, attribute, value)

    choose.__qualname__ = f"{type(owner).__name__}.{attribute}"  # which makes its key unique
    return choose
