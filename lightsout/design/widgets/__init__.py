"""The tuners and the editors, for JupyterLab."""

from lightsout.design.widgets.campaign_editor import CampaignEditor
from lightsout.design.widgets.economy_tuner import EconomyTuner
from lightsout.design.widgets.editor import Editor
from lightsout.design.widgets.tuner import Tuner

__all__ = ["CampaignEditor", "EconomyTuner", "Editor", "Tuner"]
