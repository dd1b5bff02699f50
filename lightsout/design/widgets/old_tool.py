"""What the tools share: a frame of stock ipywidgets, around panels in the game's own markup."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import anywidget
import ipywidgets
from msgspec.structs import replace

from lightsout.design.waiting import hearing_progress
from lightsout.design.widgets.parts import Tone
from lightsout.errors import InputError, hearing_warnings, located
from lightsout.formats.boards import MAX_BYTES
from lightsout.formats.files import MIB, SAVE_AS_UTF8, decode
from lightsout.ui.hosts.widget import StageWidget
from lightsout.ui.runtime.markup import Content, Html, join, tag
from lightsout.ui.runtime.stage import Frame, Stage

Watch: TypeAlias = Callable[[Any, Callable[[Any], object]], Any]  # as `Tool._watch`

_HERE = Path(__file__).parent


class _PanelStage(Stage):
    html = Html()

    def frame(self) -> Frame:
        return Frame(self.html)


class Panel(StageWidget[_PanelStage]):
    """A part of a tool. The actions of its buttons run through `attempt`."""

    def __init__(self, attempt: Callable[..., None]) -> None:
        super().__init__(_PanelStage())
        self._attempt = attempt
        self.add_class("lo-wb-panel")

    def show(self, *content: Content) -> None:
        html = join(*content)
        actions = {
            k: replace(a, run=partial(self._attempt, a.run)) for k, a in html.actions.items()
        }
        self.stage.html = Html(html.text, actions)
        self.refresh()


class _Assets(anywidget.AnyWidget):
    _esm = (_HERE / "lab_keys.js").read_text("utf-8")
    _css = "\n".join(
        path.read_text("utf-8") for path in sorted(_HERE.glob("*.css")) if path.stem != "base"
    )


def box(classes: str, *children: Any) -> Any:
    """Classes get the prefix `lo-`, as in the markup."""
    return ipywidgets.Box(children, _dom_classes=[f"lo-{name}" for name in classes.split()])


def show_options(dropdown: Any, options: Mapping[str, object], chosen: object) -> None:
    """Setting the same options again would close the list under the pointer."""
    if dropdown.options != (pairs := tuple(options.items())):
        dropdown.options = pairs
    dropdown.value = chosen


def uploaded_text(file: Any) -> str:
    """The text of one file of a FileUpload."""
    with located(file["name"]):
        if len(file["content"]) > MAX_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_BYTES // MIB} MiB")
        return decode(bytes(file["content"]), name=file["name"], advice=SAVE_AS_UTF8)


class Tool(ipywidgets.Box):  # type: ignore[misc]
    title = ""

    def __init__(self) -> None:
        super().__init__(_dom_classes=["lo-wb"])
        self._header, self._status = Panel(self.attempt), Panel(self.attempt)
        self._working = Panel(self.attempt)  # a panel whose own button is at work cannot redraw
        self._working.add_class("lo-wb-working")
        self._news: tuple[Tone, str] | None = None
        self._drawing = False

    def attempt(self, work: Callable[..., object], *arguments: object) -> None:
        """Do `work`, and redraw. A text that it returns, or its InputError, shows as a notice."""
        doubts: list[str] = []
        try:
            with hearing_warnings(doubts.append), hearing_progress(self._show_progress):
                outcome = work(*arguments)
            said = [outcome] if isinstance(outcome, str) else []
            text = ". ".join(said + [f"Note: {doubt}" for doubt in doubts])
            self._news = ("caution" if doubts else "good", text) if text else None
        except InputError as error:
            self._news = ("problem", str(error))
        finally:
            self._working.show()
        self._drawing = True
        try:
            self._draw()
        finally:
            self._drawing = False

    def _show_progress(self, work: str, done: float | None) -> None:
        self._working.show(tag("p", tag("progress", value=done), f"{work}…", role="status"))

    def _lay_out(self, *parts: Any, beside_title: Any = None) -> None:
        top = box("wb-top", self._header, beside_title) if beside_title else self._header
        self.children = [top, self._status, *parts, self._working, _Assets()]
        self.attempt(lambda: None)

    def _watch(self, control: Any, react: Callable[[Any], object]) -> Any:
        """React to a person's changes of `control`, but not to those that drawing makes."""

        def on_change(change: Any) -> None:
            if not self._drawing:
                self.attempt(react, change.new)

        control.observe(on_change, "value")
        return control

    def _show_header(self, choices: Content, *commands: Html) -> None:
        parts = tag("h2", self.title), choices, tag("span.wb-gap"), commands
        self._header.show(tag("div.wb-header", parts))

    def _draw(self) -> None:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{self.title}: run this cell in JupyterLab to use it>"
