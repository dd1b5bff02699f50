"""Objectives, stars, hints, refusals, locks and rewards in the player's language."""

from typing import assert_never

from lightsout.campaign.career import Career, Lock
from lightsout.campaign.economy import Campaign, Reward, Tip, Ware
from lightsout.campaign.hints import Advice
from lightsout.campaign.level import TINT_SYMBOLS, CampaignPack, Objective, Requirement, Unlock
from lightsout.campaign.moves import PLUS
from lightsout.campaign.run import Ghost, Refused, Run
from lightsout.i18n import _, level_text, listed, ngettext, number, pgettext


def coins_text(count: int) -> str:
    return ngettext("{n} coin", "{n} coins", count).format(n=number(count))


def colour_name(colour: str) -> str:
    # Translators: The colour of a mark on a light. Its symbol follows it, as in "red ▲".
    name = {"red": _("red"), "green": _("green"), "blue": _("blue")}[colour]
    return f"{name} {TINT_SYMBOLS[colour]}"


def piece_name(piece: str) -> str:
    return {
        # Translators: A piece of five cells in the shape of +. Pieces' names must be very short.
        PLUS: pgettext("piece", "Plus"),
        # Translators: One cell.
        "single": pgettext("piece", "Dot"),
        # Translators: Two cells side by side.
        "line2": pgettext("piece", "Domino"),
        # Translators: An upright line of three cells, like a fence post.
        "line3": pgettext("piece", "Post"),
        # Translators: A level line of four cells, like a roof beam.
        "line4": pgettext("piece", "Beam"),
        # Translators: An upright line of five cells.
        "line5": pgettext("piece", "Pillar"),
        "square2x2": pgettext("piece", "Square"),
        "square3x3": pgettext("piece", "Big square"),
        # Translators: Shaped like the Latin letter.
        "lShape": pgettext("piece", "L"),
        # Translators: Shaped like the Latin letter in a mirror.
        "reverseLShape": pgettext("piece", "Reverse L"),
        # Translators: Shaped like the Latin letter.
        "tShape": pgettext("piece", "T"),
        "corner": pgettext("piece", "Corner"),
    }[piece]


def ware_name(ware: Ware) -> str:
    return {
        "undo": _("Undo"),
        # Translators: A power-up that turns a piece.
        "rotation": _("Rotation"),
        # Translators: A power-up that puts out nine lights.
        "bomb": _("Bomb"),
        "classic": pgettext("theme", "Classic"),
        "woodenClassic": pgettext("theme", "Wooden Classic"),
        "crystalIce": pgettext("theme", "Crystal Ice"),
        "levelMaster": pgettext("theme", "Level Master"),
        "fireflies": pgettext("theme", "Fireflies"),
        "sunset": pgettext("theme", "Sunset"),
        "neon": pgettext("theme", "Neon"),
        "tiles": pgettext("shape of lights", "Tiles"),
        "pearls": pgettext("shape of lights", "Pearls"),
        "gems": pgettext("shape of lights", "Gems"),
        "flowers": pgettext("shape of lights", "Flowers"),
        "hearts": pgettext("shape of lights", "Hearts"),
        "stars": pgettext("shape of lights", "Stars"),
    }[ware]


def lesson_text(lesson: Tip) -> str:
    return {
        "hold": _("Hold puts a piece aside for later. It never costs a move."),
        "undo": _("An Undo takes back your last move."),
        "rotation": _("A Rotation turns your piece."),
        "bomb": _("A Bomb puts out a 3×3 square. Save it for the last lights!"),
    }[lesson]


def goal_text(goal: Objective | Requirement) -> str:
    n = goal.target if isinstance(goal, Objective) else goal.value
    match goal.type:
        case "reachScore" | "score":
            return ngettext("Score {n} point", "Score {n} points", n).format(n=number(n))
        case "clearLines":
            # Translators: To clear a line is to put out every light in a row or a column.
            return ngettext("Clear {n} line", "Clear {n} lines", n).format(n=n)
        case "createPattern":
            return _("Match the picture")
        case "surviveTime":
            return ngettext("Survive {n} second", "Survive {n} seconds", n).format(n=n)
        case "clearAllBlocks" | "clearWithMoves":  # its moves are shown as the limit
            return _("Put out every light")
        case "clearSpecificColor":
            # Translators: {colour} is a colour and its symbol, such as "red ▲".
            return _("Put out the lights marked {colour}").format(colour=colour_name(goal.color))
        case "achieveCombo" | "comboAchieved":
            # Translators: A combo is a series of good moves, and {n} is its length.
            return _("Reach a ×{n} combo").format(n=n)
        case "perfectClear" | "perfectClears":
            # Translators: A perfect clear is putting out every light on the board.
            return ngettext("Make {n} perfect clear", "Make {n} perfect clears", n).format(n=n)
        case "useOnlyPieces":
            pieces = listed(map(piece_name, goal.pieces))
            # Translators: {pieces} is a list of one or more names, such as "Dot, Domino".
            return _("Put out every light using only: {pieces}").format(pieces=pieces)
        case "movesRemaining":
            return ngettext("{n} move to spare", "{n} moves to spare", n).format(n=n)
        case "timeRemaining":
            return ngettext("{n} second to spare", "{n} seconds to spare", n).format(n=n)
        case "noHoldsUsed":
            # Translators: Do not use the Hold button, which puts a piece aside.
            return _("Use no hold")
        case "noUndosUsed":
            return _("Use no undo")
        case "noBombsUsed":
            return _("Use no bomb")
        case "specificObjective":
            return goal_text(goal.objective) if goal.objective else _("Win the level")
    assert_never(goal)


