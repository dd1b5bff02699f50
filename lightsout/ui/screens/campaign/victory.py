"""The card that celebrates a won level."""

from collections.abc import Iterator

from lightsout.campaign import Career, Run
from lightsout.i18n import _, level_text, number
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import confetti, dialog, figures, star_row
from lightsout.ui.runtime.markup import Content, Html, tag
from lightsout.ui.screens.campaign.parts import chips, star_terms
from lightsout.ui.screens.campaign.runs import News
from lightsout.ui.screens.campaign.wording import lesson_text, reward_lines

_PARTICLES = 10


def victory_card(run: Run, par: int, news: News, career: Career, buttons: Content) -> Html:
    at, most, is_perfect = run.position, run.level.moves_allowed, run.stars == MAX_STARS
    result = {
        _("Score"): number(at.score),
        # Translators: The score to aim for: that of a three-star solution.
        _("Par Score"): number(par) if par else "–",
        _("Moves Used"): f"{at.moves_used}/{most}" if most else f"{at.moves_used}",
        # Translators: How many times every light was put out. Keep it short.
        _("Clears"): f"{at.clears}",
    }
    bursts = (
        tag(
            "span.burst",
            (tag("i", style=f"--turn:{n / _PARTICLES}turn") for n in range(_PARTICLES)),
        )
        for _star in range(run.stars)
    )
    prizes = [*reward_lines(news.earned, career), *_openings(news)]
    return dialog(
        ".victory.ending",
        _("Level Complete!"),
        tag(
            "div.ending-top",
            tag("div.podium", star_row(run.stars, ".reveal"), tag("span.bursts", bursts)),
            tag("p.perfect", _("Perfect!")) if is_perfect else None,
            figures(result),
            star_terms(run, judged=True),
        ),
        tag(
            "div.ending-news",
            chips(prizes, _("Rewards"), ".prizes")
            if prizes
            else tag("p.remark", _no_news(run, career)),
            (
                tag("p.level-tip", icon("help"), lesson_text(lesson))
                for lesson in news.earned.lessons
            ),
        ),
        tag("div.dialog-buttons", buttons),
        behind=confetti() if is_perfect else None,
    )


def _openings(news: News) -> Iterator[str]:
    if news.player_level:
        yield _("Player level {n}").format(n=news.player_level)
    for title in news.packs:
        # Translators: {pack} is the name of a pack of levels, such as Pattern.
        yield _("{pack} pack opened").format(pack=level_text(title))


def _no_news(run: Run, career: Career) -> str:
    if career.stars(run.level) == MAX_STARS:
        return _("You have won all that this level pays.")
    return _("Beat your best stars to earn more.")
