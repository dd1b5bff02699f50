"""The cards over a run: the pause, the question before a restart, victory and failure."""

from collections.abc import Iterator

from lightsout.campaign import Career, Run
from lightsout.i18n import _, level_text, number
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import confetti, dialog, figures, question, star_row
from lightsout.ui.modes.campaign import News
from lightsout.ui.runtime.markup import Action, Content, Html, button, tag
from lightsout.ui.screens.campaign.counters import goals
from lightsout.ui.screens.campaign.parts import chips, coins, star_terms
from lightsout.ui.screens.campaign.wording import lesson_text, loss_text, reward_lines

_PARTICLES = 10


def pause_card(resume: Action, leave: Html) -> Html:
    go_on = button(
        ".button.primary", resume, icon("play"), _("Resume"), data_focus=True, aria_keyshortcuts="P"
    )
    said = tag("p", _("The clock has stopped, and the board is hidden until you go on."))
    return dialog(".question", _("Paused"), said, tag("div.dialog-buttons", go_on, leave))


def restart_question(restart: Action, cancel: Action) -> Html:
    said = _(
        "The coins and power-ups spent on this attempt do not come back. "
        "A hint stays paid for whenever you reach the same board."
    )
    title = _("Restart this level?")
    return question(title, tag("p", said), answer=_("Restart"), does=restart, cancel=cancel)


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


def failure_card(run: Run, career: Career, buttons: Content) -> Html:
    return dialog(
        ".failure",
        _("Level Failed"),
        tag("p", tag("strong", loss_text(run)), " ", _("Try again?")),
        goals(run),
        tag(
            "p.remark",
            _attempts(run, career),
            coins(career.coins),
        ),
        tag("div.dialog-buttons", buttons),
    )


def _attempts(run: Run, career: Career) -> str:
    if career.is_passed(run.level):
        return _("Score: {n}").format(n=number(run.position.score))
    count, most = career.failures(run.level), career.campaign.economy.failures_to_skip
    text = (
        _("Failed attempts: {count} / {most}. You may skip this level.")
        if count == most
        # Translators: After {most} failed attempts the player may skip the level.
        else _("Failed attempts: {count} / {most}. At {most} you may skip.")
    )
    return text.format(count=count, most=most)
