"""Objectives, star requirements, locks and rewards in the player's language."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from lightsout.campaign.economy import Campaign, Lesson, PowerUp, Reward, Theme
from lightsout.campaign.level import TINT_SYMBOLS, Objective, Requirement, Unlock
from lightsout.campaign.pieces import piece_name
from lightsout.i18n import _, ngettext


def translated(text: str) -> str:
    """For text from a design source. To gettext, the empty text means the catalogue's header."""
    return text and _(text)


def colour_name(colour: str) -> str:
    name = {"red": _("red"), "green": _("green"), "blue": _("blue")}[colour]
    return f"{name} {TINT_SYMBOLS[colour]}"


def power_up_name(kind: PowerUp) -> str:
    return {"undo": _("Undo"), "rotation": _("Rotation"), "bomb": _("Bomb")}[kind]


def theme_name(theme: Theme) -> str:
    return {
        "classic": _("Classic"),
        "woodenClassic": _("Wooden Classic"),
        "crystalIce": _("Crystal Ice"),
        "levelMaster": _("Level Master"),
    }[theme]


def lesson_text(lesson: Lesson) -> str:
    return {
        "hold": _("Hold puts a piece aside for later. It never costs a move."),
        "undo": _("Power-ups are scarce. An Undo takes back your last move and refunds it."),
        "rotation": _("A Rotation turns the selected piece. It is spent when you place the piece."),
        "bomb": _(
            "A Bomb darkens a 3×3 area, locks and all. Save it for the last lights: "
            "what it leaves may have no solution."
        ),
    }[lesson]


def objective_text(objective: Objective) -> str:
    n = objective.target
    match objective.type:
        case "reachScore":
            return _("Score {n:,} points").format(n=n)
        case "clearLines":
            return ngettext("Clear {n} line", "Clear {n} lines", n).format(n=n)
        case "createPattern":
            return _("Match the picture")
        case "surviveTime":
            return ngettext("Survive {n} second", "Survive {n} seconds", n).format(n=n)
        case "clearAllBlocks":
            return _("Put out every light")
        case "clearSpecificColor":
            return _("Put out every {colour} light").format(colour=colour_name(objective.color))
        case "achieveCombo":
            return _("Reach a ×{n} combo").format(n=n)
        case "perfectClear":
            return ngettext("Make {n} perfect clear", "Make {n} perfect clears", n).format(n=n)
        case "useOnlyPieces":
            pieces = _either([piece_name(piece) for piece in objective.pieces])
            return _("Put out every light using only the {pieces}").format(pieces=pieces)
        case "clearWithMoves":
            text = ngettext(
                "Put out every light in {n} move", "Put out every light in {n} moves", n
            )
            return text.format(n=n)
    assert_never(objective.type)


def requirement_text(requirement: Requirement) -> str:
    n = requirement.value
    match requirement.type:
        case "score":
            return objective_text(Objective("reachScore", n))
        case "movesRemaining":
            return ngettext("{n} move to spare", "{n} moves to spare", n).format(n=n)
        case "timeRemaining":
            return ngettext("{n} second to spare", "{n} seconds to spare", n).format(n=n)
        case "noHoldsUsed":
            return _("Use no hold")
        case "noUndosUsed":
            return _("Use no undo")
        case "perfectClears":
            return objective_text(Objective("perfectClear", n))
        case "comboAchieved":
            return objective_text(Objective("achieveCombo", n))
        case "specificObjective":
            bonus = requirement.objective
            return objective_text(bonus) if bonus else _("Complete the objective")
    assert_never(requirement.type)


def ways_in(campaign: Campaign, unlocks: Iterable[Unlock]) -> str:
    ways = [_unlock_text(campaign, unlock) for unlock in unlocks]
    return _("To open this, {ways}.").format(ways=_either(ways))


def _unlock_text(campaign: Campaign, unlock: Unlock) -> str:
    n = unlock.value
    if unlock.type == "packCompleted":
        pack = campaign.packs[n - 1]
        count = unlock.levels or len(pack.levels)
        text = ngettext("complete {n} {pack} level", "complete {n} {pack} levels", count)
        return text.format(n=count, pack=translated(pack.title))
    return {
        "levelCompleted": _("complete level {n}"),
        "starsEarned": ngettext("earn {n} star", "earn {n} stars", n),
        "playerLevel": _("reach player level {n}"),
        "premium": _("have premium"),
        "coinPurchase": ngettext("pay {n} coin", "pay {n:,} coins", n),
    }[unlock.type].format(n=n)


def reward_lines(reward: Reward) -> list[str]:
    """A line for each thing in a reward but its lessons, for which there is `lesson_text`."""
    lines = [_("+{n:,} XP").format(n=reward.xp)] if reward.xp else []
    if n := reward.coins:
        lines.append(ngettext("+{n} coin", "+{n:,} coins", n).format(n=n))
    lines += (_("{name} unlocked").format(name=power_up_name(kind)) for kind in reward.unlocks)
    for kind, count in reward.power_ups.items():
        lines.append(_("{name} ×{n}").format(name=power_up_name(kind), n=count))
    lines += (_("{name} theme").format(name=theme_name(theme)) for theme in reward.themes)
    lines += (_("{name} badge").format(name=translated(name)) for name in reward.badges)
    lines += (_("{name} title").format(name=translated(name)) for name in reward.titles)
    lines += (_("{name} avatar border").format(name=translated(name)) for name in reward.borders)
    return lines


def _either(options: Sequence[str]) -> str:
    if len(options) == 1:
        return options[0]
    return _("{some} or {last}").format(some=", ".join(options[:-1]), last=options[-1])
