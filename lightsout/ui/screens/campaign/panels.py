"""The parts of a run's screen: its goals and limits, its score and stars, its board and tray."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import starmap
from typing import NamedTuple

from lightsout.campaign import Advice, Bomb, CampaignLevel, Career, Press, Run, piece_shape
from lightsout.campaign.level import DARKENING, TINT_SYMBOLS, Objective, Requirement
from lightsout.campaign.position import Tally
from lightsout.i18n import _, level_text, ngettext, number, pgettext
from lightsout.layout import Place
from lightsout.picture import Picture
from lightsout.play.race import clock_text
from lightsout.ui.components.board import Trim, board_grid, light_name, miniature, state_name
from lightsout.ui.components.icons import icon, svg
from lightsout.ui.components.parts import lights_text, star_row
from lightsout.ui.modes.campaign import CRITICAL_MOVES
from lightsout.ui.runtime.markup import Action, Content, Html, action, button, flag, tag
from lightsout.ui.screens.campaign.base import prizes
from lightsout.ui.screens.campaign.wording import colour_name, goal_text, piece_name, reward_lines

_WARNING_MOVES, _WARNING_SECONDS, _CRITICAL_SECONDS = 5, 10, 5
# What nothing else on the screen shows, and so has a count. A star's is shown in this order.
_COUNTED_GOALS = ("reachScore", "clearLines", "achieveCombo", "perfectClear")
_COUNTED_STARS = ("perfectClears", "comboAchieved")


def objective_status(run: Run, objective: Objective) -> str:
    """Such as "3 / 8"."""
    at, tally = run.position, run.position.tally(objective)
    if objective.type == "achieveCombo" and not tally.met:
        tally = Tally(at.combo, tally.need)
    return lights_text(at.lit) if objective.type in DARKENING else _count(tally)


def _count(tally: Tally) -> str:
    return f"{number(min(tally))} / {number(tally.need)}"


def goal_list(run: Run, *, counts: bool = True) -> Html:
    """A run that is lost says how near it came to every goal."""
    level, at, rows = run.level, run.position, []
    for objective in level.objectives:
        text: Content = goal_text(objective)
        is_counted, met = objective.type in _COUNTED_GOALS, at.tally(objective).met
        count = objective_status(run, objective) if is_counted or run.loss else None
        if objective.type in DARKENING and level.waves and not level.target("perfectClear"):
            # Translators: A wave is one of several boards that follow each other in a level.
            count = _("wave {n} of {count}").format(n=at.wave + 1, count=len(level.waves) + 1)
        if objective.pieces:
            shapes = map(piece_picture, objective.pieces)
            allowed = tag("span.allowed", shapes, role="img", aria_label=text)
            text = goal_text(Objective("clearAllBlocks")), " ", allowed
        status = icon("saved") if met else count and tag("b", count)
        rows.append(tag("li", tag("span", text), status if counts else None, data_met=met))
    return tag("ul.aims", rows, aria_label=_("Objective"))


def goal_picture(level: CampaignLevel) -> Html | None:
    # Translators: The pattern of lights that the player must make.
    label = _("Picture")
    return miniature(Picture.of(level.rules, level.picture), label) if level.picture else None


def goal_panel(run: Run, *, in_play: bool = True) -> Html:
    picture = goal_picture(run.level) if in_play else None
    aims = tag("div", goal_list(run, counts=in_play), _crowding(run))
    return tag("div.goals", picture, aims, tag("div.limits", _limits(run)))


def _crowding(run: Run) -> Html | None:
    if not run.level.sparks:
        return None
    lit, most = run.position.lit, run.level.sparks.max_lit
    coming = spark[1] if (spark := run.position.next_spark) and not run.is_over else ()
    at_risk = lit + sum(not run.position.cells[cell] for cell in coming) > most
    limit = ngettext("At most {n} light on", "At most {n} lights on", most).format(n=most)
    return tag(
        "p.crowding",
        _("The next lights are too many!") if at_risk else limit,
        tag("progress.meter", value=lit, max=most, aria_label=lights_text(lit)),
        data_at_risk=at_risk,
    )


def _limits(run: Run) -> Iterator[Html]:
    def urgency(left: int, warning: int, critical: int) -> str:
        return "normal" if left > warning else "warning" if left > critical else "critical"

    if (left := run.seconds_left) is not None:
        face = tag("b", clock_text(1000 * left, tenths=False)), icon("clock")
        # A survivor is glad to see the time run out.
        state = "normal" if run.level.sparks else urgency(left, _WARNING_SECONDS, _CRITICAL_SECONDS)
        yield tag("p.limit", face, role="timer", data_urgency=state)
    if (left := run.moves_left) is not None:
        # Translators: Under a large number: how many moves remain. Keep it very short.
        count = tag("b", left), " ", ngettext("move left", "moves left", left)
        yield tag("p.limit", count, data_urgency=urgency(left, _WARNING_MOVES, CRITICAL_MOVES))


def score_line(run: Run, show_stars: Action) -> Html:
    """The score, and a button with the next thing to count for a star, if there is one."""
    at = run.position
    gain = at.score - run.standing[-1][0].score if run.standing else 0
    gained = tag("span.gain", f"+{number(gain)}", aria_hidden="true", data_key=at.moves_used)
    # Translators: A series of good moves.
    combo = tag("span.combo", f"×{at.combo}", title=_("Combo")) if at.combo > 1 else None
    points = _("Score: {n}").format(n=number(at.score))
    score = tag("span.score", points, combo, gained if gain else None)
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
        tag("li", star_row(stars), tag("div", (tag("div", _term(run, each)) for each in tier)))
        for stars, tier in _tiers(run).items()
        if only in (None, stars)
    )
    return tag("ul.terms", rows, aria_label=_("Stars"))


def _tiers(run: Run) -> dict[int, tuple[Requirement, ...]]:
    level = run.level
    return {1: (Requirement("specificObjective"),), 2: level.two_stars, 3: level.three_stars}


def _term(run: Run, wanted: Requirement) -> Html:
    tally = run.position.tally(wanted)
    status = tag("b", _count(tally)) if wanted.type in _COUNTED_STARS else None
    verdict = None
    if run.won:
        # Translators: Spoken after what a star asks for: whether the player achieved it.
        name, word = ("saved", _("met")) if tally.met else ("close", _("not met"))
        verdict = tag("span.met-mark", icon(name), role="img", aria_label=word, data_met=tally.met)
    return tag("span.term", goal_text(wanted), " ", status, verdict)


def about_level(run: Run, career: Career, level: CampaignLevel) -> Content:
    """All that a level's screens leave unsaid. `run` may be of the level as it once was."""
    offer, score = reward_lines(career.on_offer(level), career, level.id), career.best_score(level)
    best = ngettext("Best: {n} point", "Best: {n} points", score).format(n=number(score))
    return (
        tag("p", level_text(level.description), " ", level_text(level.teach)),
        star_terms(run),
        (tag("h3", _("Rewards at three stars")), prizes(offer)) if offer else None,
        tag("p", best) if score else None,
    )


