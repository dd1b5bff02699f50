"""Tools for the campaign's designers. `simulation`, `plots` and `editor` are imported by name."""

from lightsout.design.campaign.check import check_campaign, check_level
from lightsout.design.campaign.finder import find_run

__all__ = ["check_campaign", "check_level", "find_run"]
