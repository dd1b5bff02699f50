"""The card that follows a lost run."""

from functools import lru_cache

from lightsout.campaign import CampaignLevel, Career, Run, advise
from lightsout.i18n import _, number
from lightsout.ui.components.parts import dialog
from lightsout.ui.runtime.markup import Content, Html, tag
from lightsout.ui.screens.campaign.counters import goals
from lightsout.ui.screens.campaign.parts import coins
from lightsout.ui.screens.campaign.wording import loss_text


@lru_cache(maxsize=8)
def starts_with_hint(level: CampaignLevel) -> bool:
    return advise(Run.start(level)) is not None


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
