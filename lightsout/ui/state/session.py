"""One player's visit: their account, progress and storage, and what they are being told."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from lightsout.errors import InputError
from lightsout.formats.pack_file import pack_ids, pack_path, read_pack
from lightsout.formats.settings import Settings
from lightsout.i18n import N_, _
from lightsout.mesa.page import Page, sleep
from lightsout.mesa.scores import ScoreSender, scores_in
from lightsout.mesa.sdk import Account, Mesa
from lightsout.mesa.storage import AccountStorage, Device, hand_over_notes
from lightsout.mesa.sync import Problem, Sync, hand_over_progress
from lightsout.packs import Pack, Variant
from lightsout.paths import levels_folder
from lightsout.play.progress import STARTER, Progress
from lightsout.ui.runtime.lamps import PALETTES, Palette
from lightsout.ui.runtime.messages import Hello
from lightsout.ui.state.language import Language

if TYPE_CHECKING:
    from lightsout.campaign import Campaign, Career

Wording: TypeAlias = Callable[[], str]  # such as `lambda: _("Copied.")`

_MUTED_KEY = "lightsout.muted"
_DEVICE_KEY = "lightsout.device"
_GUEST_KEY = "lightsout.guest"  # names the present guest, in the campaign's counters
_HEIR_KEY = "lightsout.heir"  # the page writes it, and sends it as `Hello.heir`
_TOLD_NOTE = "told-of-recording"
_TOAST_SECONDS = 3
_RECORDED_HERE = N_(
    "This is a playtest. Your moves are recorded in this browser. "
    "When you finish, save the log from the menu."
)
_RECORDED_BY_HOST = N_("This is a playtest. Your moves are recorded, but not your name.")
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


class PlayerNotice(NamedTuple):
    """It is worded each time it is shown, so it follows the language."""

    words: Wording
    to_copy: str = ""  # an address, a code or a result, shown apart so that it can be selected
    lasts: bool = False  # beyond the screen on which it was given


class Declined(InputError):
    """A screen cannot be opened, and `words` tell the player why."""

    def __init__(self, words: Wording) -> None:
        super().__init__()
        self._words = words

    def __str__(self) -> str:
        return self._words()


class PackLibrary:
    """The packs of a `levels` folder, and a designer's `drafts`, which stand in for them."""

    def __init__(self, folder: Path, drafts: Iterable[Pack] = ()) -> None:
        self._folder = folder
        self._read = {pack.id: pack for pack in drafts}
        self.faults: dict[str, str] = {}  # by id, why a pack could not be read

    def ids(self) -> list[str]:
        return sorted({*self._read, *pack_ids(self._folder)})

    def get(self, pack_id: str) -> Pack | None:
        """None if there is no such pack, or its file is faulty."""
        is_unread = pack_id not in self._read and pack_id not in self.faults
        if is_unread and pack_id in self.ids():
            try:
                self._read[pack_id] = read_pack(pack_path(self._folder, pack_id))
            except InputError as fault:
                self.faults[pack_id] = str(fault).removeprefix(f"{self._folder}/")
        return self._read.get(pack_id)

    def all(self) -> list[Pack]:
        self.faults.clear()  # a download that failed may work now
        return [pack for pack_id in self.ids() if (pack := self.get(pack_id))]


