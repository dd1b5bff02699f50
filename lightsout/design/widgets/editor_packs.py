"""The level editor's Packs tab, which saves the board as a level of a pack."""

from collections.abc import Callable, Iterator

import ipywidgets

from lightsout.board import Board
from lightsout.design.building.pack_source import fits
from lightsout.design.building.tuning import Tuning
from lightsout.design.widgets.old_tool import Panel, Watch, box, show_options
from lightsout.design.widgets.parts import command, heading, notice, picture
from lightsout.design.widgets.sending import send_panel
from lightsout.design.words import counted, rules_text
from lightsout.errors import InputError
from lightsout.levels import LevelSet
from lightsout.ui.runtime.markup import Content, Html, action, button, flag, tag

_PAGE = 30  # levels on show at a time


class PacksTab:
    """`edit` puts a board on the editor's canvas."""

    def __init__(
        self,
        tuning: Tuning,
        attempt: Callable[..., None],
        watch: Watch,
        edit: Callable[[Board], None],
    ) -> None:
        self._tuning, self._edit = tuning, edit
        self._id, self._slot, self._has_saved = "", 1, False
        self.chooser = watch(ipywidgets.Dropdown(description="Pack"), self.open)
        self._panel = Panel(attempt)
        self.widget = box("wb-block wb-packs-tab", self.chooser, self._panel)

    def open(self, pack_id: str, *, is_new: bool = False) -> None:
        self._id, self._slot, self._has_saved = pack_id, 1, is_new

    def _choose(self, number: int) -> None:
        self._slot = number

    def _save(self, board: Board, *, as_new: bool) -> str:
        tuning, number = Tuning(self._tuning.folder), self._slot + as_new
        if tuning.saved.packs.get(self._id) != self._tuning.saved.packs[self._id]:
            self._tuning.reload()
            raise InputError("not saved: the pack has changed in its file. Look, and save again")
        if as_new:
            tuning.insert(self._id, number, board)
        else:
            tuning.pin(number, board, self._id)
        names = ", ".join(path.name for path in tuning.save()) or "nothing new"
        self._tuning.reload()
        self._slot, self._has_saved = number, True
        return f"Saved as level {number}. Written in {tuning.folder}: {names}"

    def draw(self, board: Board) -> None:
        packs = self._tuning.draft.packs
        self.chooser.layout.display = None if packs else "none"
        if not packs:
            self._panel.show(tag("p.wb-empty", "There is no pack yet. New pack, above, makes one."))
            return
        if self._id not in packs:
            self.open(min(packs, key=lambda name: not fits(board, packs[name].rules)))
        titles = {f"{source.pack.title} ({name})": name for name, source in packs.items()}
        show_options(self.chooser, titles, self._id)
        try:
            pack = self._tuning.after(self._id)
        except InputError as error:
            self._panel.show(notice("caution", str(error)))
            return
        self._slot = min(self._slot, len(pack.levels))
        sending = send_panel(pack.id, self._tuning.folder, is_saved=True)
        self._panel.show(
            tag("div.wb-pinning", tag("div", self._slots(pack)), self._offer(pack, board)),
            sending if self._has_saved else None,
        )

    def _slots(self, pack: LevelSet) -> Iterator[Content]:
        start, count = (self._slot - 1) // _PAGE * _PAGE, len(pack.levels)
        yield heading(pack.title, f"{counted(count, 'level')}, {rules_text(pack.rules)}")
        cards = (
            button(
                "",
                action(self._choose, level.number),
                (picture(level.board), tag("span", level.number)),
                aria_pressed=flag(level.number == self._slot),
                aria_label=f"Level {level.number}, par {level.optimal}",
            )
            for level in pack.levels[start : start + _PAGE]
        )
        yield tag("div.wb-cards.wb-slots", (tag("div.wb-card", card) for card in cards))
        if count > _PAGE:
            earlier = command("Previous", action(self._choose, start + 1 - _PAGE), start > 0)
            later = command("Next", action(self._choose, start + 1 + _PAGE), start + _PAGE < count)
            yield tag("div.wb-row", earlier, later)

    def _offer(self, pack: LevelSet, board: Board) -> Html:
        level = pack.levels[self._slot - 1]
        try:
            self._tuning.with_pinned(self._slot, board, pack.id)
            outcome, ok = "The curve leaves a saved board alone", True
        except InputError as error:
            outcome, ok = str(error), False
        commands = (
            command("Replace and save", action(self._save, board, as_new=False), ok, primary=True),
            command("Insert after and save", action(self._save, board, as_new=True), ok),
            command("Edit this level", action(self._edit, level.board)),
        )
        return tag(
            "div.wb-offer",
            tag("h4", f"Level {self._slot}"),
            tag("div.wb-row", picture(level.board), "→", picture(board)),
            notice("plain" if ok else "caution", outcome),
            tag("div.wb-row", commands),
        )
