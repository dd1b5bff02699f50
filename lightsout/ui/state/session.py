"""One player's visit: their progress, their storage, and the way to other screens."""

import secrets
from collections.abc import Callable, Mapping
from pathlib import Path

from lightsout.formats.settings import Settings
from lightsout.i18n import _
from lightsout.levels import LevelSet, Variant
from lightsout.mesa.account_storage import AccountStorage
from lightsout.mesa.device import Device
from lightsout.mesa.page import Page, sleep
from lightsout.mesa.scores import Scores
from lightsout.mesa.sdk import Account, Mesa
from lightsout.mesa.sync import Problem, Sync
from lightsout.paths import levels_folder
from lightsout.play.progress import Progress
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import icon_button
from lightsout.ui.runtime.markup import Html, action, button, flag, tag
from lightsout.ui.runtime.messages import Hello

_MUTED_KEY = "lightsout.muted"
_DEVICE_KEY = "lightsout.device"
_TOAST_SECONDS = 3


class Session:
    """`go(name, *arguments)` opens a screen of routes.py, so no screen imports another."""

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
        self._told: set[Problem] = set()
        self._notice = self._toast = ""
        self.device = Device(page, {}, durable=False)
        self._open(Account(), Progress())

    def connect(self, hello: Hello) -> None:
        """A guest's progress follows them into an account; an account's goes nowhere else."""
        if self.account.owner == hello.account.owner:
            progress = self.progress
        else:
            progress = Progress() if self.account.kind == "member" else self.sync.unkept
        self._toast = ""
        self.device.reconnect(hello.items, hello.durable)
        self._open(hello.account, progress)

    def _open(self, account: Account, progress: Progress) -> None:
        self.mesa = Mesa(self.page, account)
        self.storage = AccountStorage(self.device, self.mesa)
        self.scores = Scores(self.mesa, self.storage)
        self.sync = Sync(self.device, self.mesa, progress, self._explain)

    @property
    def account(self) -> Account:
        return self.mesa.account

    @property
    def progress(self) -> Progress:
        return self.sync.progress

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

    def sound_button(self) -> Html:
        name = "muted" if self.muted else "sound"
        does = action(self.toggle_sound)
        return icon_button(
            name, _("Mute"), does, aria_pressed=flag(self.muted), aria_keyshortcuts="M"
        )

    def link_button(self, label: str) -> Html:
        """The page copies its own address, which is the link of the present screen."""
        return icon_button("link", label, action(self.toast, _("Link copied")), data_copy_link=True)

    def toast(self, text: str) -> None:
        """Say something briefly."""
        self._toast = text
        self.page.start(self._fade(text))

    def notify(self, text: str) -> None:
        """Say something until the player dismisses it."""
        self._notice = text

    def withdraw(self, text: str) -> None:
        """Take back a notice that no longer holds."""
        if self._notice == text:
            self._notice = ""

    def messages(self) -> Html:
        dismiss = button(".round", action(self.notify, ""), icon("close"), aria_label=_("Dismiss"))
        return tag(
            "div.messages",
            tag("div.notice", tag("p", self._notice), dismiss) if self._notice else None,
            tag("p.toast", self._toast) if self._toast else None,
            role="status",
        )

    async def _fade(self, text: str) -> None:
        await sleep(_TOAST_SECONDS)
        if self._toast == text:
            self._toast = ""

    def _explain(self, problem: Problem) -> None:
        if problem not in self._told:
            self._told.add(problem)
            self.notify(
                _("Your save was damaged. We set it aside and kept all that could be read.")
                if problem == "damaged"
                else _(
                    "Your save comes from a newer version of the game and stays untouched. "
                    "What you win here is kept in this browser."
                )
            )
