"""Objectives, star requirements, refusals, locks and rewards in the player's language."""

from collections.abc import Sequence
from typing import assert_never

from lightsout.campaign.career import Career, Lock
from lightsout.campaign.economy import Campaign, Lesson, PowerUp, Reward, Theme
from lightsout.campaign.level import TINT_SYMBOLS, Objective, Requirement, Unlock
from lightsout.campaign.pieces import PLUS
from lightsout.campaign.run import Refusal, Run
from lightsout.i18n import _, ngettext


def translated(text: str) -> str:
    """For text from a design source. To gettext, the empty text means the catalogue's header."""
    return text and _(text)


def colour_name(colour: str) -> str:
    name = {"red": _("red"), "green": _("green"), "blue": _("blue")}[colour]
    return f"{name} {TINT_SYMBOLS[colour]}"


def piece_name(piece: str) -> str:
    return {
        PLUS: _("Plus"),
        "single": _("Dot"),
        "line2": _("Domino"),
        "line3": _("Post"),
        "line4": _("Beam"),
        "line5": _("Pillar"),
        "square2x2": _("Square"),
        "square3x3": _("Big square"),
        "lShape": _("L"),
        "reverseLShape": _("Reverse L"),
        "tShape": _("T"),
        "corner": _("Corner"),
    }[piece]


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
            return _("Put out the lights marked {colour}").format(
                colour=colour_name(objective.color)
            )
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
        case "noBombsUsed":
            return _("Use no bomb")
        case "perfectClears":
            return objective_text(Objective("perfectClear", n))
        case "comboAchieved":
            return objective_text(Objective("achieveCombo", n))
        case "specificObjective":
            bonus = requirement.objective
            return objective_text(bonus) if bonus else _("Complete the objective")
    assert_never(requirement.type)


def loss_text(run: Run) -> str:
    """Empty unless the run is lost."""
    return {
        None: "",
        "moves": _("Out of moves."),
        "time": _("Out of time."),
        "flooded": _("Too many lights came on."),
        "dark": _("The board went dark before the objective was met."),
        "jammed": _("No allowed piece is left within reach."),
    }[run.loss]


def refusal_text(refusal: Refusal) -> str:
    about = refusal.about
    match refusal.kind:
        case "barred piece":
            return _("The {piece} is not allowed here.").format(piece=piece_name(about))
        case "no power-up":
            return _("You have no {name} to use.").format(name=power_up_name(about))
        case "too few coins":
            text = ngettext("You need {n} more coin.", "You need {n:,} more coins.", about)
            return text.format(n=about)
        case "shut":
            return lock_text(about)
    return {
        "over": _("This attempt is over."),
        "no piece": _("There is no piece there."),
        "off the board": _("That cell is outside the board."),
        "no moves": _("No moves are left."),
        "locked cell": _("That cell is locked. Press next to it instead."),
        "no hold": _("This level has no hold slot."),
        "nothing to undo": _("There is nothing to undo."),
        "no clock": _("The clock is not running."),
        "no skip": _("This level cannot be skipped now."),
        "theme not earned": _("That theme has not been earned yet."),
        "open already": _("This is open already."),
        "no press helps": _("No press helps right now, so this hint is free."),
        "no win found": _(
            "No way to win was found from here, so this hint is free. Try starting again."
        ),
    }[refusal.kind]


def lock_text(lock: Lock) -> str:
    return _("To open this, {ways}.").format(ways=ways_text(lock))


def ways_text(lock: Lock) -> str:
    """Only a host can grant premium, so it is named only where there is no other way."""
    ways = [way for way in lock.ways if way.type != "premium"] or lock.ways
    return _either([_unlock_text(lock.campaign, way) for way in ways])


def _unlock_text(campaign: Campaign, unlock: Unlock) -> str:
    n = campaign.number_of[unlock.value] if unlock.type == "levelCompleted" else unlock.value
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


def reward_lines(reward: Reward, career: Career | None = None, after: int = 0) -> list[str]:
    """A line for each thing in a reward but its lessons, for which there is `lesson_text`.

    With a `career`, a power-up says so if it must wait for a level other than `after`.
    """
    lines = [_("+{n:,} XP").format(n=reward.xp)] if reward.xp else []
    if n := reward.coins:
        lines.append(ngettext("+{n} coin", "+{n:,} coins", n).format(n=n))
    lines += (_("{name} unlocked").format(name=power_up_name(kind)) for kind in reward.unlocks)
    for kind, count in reward.power_ups.items():
        level = career.unlocking_level(kind) if career and not career.has_unlocked(kind) else None
        waits = level not in (None, after)
        number = career.campaign.number_of[level] if career and level else None
        text = _("{name} ×{n} (usable after level {level})") if waits else _("{name} ×{n}")
        lines.append(text.format(name=power_up_name(kind), n=count, level=number))
    lines += (_("{name} theme").format(name=theme_name(theme)) for theme in reward.themes)
    lines += (_("{name} badge").format(name=translated(name)) for name in reward.badges)
    lines += (_("{name} title").format(name=translated(name)) for name in reward.titles)
    lines += (_("{name} avatar border").format(name=translated(name)) for name in reward.borders)
    return lines


def _either(options: Sequence[str]) -> str:
    if len(options) == 1:
        return options[0]
    return _("{some} or {last}").format(some=", ".join(options[:-1]), last=options[-1])
