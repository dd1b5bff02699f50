"""The tuners and the editors, for JupyterLab. Each is imported only when it is asked for."""

# ruff: noqa: F401  (each import is handed on by its name)

from typing import Any


def __getattr__(name: str) -> Any:
    match name:
        case "CampaignEditor":
            from lightsout.design.widgets.campaign_editor import CampaignEditor
        case "EconomyTuner":
            from lightsout.design.widgets.economy_tuner import EconomyTuner
        case "Editor":
            from lightsout.design.widgets.editor import Editor
        case "Tuner":
            from lightsout.design.widgets.tuner import Tuner
        case _:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return locals()[name]


__all__ = sorted(__getattr__.__code__.co_varnames[1:])  # the names that it imports
