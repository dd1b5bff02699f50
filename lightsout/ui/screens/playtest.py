"""Where a tester sees what a playtest build has recorded, and saves it as a file."""

from lightsout.formats.playlog import SUFFIX
from lightsout.i18n import _, number, percent
from lightsout.ui.components.parts import back_button, figures, header, question
from lightsout.ui.modes.recorder import next_tester
from lightsout.ui.runtime.markup import Html, action, button, tag
from lightsout.ui.screens.saves import ExportingScreen
from lightsout.ui.screens.screen import Link
from lightsout.ui.state.browser_log import FULL, BrowserLog
from lightsout.ui.state.notices import Declined
from lightsout.ui.state.session import Session


def playtest_button(session: Session) -> Html | None:
    """For the menu of a playtest build."""
    if not BrowserLog(session).is_kept:
        return None
    # Translators: A playtest is a trial of the game by testers. Its log is a record of their moves.
    return button(".button.wide", action(session.go, "playtest"), _("Playtest log"))


class PlaytestScreen(ExportingScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._log = BrowserLog(session)
        if not self._log.is_kept:
            raise Declined(lambda: _("This game keeps no playtest log."))

    @property
    def link(self) -> Link:
        return {"screen": "playtest"}

    def save(self) -> None:
        self.download(f"lights-out-playtest-{self.session.device_token()}{SUFFIX}", self._log.text)

    def hand_over(self) -> None:
        next_tester(self.session)
        self.session.go("menu")

    def delete(self) -> None:
        self._log.delete()
        self.close()

    def render(self) -> Html:
        log = self._log
        count, used = len(log.lines), log.share_used
        totals = {
            # Translators: How many tries at a puzzle the playtest log holds.
            _("Attempts"): number(count),
            # Translators: How full the playtest log is, as a percentage.
            _("Space used"): percent(used),
        }
        buttons = (
            button(".button.primary", action(self.save), _("Save as a file"), data_focus=True),
            # Translators: Another person takes over this device, and is logged apart.
            button(".button", action(self.hand_over), _("Next tester")),
            button(".button", action(self.open, "delete"), _("Delete")),
        )
        return tag(
            "div.sheet.playtest",
            header(_("Playtest log"), back_button(action(self.session.go, "menu"))),
            tag(
                "div.card",
                figures(totals),
                tag("p", _("The log holds your moves and their times, and nothing personal.")),
                tag("p", _("It stays in this browser until you delete it. Its limit is 1 MB.")),
                tag("p.remark", self._advice(), role="status"),
                tag("div.dialog-buttons", buttons) if count else None,
            ),
        )

    def _advice(self) -> str:
        if self._log.share_used == 1:
            return _(FULL)
        if not self.session.device.durable:
            return _("This browser blocks storage. Save the log before you close this page.")
        if not self._log.lines:
            return _("Nothing has been recorded yet.")
        return _("When you finish, save the log and send the file to the game’s designer.")

    def dialog(self) -> Html | None:
        if not self._log.lines:
            return None
        if self.opened == "delete":
            return question(
                _("Delete the playtest log?"),
                tag("p", _("Your progress and any files that you saved will stay.")),
                answer=_("Delete"),
                does=action(self.delete),
                cancel=action(self.close),
            )
        if self.opened != "export":
            return None
        advice = _("If no file was saved, copy this text and send it instead.")
        return self._export_card(_("Playtest log"), advice, _("Playtest log"), self._log.text)
