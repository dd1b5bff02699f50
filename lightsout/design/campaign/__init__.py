"""Tools for the campaign's designers. `simulation` and `plots` add pandas and matplotlib."""

from lightsout.design.campaign.check import check_campaign, check_level
from lightsout.design.campaign.finder import find_run

__all__ = ["check_campaign", "check_level", "find_run"]
