"""Reading, checking and simulating the campaign's levels."""

from lightsout.design.campaign.check import check_campaign, check_level
from lightsout.design.campaign.finder import find_run
from lightsout.design.campaign.players import PLAYERS
from lightsout.design.campaign.simulation import careers, endings, level_outcomes, pack_openings
from lightsout.formats.campaign_file import level_fields, read_campaign, save_level
from lightsout.formats.campaign_level import parse_level

__all__ = [
    "PLAYERS",
    "careers",
    "check_campaign",
    "check_level",
    "endings",
    "find_run",
    "level_fields",
    "level_outcomes",
    "pack_openings",
    "parse_level",
    "read_campaign",
    "save_level",
]
