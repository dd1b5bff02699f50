"""Where progress is kept, and moving it, or a tester's log, as a file or as text."""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress

from lightsout import VARIANTS, InputError
from lightsout.formats import save_file
from lightsout.formats.files import KIB, decode_json_bytes
from lightsout.formats.playlog import SUFFIX
from lightsout.formats.save_file import MAX_AFTER_IMPORT, MAX_LENGTH, read_save, save_text
from lightsout.i18n import N_, _, number, percent
from lightsout.ui.components.parts import figures
from lightsout.ui.modes.recorder import LOG_IS_FULL, LOG_PREFIX, log_share_used, next_tester
from lightsout.ui.runtime.markup import Content, Html, action, button, tag, text_action
from lightsout.ui.screens.screen import COPIED, COPYING_ADVICE, Screen
from lightsout.ui.state.session import Declined, Session

EXPORTED = "exported"  # the note of how many levels had been won by the last export

_FILE_NAME = "lights-out-progress.json"
_TOO_LARGE = N_("This is larger than the limit of {n} KiB.")
_TOO_FULL = N_("Your save would grow past {n} KiB, so nothing was changed.")
_LIMITS = {_TOO_LARGE: MAX_LENGTH // KIB, _TOO_FULL: MAX_AFTER_IMPORT // KIB}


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
        self._outcome = COPIED if text else COPYING_ADVICE

    def _export_card(self, title: str, advice: str, label: str, text: str) -> Html:
        field = tag("textarea.field", text, readonly=True, aria_label=label, dir="ltr")
        copy = button(".button.primary", text_action(self.copied), _("Copy"), data_copy=text)
        return self.text_card(title, advice, field, self._remark(), copy)

    def _remark(self) -> Content:
        outcome = _(self._outcome).format(n=_LIMITS.get(self._outcome))
        return tag("bdi.source", self._source) if self._source else None, outcome


class SavesScreen(ExportingScreen):
    name, shows_totals = "saves", True

    def export_file(self) -> None:
        self.session.storage.put(EXPORTED, self.session.progress.wins)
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
        self._outcome, self._source = outcome, source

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
        if not save_file.is_of_this_game(reading.progress, self.session.packs.ids()):
            is_blank = reading.condition == "sound" and not reading.progress.document
            return N_("This holds no progress, so nothing was changed.") if is_blank else unreadable
        theirs = reading.progress.without("language")
        merged = self.session.progress.merge(theirs)
        if merged == self.session.progress and reading.condition == "sound":
            return N_("You already have all of this progress.")
        pack_levels = {level.id for pack in self.session.packs.all() for level in pack.levels}
        if save_file.is_too_full(merged, pack_levels):
            return _TOO_FULL
        self.session.sync.record(self.session.joined(self.session.progress, theirs))
        if reading.condition == "damaged":
            return N_("This save is damaged. All that could be read was added to your progress.")
        return N_("This was added to your progress.")

    def render(self) -> Html:
        # Translators: A verb: save the player's progress as a file.
        export = button(".button", action(self.export_file), _("Export"))
        # Translators: A verb: add progress from a file.
        add = button(".button", action(self.open, "import"), _("Import"))
        keeping = (
            self.save_status(),
            tag("p", self._whereabouts()),
            tag("p", _("Keep a copy as a file, or add one. Importing never takes stars away.")),
            tag("div.dialog-buttons", export, add),
            tag("p.remark", None if self.opened else self._remark(), role="status"),
        )
        cards = tag("div.card", self._totals()), tag("div.card", keeping)
        return tag("div.sheet.saves", self.header(_("Your Progress")), cards)

    def _totals(self) -> Iterator[Content]:
        def row(title: str, levels: int, stars: int, more: dict[str, Content]) -> Content:
            return tag("h2", title), figures({_("Levels"): levels, _("Stars"): stars, **more})

        progress = self.session.progress
        won = [stars for variant in VARIANTS for stars in progress.stars_in(variant) if stars]
        score = number(progress.total_score)
        yield row(_("Classic levels"), len(won), sum(won), {_("Score"): score})
        with suppress(InputError):
            career = self.session.career
            wins = sum(map(career.pack_wins, career.campaign.packs))
            yield row(_("Campaign"), wins, career.total_stars, {_("Coins"): number(career.coins)})
        if won := list(progress.pack_stars(self.session.packs.ids()).values()):
            yield row(_("Packs"), len(won), sum(won), {})

    def dialog(self) -> Html | None:
        if self.opened == "export":
            advice = _("If no file was saved, copy this text and keep it. Import takes either.")
            text = save_text(self.session.progress)
            return self._export_card(_("Export"), advice, _("Your save"), text)
        if self.opened != "import":
            return None
        choose, add = text_action(self.import_file), text_action(self.import_text)
        names = {"placeholder": _("Paste here"), "aria_label": _("Text to import")}
        field = tag("textarea.field", spellcheck="false", **names)
        ways = (
            button(".button.primary", add, _("Add this text"), data_read_field=MAX_LENGTH + 1),
            button(".button", choose, _("Choose a file"), data_choose_file=MAX_LENGTH + 1),
        )
        advice = _("Choose a file that you exported, or paste its text here.")
        return self.text_card(_("Import"), advice, field, self._remark(), ways)

    def _whereabouts(self) -> Content:
        session, is_durable = self.session, self.session.device.durable
        risk = _("A browser may delete what it keeps after a week away.")
        if session.account.kind == "member":
            if session.sync.status != "offline":
                return _("Your progress follows your PlayMesa account to every device.")
            if is_durable:
                return _("Your progress is kept in this browser until PlayMesa can take it.")
            return _("PlayMesa cannot be reached. Keep this page open, or export your progress.")
        if not session.account.has_portal:
            return risk if is_durable else _("This browser blocks storage. Export your progress.")
        if is_durable:
            return risk, " ", _("Sign in on PlayMesa to take your progress to other devices.")
        return _("This browser blocks storage. Export your progress, or sign in on PlayMesa.")


class PlaytestScreen(ExportingScreen):
    """Where a tester sees what a playtest build has recorded."""

    name = "playtest"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        if session.sandbox or not session.settings.playtest:
            raise Declined(lambda: _("This game keeps no playtest log."))

    @property
    def _lines(self) -> dict[str, str]:
        return self.session.device.under(LOG_PREFIX)

    @property
    def _text(self) -> str:
        """The log as a file that `read_logs` takes."""
        return "".join(f"{line}\n" for _key, line in sorted(self._lines.items()))

    def save(self) -> None:
        self.download(f"lights-out-playtest-{self.session.device_token()}{SUFFIX}", self._text)

    def hand_over(self) -> None:
        next_tester(self.session)
        self.go()

    def delete(self) -> None:
        for key in self._lines:
            self.session.device.put(LOG_PREFIX + key, None)
        self.close()

    def render(self) -> Html:
        totals = {
            # Translators: How many tries at a puzzle the playtest log holds.
            _("Attempts"): number(len(self._lines)),
            # Translators: How full the playtest log is, as a percentage.
            _("Space used"): percent(log_share_used(self.session)),
        }
        buttons = (
            button(".button.primary", action(self.save), _("Save as a file"), data_focus=True),
            # Translators: Another person takes over this device, and is logged apart.
            button(".button", action(self.hand_over), _("Next tester")),
            button(".button", action(self.open, "delete"), _("Delete")),
        )
        card = (
            figures(totals),
            tag("p", _("The log holds your moves and their times, and nothing personal.")),
            tag("p", _("It stays in this browser until you delete it. Its limit is 1 MB.")),
            tag("p.remark", self._advice(), role="status"),
            tag("div.dialog-buttons", buttons) if self._lines else None,
        )
        return tag("div.sheet.playtest", self.header(_("Playtest log")), tag("div.card", card))

    def _advice(self) -> str:
        if log_share_used(self.session) == 1:
            return _(LOG_IS_FULL)
        if not self.session.device.durable:
            return _("This browser blocks storage. Save the log before you close this page.")
        if not self._lines:
            return _("Nothing has been recorded yet.")
        return _("When you finish, save the log and send the file to the game’s designer.")

    def dialog(self) -> Html | None:
        if self._lines and self.opened == "delete":
            stays = _("Your progress and any files that you saved will stay.")
            return self.question(_("Delete the playtest log?"), stays, _("Delete"), self.delete)
        if self._lines and self.opened == "export":
            advice = _("If no file was saved, copy this text and send it instead.")
            return self._export_card(_("Playtest log"), advice, _("Playtest log"), self._text)
        return None
