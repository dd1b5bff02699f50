"""The game's widgets. They work alike under Voilà and in JupyterLab."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lightsout.ui.hosts.widget import BoardView, Game, Playground

__all__ = ["BoardView", "Game", "Playground"]


def __getattr__(name: str) -> object:
    """The widgets load on first use, because the exported game runs where Jupyter does not."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lightsout.ui.hosts import widget

    return getattr(widget, name)
