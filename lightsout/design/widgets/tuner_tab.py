"""What a tab in a file of its own gets from the tuner, and what it gives back."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from lightsout.design.building.tuning import Tuning
from lightsout.design.widgets.log_chooser import LogChooser
from lightsout.design.widgets.old_tool import Watch
from lightsout.levels import LevelSet


class Workbench(NamedTuple):
    tuning: Tuning
    logs: LogChooser
    attempt: Callable[..., None]  # as `Tool.attempt`; a `Panel` takes it
    watch: Watch
    select: Callable[[int], object]  # a level of the set on show; the tab stays open


class TunerTab(Protocol):
    """To add one, list its class in `tuner.MORE_TABS`. It is built from a `Workbench`."""

    title: str

    def parts(self, shown: LevelSet, selected: int) -> list[Any]:
        """Draw the tab for the drafted set and its selected level, and give its widgets."""
