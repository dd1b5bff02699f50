"""Fields, sliders and lists. Each shows a value, and calls `does` only when a person changes it."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypedDict, TypeVar, Unpack

import msgspec

from lightsout.errors import InputError, located
from lightsout.formats.files import MIB, SAVE_AS_UTF8, decode
from lightsout.ui.runtime.markup import Action, Content, Html, flag, tag

T = TypeVar("T")
Does: TypeAlias = Callable[[Any], object]
Bounds: TypeAlias = tuple[float, float]

MAX_UPLOAD = 7 * MIB  # in base 64, this just fits one of Jupyter's messages

_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3}){1,5}|\d{1,18}|(?=\.))(?P<fraction>\.\d+)?")


class Look(TypedDict, total=False):
    tip: str
    faulty: bool
    hide_label: bool
    enabled: bool


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes

    def text(self) -> str:
        with located(self.name):
            return decode(self.content, name=self.name, advice=SAVE_AS_UTF8)


def read_number(text: str, within: Bounds | None = None, *, whole: bool = True) -> float:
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
        **look: Unpack[Look],
    ) -> Html:
        box, why = self._box(label, does, str, value, look, lines, placeholder=placeholder)
        return _field("text", label, look, box, why)

    def number(
        self,
        label: str,
        does: Does,
        value: float | None,
        within: Bounds | None = None,
        *,
        optional: bool = False,
        whole: bool = True,
        placeholder: str = "",
        **look: Unpack[Look],
    ) -> Html:
        """If it is `optional`, a blank gives None."""

        def read(text: str) -> float | None:
            return None if optional and not text.strip() else read_number(text, within, whole=whole)

        shown = "" if value is None else f"{value:,}".removesuffix(".0")
        box, why = self._box(label, does, read, shown, look, placeholder=placeholder)
        return _field("number", label, look, box, why)

    def slider(
        self,
        label: str,
        does: Does,
        value: float,
        reach: Bounds,
        step: float = 1,
        within: Bounds | None = None,
        *,
        live: bool = True,
        **look: Unpack[Look],
    ) -> Html:
        """A handle that moves over `reach`, beside a box that takes any number `within` bounds.

        With a whole `step`, the numbers are whole. Unless `live`, it tells only where it stops.
        """
        read = partial(read_number, within=within, whole=isinstance(step, int))
        box, why = self._box(label, does, read, f"{value:,}", look)
        reach = min(reach[0], value), max(reach[1], value)
        handle = _handle(label, does, read, value, reach, step, look, live=live)
        return _field("slider", label, look, _track(reach, (reach[0], value), handle), box, why)

    def span(
        self,
        label: str,
        does: Does,
        value: Bounds,
        reach: Bounds,
        step: float = 1,
        within: Bounds | None = None,
        **look: Unpack[Look],
    ) -> Html:
        """A slider with two handles. Moving one never moves the other."""
        (low, high), reach = value, (min(*reach, *value), max(*reach, *value))
        read = partial(read_number, within=within, whole=isinstance(step, int))
        start, end = f"{label} from", f"{label} to"
        first, why = self._box(start, does, lambda text: (read(text), high), f"{low:,}", look)
        last, why_too = self._box(end, does, lambda text: (low, read(text)), f"{high:,}", look)
        handles = (
            _handle(start, does, lambda t: (min(read(t), high), high), low, reach, step, look),
            _handle(end, does, lambda t: (low, max(read(t), low)), high, reach, step, look),
        )
        track = _track(reach, value, handles)
        return _field("slider", label, look, track, first, tag("i", "–"), last, why, why_too)

    def select(
        self, label: str, does: Does, value: T, options: Mapping[T, str], **look: Unpack[Look]
    ) -> Html:
        by_name = {str(option): option for option in options}
        listed = (
            tag("option", options[option], value=name, selected=option == value)
            for name, option in by_name.items()
        )

        def choose(name: str) -> object:
            return does(by_name[name]) if name in by_name else None

        return _field("select", label, look, _input("select", label, does, choose, look, listed))

    def checkbox(self, label: str, does: Does, value: bool, **look: Unpack[Look]) -> Html:
        kind: dict[str, Any] = {"type": "checkbox", "checked": value}
        box = _input("input", label, does, lambda text: does(bool(text)), look, **kind)
        return _field("checkbox", label, look, box)

    def upload(self, label: str, does: Does, *, multiple: bool = False, accept: str = "") -> Html:
        """`does` gets a list of Uploads."""

        def take(text: str) -> object:
            files = msgspec.json.decode(text)
            if any(file["content"] is None for file in files):
                names = ", ".join(file["name"] for file in files[:3])
                raise InputError(f"{names}: an upload may be at most {MAX_UPLOAD // MIB} MiB")
            return does(msgspec.convert(files, list[Upload])) if files else None

        kind: dict[str, Any] = {"type": "file", "multiple": multiple, "accept": accept or None}
        chooser = _input("input", label, does, take, {}, data_limit=MAX_UPLOAD, **kind)
        return tag("label.wb-button.wb-upload", label, chooser)

    def _box(
        self,
        label: str,
        does: Does,
        read: Callable[[str], object],
        shown: str,
        look: Look,
        lines: int = 1,
        placeholder: str = "",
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
        kind: dict[str, Any] = {"placeholder": placeholder or None, "aria_invalid": flag(bool(why))}
        if lines > 1:
            box = _input("textarea", label, does, enter, look, f"\n{shown}", rows=lines, **kind)
        else:
            box = _input("input", label, does, enter, look, type="text", value=shown, **kind)
        return box, tag("small.wb-refusal", f"{why[0].upper()}{why[1:]}.") if why else None


def _key(label: str, does: Does) -> str:
    function, given = (does.func, does.args) if isinstance(does, partial) else (does, ())
    return ":".join([function.__qualname__, *map(str, given), label])


def _input(
    element: str,
    label: str,
    does: Does,
    take: Callable[[str], object],
    look: Look,
    *children: Content,
    **attributes: object,
) -> Html:
    key, enabled = _key(label, does), look.get("enabled", True)
    named = {"aria_label": label, "data_edit": key, "data_key": key, "disabled": not enabled}
    markup = tag(element, *children, **named, **attributes)
    return Html(markup.text, {key: Action(key, take, takes_text=True)} if enabled else {})


def _handle(
    label: str,
    does: Does,
    read: Callable[[str], object],
    value: float,
    reach: Bounds,
    step: float,
    look: Look,
    *,
    live: bool = True,
) -> Html:
    return _input(
        "input",
        f"{label} slider",
        does,
        lambda text: does(read(text)),
        look,
        type="range",
        min=reach[0],
        max=reach[1],
        step=step,
        value=value,
        data_live=live,
    )


def _track(reach: Bounds, filled: Bounds, handles: Content) -> Html:
    start, end = ((each - reach[0]) / (reach[1] - reach[0] or 1) for each in filled)
    # Where two handles meet, the one that has more room to move lies on top.
    style = f"--from:{start:.3f};--to:{end:.3f}"
    return tag("div.wb-track", handles, style=style, data_high=start > 0.5)


def _field(kind: str, label: str, look: Look, *parts: Content) -> Html:
    name = None if look.get("hide_label") else tag("span", label)
    element = "div" if kind == "slider" else "label"
    marks = {"title": look.get("tip") or None, "data_faulty": look.get("faulty", False)}
    return tag(f"{element}.wb-field.wb-{kind}", name, *parts, **marks)