class Hand(NamedTuple):
    """The chosen slot of the tray and the quarter turns of its piece, or else a bomb."""

    slot: int = 0
    turns: int = 0
    has_bomb: bool = False

    def move_at(self, cell: Place) -> Press | Bomb:
        return Bomb(cell) if self.has_bomb else Press(cell, self.slot, self.turns)


def risks_dark_loss(run: Run, hand: Hand) -> bool:
    """Whether some press with this hand would darken the board before the objective is met."""
    at, moves = run.position, map(hand.move_at, run.level.rules.layout.places)
    wide_enough = (move for move in moves if len(at.changes(move)) >= at.lit)
    return any(not run.obstacle(move) and run.play(move).loss == "dark" for move in wide_enough)


def run_board(
    run: Run, hand: Hand, hint: Advice | None, on_press: Callable[[Place], object]
) -> Html:
    """Each cell carries its ghost, so the page shows it with no round trip."""
    level, at, board, spark = run.level, run.position, run.board, run.position.next_spark
    states, places = level.rules.states, level.rules.layout.places
    trims = []
    can_place = hand.has_bomb or level.allows(at.tray[hand.slot])
    # While the win or a star waits for a dark board, dots toward the picture would mislead.
    stars = {star.type for star in (*level.two_stars, *level.three_stars)}
    wants_dark = level.target("perfectClear") or "perfectClears" in stars
    picture = None if wants_dark and at.clear_pays else level.picture
    for cell, (place, value) in enumerate(zip(places, at.cells, strict=True)):
        words, drawn = [], []
        if tint := level.tints and level.tints[cell]:
            words.append(colour_name(tint))
            drawn.append(tag("span.tint", tag("b", TINT_SYMBOLS[tint]), data_tint=tint))
        if picture and (wanted := picture[cell]) is not None and wanted != value:
            # Translators: Spoken after a light's name. {state} is on, off, dim or bright.
            words.append(_("should be {state}").format(state=state_name(wanted, states)))
            drawn.append(tag("i.wanted", data_lamp=light_name(wanted, states)))
        if spark and cell in spark[1] and not run.is_over:
            # Translators: Spoken after a light's name.
            words.append(_("about to come on"))
            drawn.append(tag("span.spark", tag("b", spark[0])))
        if hint and place in hint.ghost.cells:
            drawn.append(tag("span.advice", data_centre=place == hint.press.cell))
        move = hand.move_at(place)
        is_advised = bool(hint and hint.moves == (move,))
        attributes = {
            "data_reach": " ".join(map(str, at.changes(move))) if can_place else None,
            # A finger hides the ghost of an unfamiliar shape, so its first tap only aims.
            "data_aims": (level.has_tray or hand.has_bomb) and not is_advised,
        }
        trims.append(Trim(words, overlay=drawn, attributes=attributes))
    grid = board_grid(
        board,
        lambda cell: on_press(places[cell]),
        trims.__getitem__,
        live=not run.is_over,
        press_locked=hand.has_bomb,
        # With a tray, only Python knows which piece the click after this one will place.
        forecast=not (level.has_tray or hand.has_bomb or run.is_over),
    )
    return tag("div.arena", grid, data_bomb=hand.has_bomb)


