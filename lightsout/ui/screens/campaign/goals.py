"""What a run is after: its goals and limits, which are loud, and its score and stars."""

from typing import NamedTuple

from lightsout.campaign import CampaignLevel, Run
from lightsout.campaign.level import DARKENING, Objective, Requirement
from lightsout.campaign.position import Tally
from lightsout.i18n import _, ngettext, number
from lightsout.picture import Picture
from lightsout.play.race import clock_text
from lightsout.ui.components.board import miniature
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import lights_text, star_row
from lightsout.ui.runtime.markup import Action, Content, Html, button, tag
from lightsout.ui.screens.campaign.hand import piece_picture
from lightsout.ui.screens.campaign.wording import goal_text

_WARNING_SECONDS, _CRITICAL_SECONDS = 10, 5
# What nothing else on the screen shows, and so has a count. A star's is shown in this order.
_COUNTED_GOALS = ("reachScore", "clearLines", "achieveCombo", "perfectClear")
_COUNTED_STARS = ("perfectClears", "comboAchieved")


class ObjectiveLine(NamedTuple):
    text: str  # "Clear 8 lines"
    status: str  # "3 / 8"
    met: bool


def objective_lines(run: Run) -> list[ObjectiveLine]:
    return [_objective_line(run, objective) for objective in run.level.objectives]


def _objective_line(run: Run, objective: Objective) -> ObjectiveLine:
    at, tally = run.position, run.position.tally(objective)
    if objective.type == "achieveCombo" and not tally.met:
        tally = Tally(at.combo, tally.need)
    status = lights_text(at.lit) if objective.type in DARKENING else _count(tally)
    return ObjectiveLine(goal_text(objective), status, tally.met)


def _count(tally: Tally) -> str:
    return f"{number(min(tally))} / {number(tally.need)}"


def goal_list(run: Run, *, counts: bool = True) -> Html:
    """A run that is lost says how near it came to every goal."""
    level, rows = run.level, []
    for objective, line in zip(level.objectives, objective_lines(run), strict=True):
        text: Content = line.text
        count = line.status if objective.type in _COUNTED_GOALS or run.loss else None
        if objective.type in DARKENING and level.waves and not level.target("perfectClear"):
            # Translators: A wave is one of several boards that follow each other in a level.
            count = _("wave {n} of {count}").format(
                n=run.position.wave + 1, count=len(level.waves) + 1
            )
        if objective.pieces:
            shapes = map(piece_picture, objective.pieces)
            allowed = tag("span.allowed", shapes, role="img", aria_label=line.text)
            text = goal_text(Objective("clearAllBlocks")), " ", allowed
        status = icon("saved") if line.met else count and tag("b", count)
        rows.append(tag("li", tag("span", text), status if counts else None, data_met=line.met))
    return tag("ul.aims", rows, aria_label=_("Objective"))


def goal_picture(level: CampaignLevel) -> Html | None:
    # Translators: The pattern of lights that the player must make.
    label = _("Picture")
    return miniature(Picture.of(level.rules, level.picture), label) if level.picture else None


def goal_panel(run: Run, *, in_play: bool = True) -> Html:
    picture = goal_picture(run.level) if in_play else None
    aims = tag("div", goal_list(run, counts=in_play), _crowding(run))
    return tag("div.goals", picture, aims, tag("div.limits", _clock(run), _moves(run)))


def _crowding(run: Run) -> Html | None:
    if not run.level.sparks:
        return None
    lit, most, lights = run.position.lit, run.level.sparks.max_lit, run.board.rows
    coming = spark[1] if (spark := run.position.next_spark) and not run.is_over else ()
    at_risk = lit + sum(not lights[row][column] for row, column in coming) > most
    limit = ngettext("At most {n} light on", "At most {n} lights on", most).format(n=most)
    return tag(
        "p.crowding",
        _("The next lights are too many!") if at_risk else limit,
        tag("progress.meter", value=lit, max=most, aria_label=lights_text(lit)),
        data_at_risk=at_risk,
    )


def _clock(run: Run) -> Html | None:
    if (left := run.seconds_left) is None:
        return None
    urgency = "warning" if left > _CRITICAL_SECONDS else "critical"
    if run.level.sparks or left > _WARNING_SECONDS:  # a survivor is glad to see it run out
        urgency = "normal"
    face = tag("b", clock_text(1000 * left, tenths=False)), icon("clock")
    return tag("p.limit", face, role="timer", data_urgency=urgency)


def _moves(run: Run) -> Html | None:
    if (left := run.moves_left) is None:
        return None
    # Translators: Under a large number: how many moves remain. Keep it very short.
    words = ngettext("move left", "moves left", left)
    return tag("p.limit", tag("b", left), " ", words, data_urgency=run.urgency)


def score_line(run: Run, show_stars: Action) -> Html:
    """The score, and a button with the next thing to count for a star, if there is one."""
    at = run.position
    gain = at.score - run.standing[-1][0].score if run.standing else 0
    score = tag(
        "span.score",
        _("Score: {n}").format(n=number(at.score)),
        # Translators: A series of good moves.
        tag("span.combo", f"×{at.combo}", title=_("Combo")) if at.combo > 1 else None,
        tag("span.gain", f"+{number(gain)}", aria_hidden="true", data_key=at.moves_used)
        if gain
        else None,
    )
    to_count = (
        (star_row(stars), _term(run, wanted))
        for kind in _COUNTED_STARS
        for stars, tier in _tiers(run).items()
        for wanted in tier
        if wanted.type == kind and not run.meets(wanted)
    )
    face = next(to_count, (icon("star"), _("Stars")))
    return tag("div.score-line", score, button(".quiet", show_stars, face))


def star_terms(run: Run, only: int | None = None) -> Html:
    """What each star asks for."""
    rows = (
        tag("li", star_row(stars), tag("div", (_term(run, wanted) for wanted in tier)))
        for stars, tier in _tiers(run).items()
        if only in (None, stars)
    )
    return tag("ul.terms", rows, aria_label=_("Stars"))


def _tiers(run: Run) -> dict[int, tuple[Requirement, ...]]:
    return {
        1: (Requirement("specificObjective"),),
        2: run.level.two_stars,
        3: run.level.three_stars,
    }


def _term(run: Run, wanted: Requirement) -> Html:
    tally = run.position.tally(wanted)
    status = tag("b", _count(tally)) if wanted.type in _COUNTED_STARS else None
    verdict = None
    if run.won:
        # Translators: Spoken after what a star asks for: whether the player achieved it.
        name, word = ("saved", _("met")) if tally.met else ("close", _("not met"))
        verdict = tag("span.met-mark", icon(name), role="img", aria_label=word, data_met=tally.met)
    return tag("span.term", goal_text(wanted), " ", status, verdict)
