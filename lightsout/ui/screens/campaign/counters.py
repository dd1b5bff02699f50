"""A run in figures: its score, clock and moves, and how near it is to each objective."""

from lightsout.campaign import Run
from lightsout.i18n import _, number
from lightsout.picture import Picture
from lightsout.play.race import clock_text
from lightsout.ui.components.board import miniature
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Content, Html, tag
from lightsout.ui.screens.campaign.parts import star_terms
from lightsout.ui.screens.campaign.views import objective_lines

_WARNING_SECONDS, _CRITICAL_SECONDS = 10, 5


def counters(run: Run) -> Html:
    at = run.position
    gain = at.score - run.earlier[-1].score if run.earlier else 0
    return tag(
        "div.stats",
        tag(
            "span.stat.score",
            _("Score: {n}").format(n=number(at.score)),
            # Translators: A series of good moves.
            tag("span.combo", f"×{at.combo}", title=_("Combo")) if at.combo > 1 else None,
            tag("span.gain", f"+{number(gain)}", aria_hidden="true", data_key=at.moves_used)
            if gain
            else None,
        ),
        _clock(run),
        _moves(run),
    )


def _clock(run: Run) -> Html | None:
    if (left := run.seconds_left) is None:
        return None
    urgency = "warning" if left > _CRITICAL_SECONDS else "critical"
    if run.level.sparks or left > _WARNING_SECONDS:  # a survivor is glad to see it run out
        urgency = "normal"
    face = icon("clock"), clock_text(1000 * left, tenths=False)
    return tag("span.stat.counter", face, role="timer", data_urgency=urgency)


def _moves(run: Run) -> Html:
    if run.moves_left is None:
        return tag("span.stat", _("Moves: {count}").format(count=run.position.moves_used))
    sign = {"normal": None, "warning": icon("offline"), "critical": icon("alert")}[run.urgency]
    # Translators: {left} moves remain of the {most} allowed. Keep it short.
    text = _("Moves: {left} / {most} left").format(
        left=run.moves_left, most=run.level.moves_allowed
    )
    return tag(
        "span.stat",
        tag("span.counter", sign, text, data_urgency=run.urgency),
    )


def goals(run: Run, *, with_stars: bool = False) -> Html:
    level = run.level
    rows: list[Content] = [
        tag(
            "li",
            tag("span", icon("saved") if line.met else None, line.text),
            tag("b", line.status),
            tag("progress.meter", value=f"{line.fraction:.3f}", aria_label=line.text),
            data_met=line.met,
        )
        for line in objective_lines(run)
    ]
    if level.sparks:
        lit, most = run.position.lit, level.sparks.max_lit
        lights = run.board.rows
        coming = run.next_spark[1] if run.next_spark else ()
        at_risk = lit + sum(not lights[row][column] for row, column in coming) > most
        rows.append(
            tag(
                "li.crowding",
                tag(
                    "span",
                    (icon("alert"), _("The next lights are too many!"))
                    if at_risk and not run.is_over
                    else _("Lights on"),
                ),
                # Translators: {n} lights are on, and more than {most} would lose the level.
                tag("b", _("{n} of at most {most}").format(n=lit, most=most)),
                tag("progress.meter", value=lit, max=most, aria_label=_("Lights on")),
                data_at_risk=at_risk,
            )
        )
    # Translators: The pattern of lights that the player must make.
    picture = level.picture and miniature(Picture.of(level.rules, level.picture), _("Picture"))
    aims = tag("ul.aims", rows, aria_label=_("Objective"))
    stars = star_terms(run, first=2) if with_stars else None
    return tag("div.goals", tag("div", aims, stars), picture)
