"""The curve tuner and the level editor, for JupyterLab."""

from lightsout.design.widgets.editor import Editor
from lightsout.design.widgets.tuner import Tuner

__all__ = ["Editor", "Tuner"]