def tray(
    run: Run, hand: Hand, hint: Advice | None, on_choose: Callable[[int], object], hold: Action
) -> Html:
    level, at = run.level, run.position

    def face(piece: str, turns: int = 0) -> Content:
        barred = None if level.allows(piece) else tag("span.barred", icon("barred"))
        return piece_picture(piece, turns), barred

    def slot_button(slot: int, piece: str) -> Html:
        is_chosen = slot == hand.slot and not hand.has_bomb
        # Translators: Spoken. {piece} is a name, such as Domino.
        name = _("Piece {n}, {piece}").format(n=slot + 1, piece=piece_name(piece))
        return button(
            ".slot",
            action(on_choose, slot),
            face(piece, hand.turns if is_chosen else 0),
            tag("small", piece_name(piece)) if is_chosen else None,
            aria_label=name if level.allows(piece) else _("{name}, not allowed").format(name=name),
            aria_pressed=flag(is_chosen),
            aria_keyshortcuts=slot + 1,
            title=f"{piece_name(piece)} ({slot + 1})",
            data_piece=True,
            data_advised=bool(hint and hint.press.slot == slot),
        )

    # Translators: Under the piece that comes next. Keep it very short.
    coming = face(at.next_piece), tag("small", pgettext("piece", "Next"))
    name = _("Next piece: {piece}").format(piece=piece_name(at.next_piece))
    upcoming = tag("span.slot.upcoming", coming, role="img", aria_label=name)
    name = _("Hold, {piece}").format(piece=piece_name(at.held)) if at.held else _("Hold, empty")
    held = button(
        ".slot.held",
        hold,
        face(at.held) if at.held else icon("swap"),
        # Translators: A button that puts a piece aside for later. Keep it very short.
        tag("small", _("Hold")),
        aria_label=name,
        aria_keyshortcuts="C",
        title=_("Hold") + " (C)",
        data_advised=bool(hint and hint.hold),
    )
    parts = held if level.has_hold else None, starmap(slot_button, enumerate(at.tray)), upcoming
    return tag("div.tray", parts, role="group", aria_label=_("Pieces"))


@cache
def piece_picture(piece: str, turns: int = 0) -> Html:
    """A dot marks the cell that lands where the player presses."""
    offsets = piece_shape(piece, turns)
    rows, columns = zip(*offsets, strict=True)
    side = max(3, max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)
    left, top = ((min(axis) + max(axis) - side) / 2 for axis in (columns, rows))
    squares = "".join(f"M{column - 0.36:g} {row - 0.36:g}h.72v.72h-.72z" for row, column in offsets)
    shapes = tag("path", d=squares), tag("circle", r=0.2)
    return svg(".shape", f"{left:g} {top:g} {side} {side}", shapes)
