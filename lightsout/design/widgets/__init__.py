"""The tuners and the editors, for JupyterLab. Each is imported only when it is asked for."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lightsout.design.widgets.campaign_editor import CampaignEditor
    from lightsout.design.widgets.economy_tuner import EconomyTuner
    from lightsout.design.widgets.editor import Editor
    from lightsout.design.widgets.tuner import Tuner

__all__ = ["CampaignEditor", "EconomyTuner", "Editor", "Tuner"]


def __getattr__(name: str) -> object:
    match name:
        case "CampaignEditor":
            from lightsout.design.widgets.campaign_editor import CampaignEditor

            return CampaignEditor
        case "EconomyTuner":
            from lightsout.design.widgets.economy_tuner import EconomyTuner

            return EconomyTuner
        case "Editor":
            from lightsout.design.widgets.editor import Editor

            return Editor
        case "Tuner":
            from lightsout.design.widgets.tuner import Tuner

            return Tuner
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