def advice_text(run: Run, advice: Advice) -> str:
    press = advice.press
    if advice.hold:
        # Translators: To hold is to put a piece aside. {held} and {piece} are names such as Domino.
        text = _("Hold the {held}, then place the {piece} on row {row}, column {column}.")
    elif run.level.has_tray:
        # Translators: {piece} is a piece's name, such as Domino.
        text = _("Place the {piece} on row {row}, column {column}.")
    else:
        text = _("Press row {row}, column {column}.")
    return text.format(
        held=piece_name(run.position.tray[press.slot]),
        piece=piece_name(advice.piece),
        row=press.cell[0] + 1,
        column=press.cell[1] + 1,
    )


def gain_text(ghost: Ghost) -> str:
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


def loss_text(run: Run) -> str:
    """Empty unless the run is lost."""
    return {
        None: "",
        "moves": _("Out of moves."),
        "time": _("Out of time."),
        "flooded": _("Too many lights came on."),
        "dark": _("All the lights went out too soon."),
        "jammed": _("None of these pieces is allowed."),
    }[run.loss]


def refusal_text(refusal: Refused) -> str:
    about = refusal.about
    match refusal.kind:
        case "barred piece":
            # Translators: {piece} is a piece's name, such as Domino.
            return _("This piece is not allowed here: {piece}.").format(piece=piece_name(about))
        case "no power-up":
            return {
                "undo": _("You have no Undo to use."),
                "rotation": _("You have no Rotation to use."),
                "bomb": _("You have no Bomb to use."),
            }[about]
        case "too few coins":
            text = ngettext("You need {n} more coin.", "You need {n} more coins.", about)
            return text.format(n=number(about))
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
        "not for sale": _("This is not for sale now."),
        "played elsewhere": _(
            "This level was played elsewhere meanwhile. Here is where it stands."
        ),
        "open already": _("This is open already."),
        "no press helps": _("No press helps right now, so this hint is free."),
        "no win found": _(
            "No way to win was found from here, so this hint is free. Try starting again."
        ),
    }[refusal.kind]


def lock_text(lock: Lock) -> str:
    return " ".join(lock_lines(lock))


def lock_lines(lock: Lock) -> list[str]:
    """A heading, and each way in. Only a host grants premium, so that is named only if alone."""
    ways = [way for way in lock.ways if way.type != "premium"] or lock.ways
    if isinstance(lock.place, CampaignPack):
        one, several = _("To open this pack:"), _("To open this pack, do one of these:")
    else:
        one, several = _("To open this level:"), _("To open this level, do one of these:")
    return [one if len(ways) == 1 else several, *(_unlock_text(lock.campaign, way) for way in ways)]


def _unlock_text(campaign: Campaign, unlock: Unlock) -> str:
    n = campaign.number_of[unlock.value] if unlock.type == "levelCompleted" else unlock.value
    if unlock.type == "packCompleted":
        pack = campaign.packs[n - 1]
        count = unlock.levels or len(pack.levels)
        # Translators: {pack} is the name of a pack of levels, such as Tutorial.
        text = ngettext("Complete {n} {pack} level.", "Complete {n} {pack} levels.", count)
        return text.format(n=count, pack=level_text(pack.title))
    return {
        "levelCompleted": _("Complete level {n}."),
        "starsEarned": ngettext("Earn {n} star.", "Earn {n} stars.", n),
        # Translators: The player level is the player's rank, which rises with experience.
        "playerLevel": _("Reach player level {n}."),
        # Translators: Premium is a paid membership.
        "premium": _("Get premium."),
        "coinPurchase": ngettext("Pay {n} coin.", "Pay {n} coins.", n),
    }[unlock.type].format(n=number(n))


def reward_lines(reward: Reward, career: Career, after: int = 0) -> list[str]:
    """A line for each thing in a reward but its lessons, for which there is `lesson_text`.

    A power-up says so if it must wait for a level other than `after`.
    """
    # Translators: XP is experience points.
    lines = [_("+{n} XP").format(n=number(reward.xp))] if reward.xp else []
    if n := reward.coins:
        lines.append(ngettext("+{n} coin", "+{n} coins", n).format(n=number(n)))
    # Translators: {name} is a power-up: Undo, Rotation or Bomb.
    lines += (_("{name} unlocked").format(name=ware_name(kind)) for kind in reward.unlocks)
    for kind, count in reward.power_ups.items():
        level = career.campaign.unlocking_level(kind)
        waits = level not in (None, after) and not career.has_unlocked(kind)
        place = career.campaign.number_of.get(level or 0)
        # Translators: {name} is a power-up, and {n} is how many are given.
        text = _("{name} ×{n} (usable after level {level})") if waits else _("{name} ×{n}")
        lines.append(text.format(name=ware_name(kind), n=count, level=place))
    # Translators: {name} is the name of a set of colours, such as Crystal Ice.
    lines += (_("{name} theme").format(name=ware_name(theme)) for theme in reward.themes)
    lines += (_("{name} badge").format(name=level_text(name)) for name in reward.badges)
    # Translators: A title of honour that the player earns, such as Master.
    lines += (_("{name} title").format(name=level_text(name)) for name in reward.titles)
    lines += (_("{name} avatar border").format(name=level_text(name)) for name in reward.borders)
    return lines
