"""Every screen by name, and the screen that a link opens."""

from collections.abc import Callable
from importlib import import_module
from operator import attrgetter

from lightsout.errors import InputError
from lightsout.formats.rules_schema import RULE_NAMES
from lightsout.ui.screens.classic.level import LevelScreen
from lightsout.ui.screens.classic.level_select import LevelSelectScreen
from lightsout.ui.screens.leaderboard import LeaderboardScreen
from lightsout.ui.screens.menu import MenuScreen
from lightsout.ui.screens.playtest import PlaytestScreen
from lightsout.ui.screens.race.lobby import RaceLobbyScreen
from lightsout.ui.screens.race.run import RaceScreen
from lightsout.ui.screens.review import REVIEW_TAB, ReviewScreen
from lightsout.ui.screens.saves import SavesScreen
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.screens.table import WON, TableScreen
from lightsout.ui.state.session import Session


def _on_first_use(module: str, name: str) -> Callable[..., Screen]:
    """The campaign and the packs are imported late, which keeps them out of the game's start-up."""

    def open_screen(*arguments: object) -> Screen:
        opener = attrgetter(name)(import_module(f"lightsout.ui.screens.{module}"))
        screen: Screen = opener(*arguments)
        return screen

    return open_screen


def _back_from_lesson(session: Session, link: Link) -> Screen:
    """The screen that `link` names, or the list of lessons if it no longer opens."""
    try:
        return open_link(session, link)
    except InputError:
        return SCREENS["learn"](session)


SCREENS: dict[str, Callable[..., Screen]] = {
    "menu": MenuScreen,
    "levels": LevelSelectScreen,
    "level": LevelScreen,
    "review": ReviewScreen,
    "again": lambda _session, screen: screen,  # one that was left for a review
    "learn": _on_first_use("learn.lesson_list", "LessonListScreen"),
    "lesson": _on_first_use("learn.lesson", "LessonScreen"),
    "after-lesson": _back_from_lesson,
    "link": lambda session, link: open_link(session, link),
    "races": RaceLobbyScreen,
    "race": RaceScreen.start,
    "leaderboard": LeaderboardScreen,
    "saves": SavesScreen,
    "playtest": PlaytestScreen,
    "packs": _on_first_use("packs.pack_list", "PackListScreen"),
    "pack": _on_first_use("packs.pack", "PackScreen"),
    "practice": _on_first_use("practice.lobby", "PracticeLobbyScreen"),
    "practice-board": _on_first_use("practice.board", "PracticeScreen"),
    "practice-next": _on_first_use("practice.board", "PracticeScreen.start"),
    "make": _on_first_use("make.maker", "MakeScreen"),
    "shared": _on_first_use("make.shared", "SharedBoardScreen"),
    "campaign": _on_first_use("campaign.pack_map", "MapScreen"),
    "campaign-details": _on_first_use("campaign.details", "DetailsScreen"),
    "campaign-play": _on_first_use("campaign.play", "RunScreen.start"),
    "campaign-collection": _on_first_use("campaign.collection", "CollectionScreen"),
    "campaign-shop": _on_first_use("campaign.shop", "ShopScreen"),
}
_PLAIN = ("levels", "packs", "learn", "practice", "make", "leaderboard", "saves", "playtest")


def _named(session: Session, link: Link) -> Screen:
    if (name := link["screen"]) == "races":
        return RaceLobbyScreen.from_link(session, link)
    return SCREENS[name if name in _PLAIN else "menu"](session)


# Each opener gives the screen for a link, or raises InputError with a sentence to show.
_OPENERS: dict[str, Callable[[Session, Link], Screen]] = {
    # First, since its link also holds that of the board from which the player came.
    "lesson": _on_first_use("learn.lesson", "LessonScreen.from_link"),
    "level": LevelScreen.from_link,
    "pack": _on_first_use("packs.pack", "PackScreen.from_link"),
    "race": RaceScreen.from_link,
    "campaign": _on_first_use("campaign.details", "from_link"),
    "practice": _on_first_use("practice.board", "PracticeScreen.from_link"),
    "board": _on_first_use("make.shared", "SharedBoardScreen.from_link"),
    "screen": _named,
}
LINK_NAMES = (*_OPENERS, *RULE_NAMES, "tab", "dialog")  # the rest of a page's query is not ours


def open_link(session: Session, link: Link) -> Screen:
    """The screen, tab and dialog that `link` names; the menu if it names none."""
    opener = next((opener for name, opener in _OPENERS.items() if name in link), None)
    if is_review := REVIEW_TAB.fullmatch(link.get("tab", "")):
        link = {**link, "tab": WON}
    screen = opener(session, link) if opener else MenuScreen(session)
    if is_review and isinstance(screen, TableScreen) and screen.won_attempts():
        screen, link = ReviewScreen(session, screen), {"tab": is_review[0]}
    if tab := link.get("tab"):
        screen.show_tab(tab)
    if dialog := link.get("dialog"):
        screen.open(dialog)
    return screen
