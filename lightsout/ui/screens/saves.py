"""Where progress is kept, and moving it as a file."""

from base64 import b64decode

from lightsout.errors import InputError
from lightsout.formats.files import KIB, decode
from lightsout.formats.save_file import MAX_AFTER_IMPORT, MAX_LENGTH, read_save, save_text
from lightsout.i18n import _
from lightsout.levels import VARIANTS
from lightsout.mesa.page import Call
from lightsout.ui.components.parts import back_button, figures, header
from lightsout.ui.components.status import save_status
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.screen import Screen
from lightsout.ui.state.session import Session

_FILE_NAME = "lights-out-progress.json"


class SavesScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._outcome = ""

    def export_file(self) -> None:
        self.session.page.tell("download", _FILE_NAME, save_text(self.session.progress))

    def import_file(self) -> None:
        self.session.page.start(self._import())

    async def _import(self) -> None:
        match await Call("chosenFile", (MAX_LENGTH + 1,)):
            case [str(name), str(encoded)]:
                self._outcome = f"{name[:80]}: {self._merge(encoded)}"

    def _merge(self, encoded: str) -> str:
        unreadable = _("this is not a Lights Out save, so nothing was changed.")
        try:
            if len(data := b64decode(encoded)) > MAX_LENGTH:
                return _("the file is larger than the limit of {n} KiB.").format(
                    n=MAX_LENGTH // KIB
                )
            reading = read_save(decode(data).strip() or "?")
        except (InputError, ValueError):
            return unreadable
        if reading.condition == "newer":
            return _("this save comes from a newer version of the game, so nothing was changed.")
        if reading.condition == "damaged" and not reading.progress.section("stars"):
            return unreadable
        if len(save_text(self.session.progress.merge(reading.progress))) > MAX_AFTER_IMPORT:
            return _("your save would grow past {n} KiB, so nothing was changed.").format(
                n=MAX_AFTER_IMPORT // KIB
            )
        self.session.sync.record(reading.progress)
        if reading.condition == "damaged":
            return _("the file is damaged; all that could be read was added to your progress.")
        return _("added to your progress.")

    def render(self) -> Html:
        session, progress = self.session, self.session.progress
        totals = {
            _("Levels"): sum(map(progress.completed, VARIANTS)),
            _("Stars"): sum(sum(progress.stars_in(variant)) for variant in VARIANTS),
            _("Score"): progress.total_score,
        }
        return tag(
            "div.sheet.saves",
            header(_("Your Progress"), back_button(action(session.go, "menu"))),
            tag("div.card", figures(totals), save_status(session), tag("p", self._whereabouts())),
            tag(
                "div.card",
                tag("p", _("Keep a copy as a file, or add one. Importing never takes stars away.")),
                tag(
                    "div.dialog-buttons",
                    button(".button", action(self.export_file), _("Export")),
                    button(".button", action(self.import_file), _("Import"), data_choose_file=True),
                ),
                tag("p.remark", self._outcome, role="status"),
            ),
        )

    def _whereabouts(self) -> str:
        session, is_durable = self.session, self.session.device.durable
        if session.account.kind != "member":
            if is_durable:
                return _(
                    "Your progress is kept in this browser. Sign in on PlayMesa to take it along."
                )
            return _("This browser blocks storage. Export your progress, or sign in on PlayMesa.")
        if session.sync.status != "offline":
            return _("Your progress follows your PlayMesa account to every device.")
        if is_durable:
            return _("Your progress is kept in this browser until PlayMesa can take it.")
        return _("PlayMesa cannot be reached. Keep this page open, or export your progress.")