class Session:
    """`visit` opens a link, or raises InputError with a sentence. `show` enters a `Screen`."""

    def __init__(
        self,
        page: Page,
        visit: Callable[[Mapping[str, str]], None],
        show: Callable[[Any], None],
        sets: Mapping[Variant, Pack],
        settings: Settings,
        sandbox: bool,
    ) -> None:
        self.page, self.visit, self.show = page, visit, show
        self.sets, self.settings, self.sandbox = sets, settings, sandbox
        self.levels_folder = Path(settings.levels) if settings.levels else levels_folder()
        self.packs = PackLibrary(self.levels_folder)
        self._told: set[Problem] = set()
        self.notice: PlayerNotice | None = None
        self.toast_words: Wording | None = None
        self.device = Device(page, {}, durable=False)
        self.language = Language(self.device, self.notify)
        self.share_address = ""
        self.is_connected = False
        self.campaign: Campaign | None = None
        self._career: Career | None = None
        self._scored: Progress | None = None  # whose scores were last offered
        self._open(Account(), [])
        self.sync = Sync(self.device, self.mesa, self._explain)

    def is_another(self, hello: Hello) -> bool:
        """Whether the player has changed. A guest is a new one once an account has taken over."""
        is_new_guest = bool(hello.heir) and hello.account.kind != "member"
        return self.account.owner != hello.account.owner or is_new_guest

    def connect(self, hello: Hello) -> None:
        """A guest's progress goes to the first account that signs in; an account's goes nowhere."""
        is_another = self.is_another(hello)
        if is_another and self.is_connected:
            self.notice, self._told = None, set()
        self.share_address = "" if self.sandbox else self.settings.share_url or hello.address
        self.toast_words = None
        self.page.cancel_all()
        self.device.reconnect(hello.items, hello.durable)
        if is_new := is_another or hello.account != self.account or not self.is_connected:
            self.sync.stop()
        self.is_connected = True
        heir = hello.heir or hello.account.id
        adopted = self._hand_over(Account("member", heir)) if heir else []
        self._open(hello.account, adopted if heir == hello.account.id else [])
        if is_new:
            self.sync = Sync(self.device, self.mesa, self._explain, self.joined)
        self.sync.start()
        self.language.hear({} if self.sandbox else hello.languages, self.account, self.sync)
        if is_new:
            self._tell_of_recording(is_at_menu=not hello.link)

    def stand_in_for(self, player: "Session") -> None:
        """Take copies of what `player` has. Never connected, this session shows no total."""
        self.packs, self.campaign = player.packs, player.campaign
        self.sync.record(player.progress)
        for name in player.storage.texts():
            self.storage.put(name, player.storage.get(name, object))
        if player.muted:
            self.toggle_sound()

    def settle(self) -> None:
        """After each message, follow whatever it changed in the save."""
        self.language.settle()
        if self.progress is not self._scored:
            self._scored = self.progress
            self.scores.offer(scores_in(self.progress))

    def _open(self, account: Account, adopted: list[str]) -> None:
        self.mesa = Mesa(self.page, account)
        self.storage = AccountStorage(self.device, self.mesa, adopted)
        self.scores = ScoreSender(self.mesa, self.storage)
        self._scored = None

    def _hand_over(self, heir: Account) -> list[str]:
        """It may be asked for twice, by two tabs or by a stale hello, and gives nothing twice."""
        hand_over_progress(self.device, heir)
        self.device.put(_GUEST_KEY, None)
        self.device.put(_HEIR_KEY, None)
        return hand_over_notes(self.device, heir)

    def _tell_of_recording(self, *, is_at_menu: bool) -> None:
        """Before a player's first move, and again at the start of later visits."""
        if self.is_recorded and (is_at_menu or not self.storage.get(_TOLD_NOTE, bool)):
            self.storage.put(_TOLD_NOTE, True)
            words = _RECORDED_BY_HOST if self.settings.record else _RECORDED_HERE
            self.notify(lambda: _(words), lasting=True)

    def joined(self, own: Progress, other: Progress) -> Progress:
        """With a guest's or an imported save, whose spending must not leave the player poorer."""
        if other.section("campaign"):
            with suppress(InputError):
                return self._career_with(own).merge(other).progress
        return own.merge(other)

    @property
    def career(self) -> "Career":
        """Raises InputError if the campaign's files, which the first call reads, are faulty."""
        return self._career_with(self.progress)

    def _career_with(self, progress: Progress) -> "Career":
        # Imported here, which keeps the campaign out of the game's start-up.
        from lightsout.campaign import Career
        from lightsout.formats.campaign_file import read_campaign

        self.campaign = self.campaign or read_campaign(self.levels_folder)
        guest = "" if self.account.kind == "member" else self._token(_GUEST_KEY, 4)
        career = Career(
            self.campaign, progress, self.device_token(), self.settings.premium, self.sandbox, guest
        )
        if self._career is None or career != self._career:  # it caches what it derives
            self._career = career
        return self._career

    @property
    def theme(self) -> str:
        return self._look("theme", "classic")

    @property
    def palette(self) -> Palette:
        """The colours of the chosen theme, with the chosen shape of lights."""
        return replace(PALETTES[self.theme], shape=self._look("lights", Palette.shape))

    def _look(self, table: Literal["theme", "lights"], default: str) -> str:
        """The campaign is loaded only when the save names another look, to see that it is owned."""
        choices = self.progress.section("campaign", table)
        is_sound = all(type(order) is int for order in choices.values())
        if not (is_sound and max(choices.values(), default=None) == choices.get(default)):
            with suppress(InputError):
                return self.career.theme if table == "theme" else self.career.lights
        return default

    @property
    def account(self) -> Account:
        return self.mesa.account

    @property
    def progress(self) -> Progress:
        return self.sync.progress

    @property
    def knows_progress(self) -> bool:
        """False until the save has been read, or has failed to be: a total could be wrong."""
        return self.is_connected and not self.sync.is_loading

    @property
    def has_leaderboards(self) -> bool:
        return self.is_connected and self.account.has_portal and not self.sandbox

    @property
    def is_loading(self) -> bool:
        """Whether a first read is under way, of something that this browser has no copy of."""
        has_copy = self.sync.had_copy or self.account.kind != "member"
        return self.storage.is_loading or not (has_copy or self.knows_progress)

    @property
    def is_recorded(self) -> bool:
        return bool(self.settings.record or self.settings.playtest) and not self.sandbox

    @property
    def is_unlocked(self) -> bool:
        """Whether the other grids and three states are open."""
        return self.sandbox or self.settings.unlocked or not self.progress.levels_to_unlock

    @property
    def can_race(self) -> bool:
        """A designer who brings their own bundles should not have to earn the right to try them."""
        return self.is_unlocked or bool(self.settings.bundles)

    def can_play(self, variant: Variant | None) -> bool:
        """A pack, which has no variant, opens for anyone who has its link."""
        return variant in (None, STARTER) or self.is_unlocked

    def device_token(self) -> str:
        """A random name for this browser, made when first needed."""
        return self._token(_DEVICE_KEY, 12)

    def _token(self, key: str, length: int) -> str:
        if key not in self.device.items:
            self.device.put(key, secrets.token_hex()[:length])
        return self.device.items[key][:length]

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
        self.notice = PlayerNotice(words, to_copy, lasting)

    def dismiss(self) -> None:
        self.notice = None

    def leave_screen(self) -> None:
        self.toast_words = None
        if self.notice and not self.notice.lasts:
            self.dismiss()

    async def _fade(self, words: Wording) -> None:
        await sleep(_TOAST_SECONDS)
        if self.toast_words is words:
            self.toast_words = None

    def _explain(self, problem: Problem) -> None:
        if problem not in self._told:
            self._told.add(problem)
            self.notify(lambda: _(_PROBLEMS[problem]), lasting=True)
