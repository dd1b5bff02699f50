"""The frame that both tools share: HTML that answers clicks, and a few layout helpers."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import anywidget
import ipywidgets
import traitlets

from lightsout.design.widgets.markup import Tone, notice
from lightsout.errors import InputError
from lightsout.levels import LEVELS_PER_SET

Action: TypeAlias = Callable[[str], object]  # takes the clicked element's `data-value`
Name = TypeVar("Name", bound=str)

_HERE = Path(__file__).parent


class Surface(anywidget.AnyWidget):
    _esm = (_HERE / "surface.js").read_text("utf-8")
    html = traitlets.Unicode().tag(sync=True)


class _Styles(anywidget.AnyWidget):
    _esm = "export default {};"
    _css = "\n".join(path.read_text("utf-8") for path in sorted(_HERE.glob("*.css")))


def box(css_class: str, *children: Any) -> Any:
    return ipywidgets.Box(children, _dom_classes=css_class.split())


def one_of(value: str, options: Iterable[Name]) -> Name:
    """A value from the browser or a notebook, which must be among `options`."""
    known = list(options)
    if found := [option for option in known if option == value]:
        return found[0]
    raise InputError(f"{value[:40]!r} is not one of {', '.join(known)}")


def level_number(value: str) -> int:
    if value not in map(str, range(1, LEVELS_PER_SET + 1)):
        raise InputError(f"levels are numbered 1 to {LEVELS_PER_SET}, not {value[:40]}")
    return int(value)


def number_below(value: str, limit: int) -> int:
    if not (value.isdecimal() and len(value) < 10 and int(value) < limit):
        raise InputError("that board is no longer in the list")
    return int(value)


class Tool(ipywidgets.Box):  # type: ignore[misc]
    """Every action runs through `attempt`: bad input becomes a notice, and then all is redrawn."""

    title = ""

    def __init__(self, actions: Mapping[str, Action]) -> None:
        super().__init__(_dom_classes=["wb"])
        self._actions = actions
        self._news: tuple[Tone, str] | None = None
        self._drawing = False

    def _lay_out(self, parts: Iterable[Any]) -> None:
        self.children = [*parts, _Styles()]
        self.attempt(lambda: None)

    def _surface(self, css_class: str = "") -> Surface:
        surface = Surface(_dom_classes=css_class.split())
        surface.on_msg(self._on_message)
        return surface

    def _on_message(self, _widget: object, message: object, _buffers: object) -> None:
        match message:
            case {"action": str(action), "value": str(value)} if action in self._actions:
                self.attempt(lambda: self._actions[action](value))

    def _watch(self, control: Any, react: Callable[[Any], object]) -> Any:
        """React to a person's changes of `control`, but not to those that drawing makes."""

        def on_change(change: Any) -> None:
            if not self._drawing:
                self.attempt(lambda: react(change.new))

        control.observe(on_change, "value")
        return control

    def attempt(self, work: Callable[[], object]) -> None:
        self._news = None
        try:
            work()
        except InputError as error:
            self._news = ("problem", str(error))
        self._drawing = True
        try:
            self._draw()
        finally:
            self._drawing = False

    def _notice(self, otherwise: tuple[Tone, str]) -> str:
        return notice(*(self._news or otherwise))

    def _draw(self) -> None:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{self.title}: run this cell in JupyterLab to use it>"
