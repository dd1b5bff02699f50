"""The tuners and the editors, for JupyterLab. Each is imported only when it is asked for."""

# ruff: noqa: F401  (each import is handed on by its name)

from typing import TYPE_CHECKING

from lightsout.design.lazy import lazy_names

if TYPE_CHECKING:
    from lightsout.design.widgets.campaign_editor import CampaignEditor
    from lightsout.design.widgets.economy_tuner import EconomyTuner
    from lightsout.design.widgets.editor import Editor
    from lightsout.design.widgets.tuner import Tuner

__all__, __getattr__, __dir__ = lazy_names(__name__)
