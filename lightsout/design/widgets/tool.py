"""The frame of every tool: one widget that shows a draft, with its Undo, Reload and Save.

After each input the tool is drawn whole, from the draft. The browser holds no state of its own and
reports only what a person does (see tool.js), so nothing else can edit.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import starmap
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import anywidget
import msgspec
import traitlets

from lightsout.board import Board
from lightsout.design.building.draft import Draft
from lightsout.design.building.merging import Conflict, Edit, Side, edits
from lightsout.design.waiting import hearing_progress
from lightsout.design.widgets import parts
from lightsout.design.widgets.controls import REFUSALS, Refusals, setter
from lightsout.design.widgets.parts import GAP, Tone, command, heading, notice
from lightsout.design.words import counted
from lightsout.errors import InputError, hearing_warnings
from lightsout.ui.hosts import assets
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, join, tag

_STYLES = sorted(Path(__file__).parent.glob("*.css"))
_NAMED_FILES = 4
_PATIENCE = 0.4  # seconds of work before each word on its progress
_PICTURED = 400  # boards; the rest are named
_LISTED = 40  # edits
_SHORT = 60  # characters of a value in the list of edits


class View(NamedTuple):
    """What a tool puts into the frame. `advice` fills the status line while there is no news."""

    body: Content
    advice: tuple[Tone, str]
    choices: Content = None  # beside the title
    commands: Content = None  # before Undo
    can_save: bool = True


class BoardChange(NamedTuple):
    name: str  # such as "Level 3"
    before: Board | None
    after: Board | None
    remark: str = ""


class SetChange(NamedTuple):
    title: str
    remark: str
    boards: Sequence[BoardChange]


class _Input(msgspec.Struct):
    id: str
    key: str
    text: str = ""
    gesture: str = ""  # the same throughout one drag


class Panel(anywidget.AnyWidget):
    """A header and a status line over a view.

    A subclass gives `view`, and ends `__init__` with `redraw`.
    """

    title = ""

    _esm = assets.script("tool")
    _css = "\n".join(path.read_text("utf-8") for path in _STYLES)
    html = traitlets.Unicode().tag(sync=True)
    answered = traitlets.Unicode().tag(sync=True)  # the id of the last input that `html` reflects

    def __init__(self) -> None:
        super().__init__()
        self.refusals = Refusals()
        self._news: tuple[Tone, str] | None = None
        self._top = self._body = Html()
        self._last_word, self._answering = 0.0, ""
        self.on_msg(lambda _widget, content, _buffers: self.receive(content))

    def view(self) -> View:
        raise NotImplementedError

    def download(self, name: str, content: bytes) -> None:
        self.send({"download": name, "to": self._answering}, [content])

    def receive(self, content: object) -> None:
        """Act on a person's input, if the control that took it is still on show."""
        given = msgspec.convert(content, _Input)
        self._answering = given.id
        does = self._top.actions.get(given.key) or self._body.actions.get(given.key)
        try:
            if does:
                self._perform(does, given)
        finally:
            self.answered = given.id

    def _perform(self, does: Action, given: _Input) -> None:
        self.attempt(does.run, *[given.text] * does.takes_text)

    def attempt(self, work: Callable[..., object], *arguments: object) -> None:
        """Do `work`, and redraw. A text that it returns, or its InputError, shows as the news."""
        doubts: list[str] = []
        self._last_word = monotonic()
        with hearing_progress(self._show_progress):
            try:
                with hearing_warnings(doubts.append):
                    outcome = work(*arguments)
                said = [outcome] if isinstance(outcome, str) else []
                text = ". ".join(said + [f"Note: {doubt}" for doubt in doubts])
                self._news = ("caution" if doubts else "good", text) if text else None
            except InputError as error:
                self._news = "problem", str(error)
            finally:
                self.redraw()

    def redraw(self) -> None:
        REFUSALS.set(self.refusals)
        try:
            view = self._on_show()
        except InputError as error:  # Undo and Reload must stay within reach
            view = View(None, ("problem", str(error)), can_save=False)
        self._body = join(view.body)
        for key in self.refusals.keys() - self._body.actions.keys():  # its box is no longer on show
            del self.refusals[key]
        commands = tag("div.wb-row", self._commands(view))
        header = tag("div.wb-header", tag("h2", self.title), view.choices, commands)
        status = self._news or (("problem", self.refusals.first) if self.refusals else view.advice)
        self._top = join(header, tag("div.wb-status", notice(*status)))
        self._show()

    def _on_show(self) -> View:
        return self.view()

    def _commands(self, view: View) -> Content:
        return view.commands

    def _show(self, working: Html | None = None) -> None:
        self.html = join(tag("div.wb-top", self._top, working), tag("div", self._body)).text

    def _show_progress(self, work: str, done: float | None) -> None:
        if done is None or monotonic() >= self._last_word + _PATIENCE:
            self._last_word = monotonic()
            self._show(tag("p.wb-working", tag("progress", value=done), f"{work}…", role="status"))

    def __repr__(self) -> str:
        return f"<{self.title}: run this cell in JupyterLab to use it>"


