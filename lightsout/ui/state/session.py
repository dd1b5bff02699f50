"""One player's visit: their account, progress and storage, and what they are being told."""

import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from lightsout.errors import InputError
from lightsout.formats.settings import Settings
from lightsout.i18n import N_, _
from lightsout.levels import LevelSet, Variant
from lightsout.mesa.account_storage import AccountStorage
from lightsout.mesa.device import Device
from lightsout.mesa.page import Page, sleep
from lightsout.mesa.scores import Scores
from lightsout.mesa.sdk import Account, Mesa
from lightsout.mesa.sync import Problem, Sync
from lightsout.paths import levels_folder
from lightsout.play.progress import Progress
from lightsout.ui.runtime.messages import Hello
from lightsout.ui.state.language import Language
from lightsout.ui.state.notices import Notice, Wording
from lightsout.ui.state.packs import PackLibrary

_MUTED_KEY = "lightsout.muted"
_DEVICE_KEY = "lightsout.device"
_TOAST_SECONDS = 3
_PROBLEMS: dict[Problem, str] = {
    "damaged": N_("Your save was damaged. We set it aside and kept all that could be read."),
    "newer": N_(
        "Your save comes from a newer version of the game and stays untouched. "
        "What you win here is kept in this browser."
    ),
    "foreign": N_(
        "Another player’s save had replaced yours. If you have played before, open the game "
        "where you last played, and your stars will come back."
    ),
}


class Session:
    """`go(name, *arguments)` opens a screen by its name, so no screen imports another."""

    def __init__(
        self,
        page: Page,
        go: Callable[..., None],
        sets: Mapping[Variant, LevelSet],
        settings: Settings,
        sandbox: bool,
    ) -> None:
        self.page, self.go, self.sets, self.settings = page, go, sets, settings
        self.sandbox = sandbox
        self.levels_folder = Path(settings.levels) if settings.levels else levels_folder()
        self.packs = PackLibrary(self.levels_folder)
        self._told: set[Problem] = set()
        self.notice: Notice | None = None
        self.toast_words: Wording | None = None
        self.device = Device(page, {}, durable=False)
        self.language = Language(self.device, self._lacks_language)
        self.share_address = ""
        self.is_connected = self._knew_progress = False
        self._open(Account(), Progress(), Progress())

    def connect(self, hello: Hello) -> None:
        """A guest's progress follows them into an account; an account's goes nowhere else."""
        is_same_player = self.account.owner == hello.account.owner
        was_connected = self.is_connected
        self._knew_progress, self.is_connected = is_same_player and self.knows_progress, True
        self.share_address = "" if self.sandbox else self.settings.share_url or hello.address
        was_member = self.account.kind == "member"
        # A guest's copy may have gone to an account in another tab, and must not be brought back.
        kept = self.progress if was_member else self.sync.unkept
        progress = kept if is_same_player else Progress()
        guest = Progress() if is_same_player or was_member else kept
        self.toast_words = None
        self.page.cancel_all()
        self.device.reconnect(hello.items, hello.durable)
        if was_member and not is_same_player:
            self.sync.sign_out()
        if was_connected and not is_same_player:
            self.notice, self._told = None, set()
        before = self.sync
        self._open(hello.account, progress, guest)
        if is_same_player:
            self.sync.take_over_doubts(before)
        self.language.hear(() if self.sandbox else hello.languages, self.account, self.sync)

    def _open(self, account: Account, progress: Progress, guest: Progress) -> None:
        self.mesa = Mesa(self.page, account)
        self.storage = AccountStorage(self.device, self.mesa)
        self.scores = Scores(self.mesa, self.storage)
        self.sync = Sync(self.device, self.mesa, progress, self._explain, guest, self._welcome)

    def _welcome(self, own: Progress, guest: Progress) -> Progress:
        """Add a guest's progress to an account's, which their spending must not leave poorer."""
        if guest.section("campaign"):
            from lightsout.campaign import Career
            from lightsout.formats.campaign_file import read_campaign

            with suppress(InputError):
                career = Career(read_campaign(self.levels_folder), own, self.device_token())
                return career.welcome(guest).progress
        return own.merge(guest)

    @property
    def account(self) -> Account:
        return self.mesa.account

    @property
    def progress(self) -> Progress:
        return self.sync.progress

    @property
    def knows_progress(self) -> bool:
        """False until the save has been read, or has failed to be: a total could be wrong."""
        return self._knew_progress or (self.is_connected and not self.sync.is_loading)

    @property
    def is_loading(self) -> bool:
        """Whether a first read is under way, of something that this browser has no copy of."""
        has_copy = self.sync.had_copy or self.account.kind != "member"
        return self.storage.is_loading or not (has_copy or self.knows_progress)

    @property
    def has_locks(self) -> bool:
        return not (self.sandbox or self.settings.unlocked)

    @property
    def is_unlocked(self) -> bool:
        """Whether the other grids and three states are open."""
        return not (self.has_locks and self.progress.levels_to_unlock)

    @property
    def can_race(self) -> bool:
        """A designer who brings their own bundles should not have to earn the right to try them."""
        return self.is_unlocked or bool(self.settings.bundles)

    def can_play(self, variant: Variant) -> bool:
        return not self.has_locks or self.progress.can_play(variant)

    def device_token(self) -> str:
        """A random name for this browser, made when first needed."""
        if _DEVICE_KEY not in self.device.items:
            self.device.put(_DEVICE_KEY, secrets.token_hex(6))
        return self.device.items[_DEVICE_KEY][:12]

    @property
    def muted(self) -> bool:
        return _MUTED_KEY in self.device.items

    def toggle_sound(self) -> None:
        self.device.put(_MUTED_KEY, None if self.muted else "1")

    def toast(self, words: Wording) -> None:
        """Say something briefly."""
        self.toast_words = words
        self.page.start(self._fade(words))

    def notify(self, words: Wording, to_copy: str = "", *, lasting: bool = False) -> None:
        """Say something until the player dismisses it or, unless `lasting`, leaves the screen."""
        self.notice = Notice(words, to_copy, lasting)

    def dismiss(self) -> None:
        self.notice = None

    def leave_screen(self) -> None:
        if self.notice and not self.notice.lasts:
            self.dismiss()

    async def _fade(self, words: Wording) -> None:
        await sleep(_TOAST_SECONDS)
        if self.toast_words is words:
            self.toast_words = None

    def _lacks_language(self) -> None:
        self.notify(lambda: _("A part of the game could not be downloaded. Check your connection."))

    def _explain(self, problem: Problem) -> None:
        if problem not in self._told:
            self._told.add(problem)
            self.notify(lambda: _(_PROBLEMS[problem]), lasting=True)
