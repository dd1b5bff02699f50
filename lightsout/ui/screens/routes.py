"""Every screen by name, and the screen that a link opens."""

from collections.abc import Callable

from lightsout.errors import InputError
from lightsout.formats.links import LINK_RULES
from lightsout.ui.screens.classic.level import LevelScreen
from lightsout.ui.screens.classic.level_select import LevelSelectScreen
from lightsout.ui.screens.leaderboard import LeaderboardScreen
from lightsout.ui.screens.menu import MenuScreen
from lightsout.ui.screens.playtest import PlaytestScreen
from lightsout.ui.screens.review import REVIEW_TAB, ReviewScreen
from lightsout.ui.screens.saves import SavesScreen
from lightsout.ui.screens.screen import Link, Screen
from lightsout.ui.screens.table import WON, TableScreen
from lightsout.ui.state.session import Session

# What a link may name. A lesson is first, since its link also holds that of the board before it.
_LINKED = ("lesson", "level", "pack", "race", "campaign", "practice", "board", "screen")
_PLAIN = ("levels", "packs", "learn", "practice", "make", "leaderboard", "saves", "playtest")
LINK_NAMES = (*_LINKED, *LINK_RULES, "tab", "dialog")  # the rest of a page's query is not ours


def open_screen(name: str, session: Session, *arguments: object) -> Screen:
    """Raises InputError, with a sentence to show, if the screen cannot be opened."""
    return _screens_of(name.partition("-")[0])[name](session, *arguments)


def _screens_of(mode: str) -> dict[str, Callable[..., Screen]]:
    """A mode is imported when it is opened, and only then does the exported game download it."""
    match mode:
        case "learn" | "lesson":
            from lightsout.ui.screens.learn import lesson, lesson_list

            return {
                "learn": lesson_list.LessonListScreen,
                "lesson": lesson.LessonScreen,
                "lesson-link": lesson.LessonScreen.from_link,
            }
        case "races" | "race":
            from lightsout.ui.screens.race import lobby as races
            from lightsout.ui.screens.race import run

            return {
                "races": races.RaceLobbyScreen,
                "races-link": races.RaceLobbyScreen.from_link,
                "race": run.RaceScreen.start,
                "race-link": run.RaceScreen.from_link,
            }
        case "packs" | "pack":
            from lightsout.ui.screens.packs import pack, pack_list

            return {
                "packs": pack_list.PackListScreen,
                "pack": pack.PackScreen,
                "pack-link": pack.PackScreen.from_link,
            }
        case "practice":
            from lightsout.ui.screens.practice import board, lobby

            return {
                "practice": lobby.PracticeLobbyScreen,
                "practice-board": board.PracticeScreen,
                "practice-next": board.PracticeScreen.start,
                "practice-link": board.PracticeScreen.from_link,
            }
        case "make" | "shared" | "board":
            from lightsout.ui.screens.make import maker, shared

            return {
                "make": maker.MakeScreen,
                "shared": shared.SharedBoardScreen,
                "board-link": shared.SharedBoardScreen.from_link,
            }
        case "campaign":
            from lightsout.ui.screens.campaign import (
                city,
                collection,
                details,
                pack_map,
                play,
                shop,
            )

            return {
                "campaign": pack_map.MapScreen,
                "campaign-details": details.DetailsScreen,
                "campaign-play": play.RunScreen.start,
                "campaign-collection": collection.CollectionScreen,
                "campaign-ending": city.EndingScreen,
                "campaign-shop": shop.ShopScreen,
                "campaign-link": details.from_link,
            }
    return {
        "menu": MenuScreen,
        "levels": LevelSelectScreen,
        "level": LevelScreen,
        "level-link": LevelScreen.from_link,
        "review": ReviewScreen,
        "again": lambda _session, screen: screen,  # one that was left for a review
        "after-lesson": _back_from_lesson,
        "link": open_link,
        "screen-link": _named,
        "leaderboard": LeaderboardScreen,
        "saves": SavesScreen,
        "playtest": PlaytestScreen,
    }


def _back_from_lesson(session: Session, link: Link) -> Screen:
    """The screen that `link` names, or the list of lessons if it no longer opens."""
    try:
        return open_link(session, link)
    except InputError:
        return open_screen("learn", session)


def _named(session: Session, link: Link) -> Screen:
    if (name := link["screen"]) == "races":
        return open_screen("races-link", session, link)
    return open_screen(name if name in _PLAIN else "menu", session)


def open_link(session: Session, link: Link) -> Screen:
    """The screen, tab and dialog that `link` names; the menu if it names none."""
    named = next((name for name in _LINKED if name in link), None)
    if is_review := REVIEW_TAB.fullmatch(link.get("tab", "")):
        link = {**link, "tab": WON}
    screen = open_screen(f"{named}-link", session, link) if named else MenuScreen(session)
    if is_review and isinstance(screen, TableScreen) and screen.won_attempts():
        screen, link = ReviewScreen(session, screen), {"tab": is_review[0]}
    if tab := link.get("tab"):
        screen.show_tab(tab)
    if dialog := link.get("dialog"):
        screen.open(dialog)
    return screen
