"""What the tuner and the level editor share: a draft of every pack, and the form for a pack."""

from pathlib import Path

from lightsout.design.building.built import Change, PackChange
from lightsout.design.building.tuning import Tuning
from lightsout.design.widgets.pack_form import PackForm
from lightsout.design.widgets.review import BoardChange, SetChange
from lightsout.design.widgets.sharing import Sender
from lightsout.design.widgets.tool import Tool, View
from lightsout.design.words import counted
from lightsout.errors import InputError


class PackTool(Tool):
    """A subclass gives `desk`, which is on show while the form is not."""

    def __init__(self, folder: Path | str | None) -> None:
        self.tuning = Tuning(folder)
        super().__init__(self.tuning)
        self.form = PackForm(self.tuning, self.controls, self.open_drafted)
        self.sender = Sender(self)
        self._previewed: list[PackChange] = []

    def desk(self) -> View:
        raise NotImplementedError

    def open_drafted(self, pack_id: str) -> None:
        """Called when the form has made a pack, or changed its rules."""

    def view(self) -> View:
        return self.form.view() if self.form.is_open else self.desk()

    def preview(self) -> list[SetChange]:
        self._previewed = self.tuning.preview()
        return set_changes(self._previewed)

    def write(self) -> list[Path]:
        return self.tuning.save(self._previewed)

    def titles(self) -> dict[str, str]:
        """Each set's title in a list, by id."""
        return {
            name: f"Classic {source.title}" if source.variant else f"{source.title} ({name})"
            for name, source in self.tuning.draft.packs.items()
        }

    def obstacle(self) -> str:
        """Why the draft cannot be saved, if it cannot."""
        try:
            if not self.tuning.is_saved:
                self.tuning.preview()
        except InputError as error:
            return str(error)
        return ""


def set_changes(changes: list[PackChange]) -> list[SetChange]:
    return [_set_change(each) for each in changes if each.changes]


def _set_change(change: PackChange) -> SetChange:
    pack, count = change.after or change.before, counted(len(change.changes), "board")
    remark = count if change.before and change.after else "new" if change.after else "deleted"
    boards = [_board_change(each) for each in change.changes]
    return SetChange(pack.title if pack else change.id, remark, boards)


def _board_change(change: Change) -> BoardChange:
    old, new = change.before, change.after
    levels = [level for level in (old, new) if level]
    par = " → ".join(dict.fromkeys(str(level.optimal) for level in levels))
    remark = f"was level {change.moved_from}" if change.moved_from else f"par {par}"
    boards = old.board if old else None, new.board if new else None
    return BoardChange(f"Level {levels[-1].number}", *boards, remark)
