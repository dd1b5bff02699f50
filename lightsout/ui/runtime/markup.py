"""HTML that escapes all text, and that remembers what each of its buttons does."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial, wraps
from html import escape
from typing import Literal, ParamSpec, TypeAlias, TypeVar

import msgspec

from lightsout.i18n import language

P = ParamSpec("P")
T = TypeVar("T")


class Html(msgspec.Struct, frozen=True):
    """`actions` lists all that a player may do; any other message from the page is ignored."""

    text: str = ""
    actions: dict[str, "Action"] = {}


Content: TypeAlias = Html | str | int | Iterable["Content"] | None


class Action(msgspec.Struct, frozen=True):
    """`key` stays the same from frame to frame, so a click sent a frame late still counts."""

    key: str
    run: Callable[..., object]
    takes_text: bool = False
    outlook: Literal["", "likely", "possible"] = ""  # see `foreseen`


def reused(render: Callable[P, T]) -> Callable[P, T]:
    """Keep the results of a function that depends only on its arguments and on the language."""
    kept = lru_cache(maxsize=64)(lambda _language, *given, **named: render(*given, **named))
    return wraps(render)(lambda *given, **named: kept(language(), *given, **named))


def action(function: Callable[P, object], *arguments: P.args, **keywords: P.kwargs) -> Action:
    if not arguments and not keywords:
        return Action(function.__qualname__, function)
    key = ":".join([function.__qualname__, *map(str, (*arguments, *keywords.values()))])
    return Action(key, partial(function, *arguments, **keywords))


def foreseen(does: Action, *, is_likely: bool = True) -> Action:
    """Have the screen that `does` opens rendered ahead, to be shown while Python starts.

    The action must do nothing but open it. A returning player gets only the likely ones.
    """
    return msgspec.structs.replace(does, outlook="likely" if is_likely else "possible")


def text_action(function: Callable[[str], object]) -> Action:
    """For a button whose click brings a text from the page: see `scripts/errands.js`."""
    return Action(function.__qualname__, function, takes_text=True)


def join(*children: Content) -> Html:
    actions: dict[str, Action] = {}
    return Html(_text_of(children, actions), actions)


def _text_of(children: Iterable[Content], actions: dict[str, Action]) -> str:
    """The children's markup. Their actions are added to `actions`."""
    text = ""
    for child in children:
        if isinstance(child, Html):
            text += child.text
            actions |= child.actions
        elif isinstance(child, (str, int)):
            text += escape(str(child))
        elif child is not None:
            text += _text_of(child, actions)
    return text


def tag(selector: str, *children: Content, **attributes: object) -> Html:
    """`tag("p.note", "Hi", aria_hidden="true")`. Classes get the prefix `lo-`.

    An attribute that is True stands bare, and one that is False or None is left out.
    """
    opening, closing = _ends(selector, **attributes)
    actions: dict[str, Action] = {}
    return Html(f"{opening}{_text_of(children, actions)}{closing}", actions)


@lru_cache(maxsize=512, typed=True)
def _ends(selector: str, **attributes: object) -> tuple[str, str]:
    """An element's two tags. Nearly all of a frame's are those of the frame before."""
    name, *classes = selector.split(".")
    opening = name + (f' class="lo-{" lo-".join(classes)}"' if classes else "")
    for key, value in attributes.items():
        if value is not None and value is not False:
            opening += f' {key.replace("_", "-")}="{"" if value is True else escape(str(value))}"'
    return f"<{opening}>", "" if name in ("input", "link", "meta") else f"</{name}>"


def button(
    classes: str, does: Action, *children: Content, enabled: bool = True, **attributes: object
) -> Html:
    """A disabled button keeps the keyboard's focus, and its clicks are judged in Python."""
    opening, closing = _ends(
        f"button{classes}",
        type="button",
        data_action=does.key,
        aria_disabled=None if enabled else "true",
        **attributes,
    )
    return Html(f"{opening}{_text_of(children, {})}{closing}", {does.key: does} if enabled else {})


def flag(value: bool) -> str:
    """ARIA spells its booleans out."""
    return "true" if value else "false"
