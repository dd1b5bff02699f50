"""The cards over a run: its stars and rewards, the pause, a restart, victory and failure."""

from collections.abc import Iterator

from lightsout.campaign import CampaignLevel, Career, Run
from lightsout.campaign.hints import stored_run
from lightsout.i18n import _, level_text, ngettext, number
from lightsout.scoring import MAX_STARS
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import confetti, dialog, figures, question, star_row
from lightsout.ui.modes.campaign import News
from lightsout.ui.runtime.markup import Action, Content, Html, button, tag
from lightsout.ui.screens.campaign.goals import goal_list, star_terms
from lightsout.ui.screens.campaign.parts import note, prizes
from lightsout.ui.screens.campaign.wording import lesson_text, loss_text, reward_lines

_PARTICLES = 10


def pause_card(resume: Action, leave: Html) -> Html:
    go_on = button(
        ".button.primary", resume, icon("play"), _("Resume"), data_focus=True, aria_keyshortcuts="P"
    )
    return dialog(".question", _("Paused"), tag("div.dialog-buttons", go_on, leave))


def restart_question(restart: Action, cancel: Action) -> Html:
    said = _("Coins and power-ups that you spent do not come back.")
    title = _("Restart this level?")
    return question(title, tag("p", said), answer=_("Restart"), does=restart, cancel=cancel)


def victory_card(run: Run, news: News, career: Career, buttons: Content) -> Html:
    at, is_perfect = run.position, run.stars == MAX_STARS
    result = {_("Score"): number(at.score)}
    if at.score < (par := stored_run(run.level).position.score):
        # Translators: The score of a three-star solution.
        result[_("Score to match")] = number(par)
    result[_("Moves Used")] = str(at.moves_used)
    bursts = (
        tag(
            "span.burst",
            (tag("i", style=f"--turn:{n / _PARTICLES}turn") for n in range(_PARTICLES)),
        )
        for _star in range(run.stars)
    )
    won = [*reward_lines(news.earned, career), *_openings(news)]
    return dialog(
        ".victory.ending",
        _("Level Complete!"),
        tag(
            "div.ending-top",
            tag("div.podium", star_row(run.stars, ".reveal"), tag("span.bursts", bursts)),
            tag("p.perfect", _("Perfect!")) if is_perfect else None,
            figures(result),
            None if is_perfect else star_terms(run, only=run.stars + 1),
        ),
        tag(
            "div.ending-news",
            prizes(won) if won else tag("p.remark", _no_news(run, career)),
            (
                tag("p.level-tip", icon("swap" if name == "hold" else name), lesson_text(name))
                for name in news.earned.lessons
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
        goal_list(run),
        tries(career, run.level),
        tag("div.dialog-buttons", buttons),
    )


def tries(career: Career, level: CampaignLevel) -> Html | None:
    """A cross for each failure, in a row that leads to the free hint."""
    count, most = career.failures(level), career.campaign.economy.failures_to_skip
    if count >= most or career.is_passed(level):
        return None
    marks = (tag("i", icon("close") if n < count else None) for n in range(most))
    # Translators: Spoken. After {most} failed attempts the player gets a free hint.
    spoken = _("Failed attempts: {count} of {most}.").format(count=count, most=most)
    row = tag("span", marks, role="img", aria_label=spoken)
    return tag("p.tries", row, icon("next"), icon("hint"), _("Free hint"))


def about_card(run: Run, career: Career, level: CampaignLevel, close: Action) -> Html:
    """All that a level's screens leave unsaid. `run` may be of the level as it once was."""
    on_offer, score = (
        reward_lines(career.on_offer(level), career, level.id),
        career.best_score(level),
    )
    best = ngettext("Best: {n} point", "Best: {n} points", score).format(n=number(score))
    body = (
        tag("p", level_text(level.description), " ", level_text(level.teach)),
        star_terms(run),
        (tag("h3", _("Rewards at three stars")), prizes(on_offer)) if on_offer else None,
        tag("p", best) if score else None,
    )
    return note(level_text(level.title), body, close)
