"""How far a position has come toward an objective or a star requirement."""

from typing import NamedTuple, assert_never

from lightsout.campaign.level import CampaignLevel, Objective, Requirement
from lightsout.campaign.position import Position, is_flooded


class Tally(NamedTuple):
    have: int
    need: int

    @property
    def met(self) -> bool:
        return self.have >= self.need


def measure_objective(level: CampaignLevel, at: Position, objective: Objective) -> Tally:
    match objective.type:
        case "reachScore":
            return Tally(at.score, objective.target)
        case "clearLines":
            return Tally(at.lines, objective.target)
        case "achieveCombo":
            return Tally(at.best_combo, objective.target)
        case "perfectClear":
            return Tally(at.clears, objective.target)
        case "surviveTime":
            return Tally(at.clock, objective.target)
        case "createPattern":
            pairs = zip(objective.pattern, at.cells, strict=True)
            right = [value == wanted for wanted, value in pairs if wanted is not None]
            return Tally(sum(right), len(right))
        case "clearSpecificColor":
            tinted = zip(level.tints, at.cells, strict=True)
            off = [not value for tint, value in tinted if tint == objective.color]
            return Tally(sum(off), len(off))
        case "clearAllBlocks" | "useOnlyPieces" | "clearWithMoves":
            # The limits on pieces and moves are enforced as the run goes, so only darkness is left.
            to_come = at.lit + sum(wave.lit for wave in level.waves[at.wave :])
            dealt = max(to_come, level.board.lit + sum(wave.lit for wave in level.waves))
            return Tally(dealt - to_come, dealt)
    assert_never(objective.type)


def is_won(level: CampaignLevel, at: Position) -> bool:
    met = all(measure_objective(level, at, goal).met for goal in level.objectives)
    return met and not is_flooded(level, at)


def measure_requirement(
    level: CampaignLevel, at: Position, undos: int, wanted: Requirement
) -> Tally:
    match wanted.type:
        case "score":
            return Tally(at.score, wanted.value)
        case "movesRemaining":
            return Tally((level.moves_allowed or 0) - at.moves_used, wanted.value)
        case "timeRemaining":
            return Tally((level.seconds_allowed or 0) - at.clock, wanted.value)
        case "noHoldsUsed":
            return Tally(int(not at.holds), 1)
        case "noUndosUsed":
            return Tally(int(not undos), 1)
        case "noBombsUsed":
            return Tally(int(not at.bombs), 1)
        case "perfectClears":
            return Tally(at.clears, wanted.value)
        case "comboAchieved":
            return Tally(at.best_combo, wanted.value)
        case "specificObjective":
            if wanted.objective:
                return measure_objective(level, at, wanted.objective)
            return Tally(int(is_won(level, at)), 1)
    assert_never(wanted.type)
