"""Reading, checking and simulating the campaign's levels."""

from lightsout.design.campaign.check import check_campaign, check_level
from lightsout.design.campaign.draft import level_fields, save_level
from lightsout.design.campaign.finder import find_run
from lightsout.design.campaign.players import PLAYERS
from lightsout.formats.campaign_file import read_campaign
from lightsout.formats.campaign_level import parse_level

__all__ = [
    "PLAYERS",
    "check_campaign",
    "check_level",
    "find_run",
    "level_fields",
    "parse_level",
    "read_campaign",
    "save_level",
    "simulation",  # a module that loads only when it is imported by name, since it needs pandas
]