class Tool(Panel):
    """A panel that edits a draft."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft, self._is_reviewing = draft, False
        self._reviewed: list[SetChange] = []

    def preview(self) -> list[SetChange]:
        """The boards that Save would change."""
        return []

    def write(self) -> list[Path]:
        return self.draft.save()

    def files_changed(self) -> None:
        """Called when the files have been read again or written."""

    def _perform(self, does: Action, given: _Input) -> None:
        with self.draft.gesture((given.key, given.gesture or given.id)):
            super()._perform(does, given)

    def _on_show(self) -> View:
        return self._review() if self._is_reviewing else self.view()

    def _commands(self, view: View) -> Content:
        draft, can_save = self.draft, view.can_save and not self.refusals
        return (
            view.commands,
            command("Undo", action(self._undo), draft.can_undo or bool(self.refusals)),
            command("Discard", action(self._discard), not draft.is_saved, once=True),
            command("Reload", action(self._reload)),
            command("Save", action(self._save), can_save, primary=not draft.is_saved, once=True),
        )

    def _undo(self) -> None:
        """What was typed and refused is the last thing done, so it goes first."""
        if self.refusals:
            self.refusals.clear()
        else:
            self.draft.undo()

    def _discard(self) -> str:
        self.refusals.clear()
        self.draft.discard()
        self._is_reviewing = False
        return "Dropped what was not saved. Undo brings it back"

    def _reload(self) -> str | None:
        self.draft.reload()
        self.files_changed()
        if self.draft.conflicts:
            self._is_reviewing = True
            return None
        return "Read the files again" + ", and kept your edits" * (not self.draft.is_saved)

    def _save(self) -> str | None:
        """Write at once only if there is nothing to look at first."""
        self._reload()
        self._reviewed = []
        self._is_reviewing = bool(self.draft.conflicts or self.preview())
        return None if self._is_reviewing else self._confirm()

    def _confirm(self) -> str | None:
        self._reload()
        if self.draft.conflicts or self.preview() != self._reviewed:
            self._is_reviewing = True
            raise InputError("not saved: the files have changed meanwhile. Look again")
        try:
            names = [path.name for path in self.write()]
        except InputError as error:
            self._is_reviewing |= bool(self.draft.conflicts)
            raise InputError(f"not saved: {error}") from None
        self._is_reviewing = False
        self.files_changed()
        if len(names) > _NAMED_FILES:
            return f"Saved {len(names):,} files in {self.draft.folder}"
        return f"Saved {', '.join(names)} in {self.draft.folder}" if names else "Nothing to save"

    def _review(self) -> View:
        """What a designer sees before a save: the conflicts, and then every board that changes."""
        back = command("Keep editing", action(setter(self, "_is_reviewing"), False))

        def page(title: str, commands: Content, *content: Content) -> Html:
            top = tag("div.wb-row", tag("h3", title), GAP, commands)
            return tag("div.wb-review", top, content)

        if conflicts := self.draft.conflicts:
            things = counted(len(conflicts), "thing")
            advice = f"{things} changed both here and in the files. Click the side to keep"
            body = page("Which should stand?", back, map(self._conflict, conflicts))
            return View(body, ("caution", advice), can_save=False)
        try:
            changes = self._reviewed = self.preview()
        except InputError as error:
            return View(tag("div.wb-drawer", back), ("problem", str(error)), can_save=False)
        confirm = command("Confirm and save", action(self._confirm), primary=True, once=True)
        title, made = f"Saving will change {summary(changes)}", self.draft.edits
        listing = heading("Your edits", counted(len(made), "value")), _listed(made)
        body = page(title, (back, confirm), changed_boards(changes), listing if made else None)
        return View(body, ("plain", "Nothing is written until you confirm"), can_save=False)

    def _conflict(self, conflict: Conflict) -> Html:
        base, label = conflict.base, conflict.label

        def side(whose: Side, title: str, value: object) -> Html:
            does, face = action(self.draft.choose, conflict, whose), _shown(value, base)
            name = f"{title}, {label}"
            return button("", does, tag("b", title), face, aria_label=name, data_once=True)

        return tag(
            "div.wb-conflict",
            heading(label, "" if isinstance(base, dict) else f"was {_brief(base)}"),
            side("mine", "Keep mine", conflict.mine),
            side("theirs", "Keep the file's", conflict.theirs),
        )


def summary(changes: Sequence[SetChange]) -> str:
    counts = [len(each.boards) for each in changes if each.boards]
    if not counts:
        return "no board"
    return f"{counted(sum(counts), 'board')} in {counted(len(counts), 'set')}"


def changed_boards(changes: Sequence[SetChange]) -> Iterator[Content]:
    def pair(name: str, before: Board | None, after: Board | None, remark: str) -> Html:
        caption = tag("p", tag("b", name), tag("small", remark))
        return tag("div.wb-pair", caption, parts.before_and_after(before, after))

    room = _PICTURED
    for title, remark, boards in changes:
        pictured, named = boards[:room], [each.name for each in boards[room:]]
        room -= len(pictured)
        yield heading(title, remark), tag("div.wb-pairs", starmap(pair, pictured))
        yield tag("small", f"Not pictured: {', '.join(named)}.") if named else None


def _listed(made: Sequence[Edit]) -> Html:
    lines = (
        tag("p", f"{edit.label}: {_brief(edit.before)} → ", tag("b", _brief(edit.after)))
        for edit in made[:_LISTED]
    )
    more = len(made[_LISTED:])
    return tag("div.wb-edits", lines, tag("p", f"and {more:,} more") if more else None)


def _text(value: object, indent: int | None = None) -> str:
    if value is None:
        return "nothing"
    return json.dumps(value, ensure_ascii=False, indent=indent, default=str)


def _brief(value: object) -> str:
    text = _text(value)
    return text if len(text) <= _SHORT else f"{text[:_SHORT]}…"


def _shown(value: object, base: object) -> Html:
    """A table by its edits, a board as a picture, and a campaign's grid row under row."""
    if isinstance(base, dict) and isinstance(value, dict):
        return _listed(list(edits(base, value, ())))
    if isinstance(value, list) and value and all(isinstance(row, str) for row in value):
        return tag("pre", "\n".join(value))
    if isinstance(value, str) and "/" in value:
        with suppress(InputError):
            highest = max(map(int, filter(str.isdigit, f"1{value}")))
            return parts.picture(Board.parse(value, states=highest + 1))
    return tag("pre", _text(value, 1 if isinstance(value, dict) else None))
