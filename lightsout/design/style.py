"""The one look of the workbench, for its plots, tables and tools.

The colours are Okabe and Ito's, which colour-blind readers can tell apart, and each comes with a
marker, a line and a hatch, so that colour is never the only cue.
"""

from typing import NamedTuple

from lightsout.packs import Tier

INK = "#1f2437"
MUTED = "#5f667c"
FAINT = "#c3c8d6"  # bars and lines that stand behind the subject
GRID = "#e8eaf0"
ACCENT = "#0072b2"
WARNING = "#d55e00"


class Look(NamedTuple):
    colour: str
    marker: str
    line: str
    hatch: str


TIER_LOOKS: dict[Tier, Look] = {
    "easy": Look("#009e73", "o", "-", "..."),
    "medium": Look("#e69f00", "s", "--", "///"),
    "hard": Look("#b8430a", "^", ":", "xxx"),
}

# For anything but tiers: players, variants, before and after.
SERIES_LOOKS = (
    Look(ACCENT, "o", "-", ""),
    Look(WARNING, "s", "--", "///"),
    Look("#009e73", "^", "-.", "..."),
    Look("#cc79a7", "D", ":", "xxx"),
    Look("#56b4e9", "v", "--", "\\\\\\"),
    Look(INK, "P", "-.", "---"),
)
