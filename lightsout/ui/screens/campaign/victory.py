"""The card that celebrates a won level."""

from collections.abc import Iterator

from lightsout.campaign import Career, Run
from lightsout.i18n import _
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import confetti, dialog, figures, star_row
from lightsout.ui.runtime.markup import Content, Html, tag
from lightsout.ui.screens.campaign.parts import chips, star_terms
from lightsout.ui.screens.campaign.wording import lesson_text, reward_lines, translated

_PARTICLES = 10


def victory_card(run: Run, par: int, before: Career, after: Career, buttons: Content) -> Html:
    at, most, is_perfect = run.position, run.level.moves_allowed, run.stars == MAX_STARS
    earned = after.earned.without(before.earned)
    result = {
        _("Score"): f"{at.score:,}",
        _("Par"): f"{par:,}" if par else "–",
        _("Moves"): f"{at.moves_used}/{most}" if most else f"{at.moves_used}",
        _("Clears"): f"{at.clears}",
    }
    bursts = (
        tag(
            "span.burst",
            (tag("i", style=f"--turn:{n / _PARTICLES}turn") for n in range(_PARTICLES)),
        )
        for _star in range(run.stars)
    )
    news = [*reward_lines(earned), *_openings(before, after)]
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
            chips(news, _("Rewards"), ".prizes") if news else tag("p.remark", _no_news(run, after)),
            (tag("p.teaching", icon("help"), lesson_text(lesson)) for lesson in earned.lessons),
        ),
        tag("div.dialog-buttons", buttons),
        behind=confetti() if is_perfect else None,
    )


def _openings(before: Career, after: Career) -> Iterator[str]:
    if after.player_level > before.player_level:
        yield _("Player level {n}").format(n=after.player_level)
    for pack in after.campaign.packs:
        if after.is_open(pack) and not before.is_open(pack):
            yield _("{pack} pack opened").format(pack=translated(pack.title))


def _no_news(run: Run, career: Career) -> str:
    if career.stars(run.level) == MAX_STARS:
        return _("You have won all that this level pays.")
    return _("Beat your best stars to earn more.")
