"""The screen that a link opens."""

from lightsout.formats.links import LINK_RULES
from lightsout.ui.screens.leaderboard import LeaderboardScreen
from lightsout.ui.screens.level import LevelScreen
from lightsout.ui.screens.level_select import LevelSelectScreen
from lightsout.ui.screens.menu import MenuScreen
from lightsout.ui.screens.review import REVIEW_TAB, ReviewScreen
from lightsout.ui.screens.saves import PlaytestScreen, SavesScreen
from lightsout.ui.screens.screen import WON, Link, Screen, TableScreen
from lightsout.ui.state.session import Session

# What a link may name. A lesson is first, since its link also holds that of the board before it.
_LINKED = ("lesson", "level", "pack", "race", "campaign", "practice", "board", "screen")
LINK_NAMES = (*_LINKED, *LINK_RULES, "tab", "dialog")  # the rest of a page's query is not ours

_PLAIN = (LevelSelectScreen, LeaderboardScreen, SavesScreen, PlaytestScreen)


def open_link(session: Session, link: Link) -> Screen:
    """The screen, tab and dialog that `link` names. Raises InputError, with a sentence to show."""
    if is_review := REVIEW_TAB.fullmatch(link.get("tab", "")):
        link = {**link, "tab": WON}
    screen = _screen_at(session, link)
    if is_review and isinstance(screen, TableScreen) and screen.won_attempts():
        screen, link = ReviewScreen(screen), {"tab": is_review[0]}
    if tab := link.get("tab"):
        screen.show_tab(tab)
    if dialog := link.get("dialog"):
        screen.open(dialog)
    return screen


def _screen_at(session: Session, link: Link) -> Screen:
    """A mode is imported when it is opened, and only then does the exported game download it."""
    match next(((name, link[name]) for name in _LINKED if name in link), None):
        case ("level", _):
            return LevelScreen.from_link(session, link)
        case ("lesson", _) | ("screen", "learn"):
            from lightsout.ui.screens.learn import study

            return study.from_link(session, link)
        case ("pack", _) | ("screen", "packs"):
            from lightsout.ui.screens import packs

            return packs.from_link(session, link)
        case ("race", _) | ("screen", "races"):
            from lightsout.ui.screens import race

            return race.from_link(session, link)
        case ("campaign", _):
            from lightsout.ui.screens.campaign import details

            return details.from_link(session, link)
        case ("practice", _) | ("screen", "practice"):
            from lightsout.ui.screens import practice

            return practice.from_link(session, link)
        case ("board", _) | ("screen", "make"):
            from lightsout.ui.screens import make

            return make.from_link(session, link)
    return next((kind for kind in _PLAIN if kind.name == link.get("screen")), MenuScreen)(session)
