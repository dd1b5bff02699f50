"""Where progress is kept, and moving it as a file or as text."""

from base64 import b64decode
from contextlib import suppress

from lightsout.errors import InputError
from lightsout.formats.files import KIB, decode_json_bytes
from lightsout.formats.save_file import (
    MAX_AFTER_IMPORT,
    MAX_LENGTH,
    is_of_this_game,
    is_too_full,
    read_save,
    save_text,
)
from lightsout.i18n import N_, _, number
from lightsout.packs import VARIANTS
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import back_button, dialog, figures, header
from lightsout.ui.components.status import save_status
from lightsout.ui.runtime.markup import Content, Html, action, button, tag, text_action
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.state.session import Session

_FILE_NAME = "lights-out-progress.json"
_EXPORTED_NOTE = "exported"  # how many levels had been won by the last export
_MUCH_TO_LOSE = 20  # levels
_TOO_LARGE = N_("This is larger than the limit of {n} KiB.")
_TOO_FULL = N_("Your save would grow past {n} KiB, so nothing was changed.")
_LIMITS = {_TOO_LARGE: MAX_LENGTH // KIB, _TOO_FULL: MAX_AFTER_IMPORT // KIB}


def export_button(session: Session) -> Html | None:
    """For the menu of a guest with much to lose: a browser may delete a site's data in a week."""
    unexported = session.progress.wins - (session.storage.get(_EXPORTED_NOTE, int) or 0)
    if session.account.kind == "member" or session.sandbox or unexported < _MUCH_TO_LOSE:
        return None
    label = tag("span", _("Keep a copy of your progress"))
    return button(".button.wide", action(session.go, "saves"), icon("device"), label)


class ExportingScreen(Screen):
    """It saves a text as a file. A frame may block that and say nothing, so it shows it too."""

    _outcome = _source = ""  # how the last step went, untranslated, and the file that it read

    def open(self, name: str) -> None:
        super().open(name)
        self._outcome = self._source = ""

    def download(self, file_name: str, text: str) -> None:
        self.session.page.tell("download", file_name, text)
        self.open("export")

    def copied(self, text: str) -> None:
        self._outcome = N_("Copied.") if text else N_("Select the text, and copy it yourself.")

    def _export_card(self, title: str, advice: str, label: str, text: str) -> Html:
        field = tag("textarea.field", text, readonly=True, aria_label=label, dir="ltr")
        copy = button(".button.primary", text_action(self.copied), _("Copy"), data_copy=text)
        return self._text_card(title, advice, field, copy)

    def _text_card(self, title: str, advice: str, field: Html, *buttons: Html) -> Html:
        close = button(".button", action(self.close), _("Close"), aria_keyshortcuts="Escape")
        outcome = tag("p.remark", self._remark(), role="status")
        buttons_row = tag("div.dialog-buttons", buttons, close)
        return dialog(".transfer", title, tag("p", advice), field, outcome, buttons_row)

    def _remark(self) -> Content:
        outcome = _(self._outcome).format(n=_LIMITS.get(self._outcome))
        return tag("bdi.source", self._source) if self._source else None, outcome


class SavesScreen(ExportingScreen):
    @property
    def link(self) -> Link:
        return {"screen": "saves"}

    def resume(self) -> None:
        self.session.sync.refresh()

    def export_file(self) -> None:
        self.session.storage.put(_EXPORTED_NOTE, self.session.progress.wins)
        self.download(_FILE_NAME, save_text(self.session.progress))

    def import_file(self, chosen: str) -> None:
        """`chosen` is the file's bytes in base 64, a space, and its name."""
        encoded, _space, name = chosen.partition(" ")
        with suppress(ValueError):
            self._import(name[:80], b64decode(encoded))

    def import_text(self, text: str) -> None:
        self._import("", text.encode())

    def _import(self, source: str, data: bytes) -> None:
        before, outcome = self.session.progress, self._merge(data)
        # What was refused stays in its field, where it can be mended.
        if self.session.progress != before:
            self.close()
        self._outcome = outcome
        self._source = source

    def _merge(self, data: bytes) -> str:
        """Gives the outcome, still to be translated."""
        unreadable = N_("This is not a Lights Out save, so nothing was changed.")
        try:
            if len(data) > MAX_LENGTH:
                return _TOO_LARGE
            reading = read_save(decode_json_bytes(data).strip() or "?")
        except (InputError, ValueError):
            return unreadable
        if reading.condition == "newer":
            return N_("This save comes from a newer version of the game, so nothing was changed.")
        if not is_of_this_game(reading.progress, self.session.packs.ids()):
            is_blank = reading.condition == "sound" and not reading.progress.document
            return N_("This holds no progress, so nothing was changed.") if is_blank else unreadable
        theirs = reading.progress.without("language")
        merged = self.session.progress.merge(theirs)
        if merged == self.session.progress and reading.condition == "sound":
            return N_("You already have all of this progress.")
        pack_levels = {level.id for pack in self.session.packs.all() for level in pack.levels}
        if is_too_full(merged, pack_levels):
            return _TOO_FULL
        self.session.sync.record(self.session.joined(self.session.progress, theirs))
        if reading.condition == "damaged":
            return N_("This save is damaged. All that could be read was added to your progress.")
        return N_("This was added to your progress.")

    def render(self) -> Html:
        session, progress = self.session, self.session.progress
        totals: dict[str, Content] = {
            _("Levels"): sum(map(progress.completed, VARIANTS)),
            _("Stars"): sum(sum(progress.stars_in(variant)) for variant in VARIANTS),
            _("Score"): number(progress.total_score),
        }
        return tag(
            "div.sheet.saves",
            header(_("Your Progress"), back_button(action(session.go, "menu"))),
            tag(
                "div.card",
                tag("h2", _("Classic levels")),
                figures(totals),
                self._campaign(),
                self._packs(),
            ),
            tag(
                "div.card",
                save_status(session),
                tag("p", self._whereabouts()),
                tag("p", _("Keep a copy as a file, or add one. Importing never takes stars away.")),
                tag(
                    "div.dialog-buttons",
                    # Translators: A verb: save the player's progress as a file.
                    button(".button", action(self.export_file), _("Export")),
                    # Translators: A verb: add progress from a file.
                    button(".button", action(self.open, "import"), _("Import")),
                ),
                tag("p.remark", None if self.opened else self._remark(), role="status"),
            ),
        )

    def _packs(self) -> list[Html]:
        if not (won := self.session.progress.pack_stars(self.session.packs.ids())):
            return []
        totals = {_("Levels"): len(won), _("Stars"): sum(won.values())}
        return [tag("h2", _("Packs")), figures(totals)]

    def _campaign(self) -> list[Html]:
        try:
            career = self.session.career
        except InputError:
            return []
        totals: dict[str, Content] = {
            _("Levels"): sum(map(career.pack_wins, career.campaign.packs)),
            _("Stars"): career.total_stars,
            _("Coins"): number(career.coins),
        }
        return [tag("h2", _("Campaign")), figures(totals)]

    def dialog(self) -> Html | None:
        if self.opened == "export":
            advice = _("If no file was saved, copy this text and keep it. Import takes either.")
            text = save_text(self.session.progress)
            return self._export_card(_("Export"), advice, _("Your save"), text)
        if self.opened == "import":
            choose, add = text_action(self.import_file), text_action(self.import_text)
            return self._text_card(
                _("Import"),
                _("Choose a file that you exported, or paste its text here."),
                tag(
                    "textarea.field",
                    spellcheck="false",
                    placeholder=_("Paste here"),
                    aria_label=_("Text to import"),
                ),
                button(".button.primary", add, _("Add this text"), data_read_field=MAX_LENGTH + 1),
                button(".button", choose, _("Choose a file"), data_choose_file=MAX_LENGTH + 1),
            )
        return None

    def _whereabouts(self) -> Content:
        session, is_durable = self.session, self.session.device.durable
        if session.account.kind != "member":
            risk = _("A browser may delete what it keeps after a week away.")
            if not session.account.has_portal:
                return (
                    risk if is_durable else _("This browser blocks storage. Export your progress.")
                )
            if is_durable:
                return risk, " ", _("Sign in on PlayMesa to take your progress to other devices.")
            return _("This browser blocks storage. Export your progress, or sign in on PlayMesa.")
        if session.sync.status != "offline":
            return _("Your progress follows your PlayMesa account to every device.")
        if is_durable:
            return _("Your progress is kept in this browser until PlayMesa can take it.")
        return _("PlayMesa cannot be reached. Keep this page open, or export your progress.")
