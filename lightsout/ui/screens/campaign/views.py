"""What the screens show, ready to print."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lightsout.campaign.career import Career
from lightsout.campaign.economy import THEMES, Reward
from lightsout.campaign.goals import measure_objective
from lightsout.campaign.hints import Advice
from lightsout.campaign.level import DARKENING, CampaignLevel, Objective, Requirement
from lightsout.campaign.plans import stored_run
from lightsout.campaign.run import Ghost, Run
from lightsout.i18n import _, level_text, ngettext, number
from lightsout.ui.components.parts import lights_text, tier_name
from lightsout.ui.screens.campaign.wording import (
    look_name,
    objective_text,
    piece_name,
    requirement_text,
)


@dataclass(frozen=True)
class Briefing:
    title: str
    description: str
    teach: str  # empty unless the level brings something new
    difficulty: str
    objectives: list[str]
    limits: list[str]
    stars: list[str]  # what the first, second and third star ask
    par_score: int  # of the stored three-star run; 0 if there is none


@dataclass(frozen=True)
class Hint(Advice):
    text: str  # what to do
    result: str  # what to expect


class ObjectiveLine(NamedTuple):
    text: str  # "Clear 8 lines"
    status: str  # "3 / 8"
    fraction: float
    met: bool


class StarLine(NamedTuple):
    text: str
    met: bool  # by itself; a star also needs those below it


class Collectible(NamedTuple):
    kind: Literal["theme", "badge", "title", "border"]
    key: str
    name: str
    how: str
    owned: bool


def briefing(level: CampaignLevel) -> Briefing:
    return Briefing(
        title=level_text(level.title),
        description=level_text(level.description),
        teach=level_text(level.teach),
        difficulty=tier_name(level.difficulty),
        objectives=list(map(objective_text, level.objectives)),
        limits=list(_limits(level)),
        stars=[line.text for line in star_lines(Run.start(level))],
        par_score=stored_run(level).position.score,
    )


def _limits(level: CampaignLevel) -> Iterator[str]:
    if n := level.moves_allowed:
        yield ngettext("{n} move", "{n} moves", n).format(n=n)
    if n := level.time_limit:
        yield ngettext("{n} second", "{n} seconds", n).format(n=n)
    if (n := len(level.waves) + 1) > 1:
        # Translators: A wave is one of several boards that follow each other in a level.
        yield ngettext("{n} wave", "{n} waves", n).format(n=n)
    if n := level.sparks.max_lit if level.sparks else 0:
        yield ngettext("At most {n} light on", "At most {n} lights on", n).format(n=n)
    if level.rules.wrap:
        # Translators: A press at one edge of the board also reaches the opposite edge.
        yield _("The edges join")


def objective_lines(run: Run) -> list[ObjectiveLine]:
    return [_objective_line(run, objective) for objective in run.level.objectives]


def _objective_line(run: Run, objective: Objective) -> ObjectiveLine:
    level, at = run.level, run.position
    have, need = measure = measure_objective(level, at, objective)
    if objective.type == "achieveCombo" and not measure.met:
        have = at.combo
    status = f"{number(have)} / {number(need)}"
    if objective.type in DARKENING:
        status = lights_text(at.lit)
        if level.waves and not level.target("perfectClear"):  # which counts them itself
            wave = _("wave {n} of {count}").format(n=at.wave + 1, count=len(level.waves) + 1)
            status = f"{status} · {wave}"
    return ObjectiveLine(objective_text(objective), status, min(1, have / need), measure.met)


def star_lines(run: Run) -> list[StarLine]:
    tiers = (Requirement("specificObjective"),), run.level.two_stars, run.level.three_stars
    return [
        StarLine(" · ".join(map(requirement_text, tier)), all(map(run.meets, tier)))
        for tier in tiers
    ]


def as_hint(run: Run, advice: Advice) -> Hint:
    press = advice.press
    if advice.hold:
        # Translators: To hold is to put a piece aside. {held} and {piece} are names such as Domino.
        text = _("Hold the {held}, then place the {piece} on row {row}, column {column}.")
    elif run.level.has_tray:
        # Translators: {piece} is a piece's name, such as Domino.
        text = _("Place the {piece} on row {row}, column {column}.")
    else:
        text = _("Press row {row}, column {column}.")
    text = text.format(
        held=piece_name(run.position.tray[press.slot]),
        piece=piece_name(advice.piece),
        row=press.cell[0] + 1,
        column=press.cell[1] + 1,
    )
    return Hint(advice.hold, press, advice.piece, advice.ghost, text, _expected(advice.ghost))


def _expected(ghost: Ghost) -> str:
    parts = []
    if ghost.lines:
        # Translators: How many rows and columns a move would put out.
        parts.append(ngettext("{n} line", "{n} lines", ghost.lines).format(n=ghost.lines))
    if ghost.points:
        text = ngettext("+{n} point", "+{n} points", ghost.points)
        parts.append(text.format(n=number(ghost.points)))
    if ghost.wins or ghost.perfect_clear:
        # Translators: What the hinted move would do. A perfect clear puts out every light.
        parts.append(_("wins the level") if ghost.wins else _("perfect clear"))
    # Translators: Said of a hinted move that gains nothing by itself.
    return " · ".join(parts) or _("Sets up the next move")


def collection(career: Career) -> list[Collectible]:
    """Every theme, badge, title and border, owned or not, with how to earn it."""
    economy = career.campaign.economy
    sources: list[tuple[str, Reward]] = [
        *(
            (_("Win level {n}").format(n=career.campaign.number_of[level_id]), prize)
            for level_id, prize in economy.level_rewards.items()
        ),
        *(
            (
                # Translators: {pack} is the name of a pack of levels, such as Tutorial.
                _("Win every {pack} level").format(pack=level_text(pack.title)),
                economy.packs[pack.number].reward,
            )
            for pack in career.campaign.packs
        ),
        *(
            (ngettext("Earn {n} star", "Earn {n} stars", n).format(n=n), prize)
            for n, prize in economy.milestones.items()
        ),
    ]

    def how(shelf: str, key: str) -> str:
        ways = (text for text, prize in sources if key in getattr(prize, shelf))
        otherwise = _("Yours from the start") if key == THEMES[0] else _("Bought in the shop")
        if key in getattr(career.earned, shelf):
            # Translators: Said of a prize that can no longer be won, but that the player keeps.
            otherwise = _("Won earlier")
        return " · ".join(ways) or otherwise

    items = [
        Collectible("theme", key, look_name(key), how("themes", key), key in career.themes)
        for key in THEMES
        if key in career.themes or any(key in prize.themes for _text, prize in sources)
    ]
    kinds: tuple[Literal["badge", "title", "border"], ...] = ("badge", "title", "border")
    for kind in kinds:
        shelf = f"{kind}s"
        prizes = (*(prize for _text, prize in sources), career.earned)
        for key in dict.fromkeys(key for prize in prizes for key in getattr(prize, shelf)):
            owned = key in getattr(career.earned, shelf)
            items.append(Collectible(kind, key, level_text(key), how(shelf, key), owned))
    return items
