"""The campaign's rules, hints and economy. No widgets and no I/O."""

from lightsout.campaign.career import Career, Turn
from lightsout.campaign.economy import POWER_UPS, Campaign, Reward
from lightsout.campaign.hints import Hint, find_hint
from lightsout.campaign.level import TINT_SYMBOLS, CampaignLevel, CampaignPack
from lightsout.campaign.moves import Bomb, Hold, Move, Press, Tick, Undo, moves_text, parse_moves
from lightsout.campaign.pieces import piece_name, piece_shape
from lightsout.campaign.run import Ghost, Refused, Run
from lightsout.campaign.views import (
    Collectible,
    briefing,
    collection,
    loss_text,
    objective_lines,
    star_lines,
)
from lightsout.campaign.wording import (
    colour_name,
    lesson_text,
    power_up_name,
    reward_lines,
    translated,
)
from lightsout.moves import forward_moved_names

__all__ = [
    "POWER_UPS",
    "TINT_SYMBOLS",
    "Bomb",
    "Campaign",
    "CampaignLevel",
    "CampaignPack",
    "Career",
    "Collectible",
    "Ghost",
    "Hint",
    "Hold",
    "Move",
    "Press",
    "Refused",
    "Reward",
    "Run",
    "Tick",
    "Turn",
    "Undo",
    "briefing",
    "collection",
    "colour_name",
    "find_hint",
    "lesson_text",
    "loss_text",
    "moves_text",
    "objective_lines",
    "parse_moves",
    "piece_name",
    "piece_shape",
    "power_up_name",
    "reward_lines",
    "star_lines",
    "translated",
]

forward_moved_names(__name__)
