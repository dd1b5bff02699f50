"""The campaign's rules, hints and economy. No widgets, no I/O and no wording."""

from lightsout.campaign.career import Career, Turn
from lightsout.campaign.economy import POWER_UPS, Campaign, Reward
from lightsout.campaign.hints import Advice, advise
from lightsout.campaign.level import TINT_SYMBOLS, CampaignLevel, CampaignPack
from lightsout.campaign.moves import (
    Bomb,
    Hold,
    Move,
    Press,
    Tick,
    Undo,
    moves_text,
    parse_moves,
    piece_shape,
)
from lightsout.campaign.run import Ghost, Refused, Run

__all__ = [
    "POWER_UPS",
    "TINT_SYMBOLS",
    "Advice",
    "Bomb",
    "Campaign",
    "CampaignLevel",
    "CampaignPack",
    "Career",
    "Ghost",
    "Hold",
    "Move",
    "Press",
    "Refused",
    "Reward",
    "Run",
    "Tick",
    "Turn",
    "Undo",
    "advise",
    "moves_text",
    "parse_moves",
    "piece_shape",
]
