"""The one look of the workbench, for its plots, tables, pages and tools.

The colours are Okabe and Ito's, which colour-blind readers can tell apart, and each comes with a
marker, a line and a hatch, so that colour is never the only cue.
"""

from importlib.resources import files
from typing import NamedTuple

from lightsout.packs import Tier
from lightsout.ui.runtime.markup import Content, Html, tag

INK = "#1f2437"
MUTED = "#5f667c"
FAINT = "#c3c8d6"  # bars and lines that stand behind the subject
GRID = "#e8eaf0"
ACCENT = "#0072b2"
WARNING = "#d55e00"

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Cues(NamedTuple):
    colour: str
    marker: str
    line: str
    hatch: str


TIER_LOOKS: dict[Tier, Cues] = {
    "easy": Cues("#009e73", "o", "-", "..."),
    "medium": Cues("#e69f00", "s", "--", "///"),
    "hard": Cues("#b8430a", "^", ":", "xxx"),
}

# For anything but tiers: players, variants, before and after.
SERIES_LOOKS = (
    Cues(ACCENT, "o", "-", ""),
    Cues(WARNING, "s", "--", "///"),
    Cues("#009e73", "^", "-.", "..."),
    Cues("#cc79a7", "D", ":", "xxx"),
    Cues("#56b4e9", "v", "--", "\\\\\\"),
    Cues(INK, "P", "-.", "---"),
)


def document(title: str, banner: tuple[str, str], main: Content, *more_styles: str) -> str:
    """A page that stands alone: it runs no script and makes no request."""
    sheets = (files("lightsout.design") / name for name in ("analysis/report.css", *more_styles))
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("link", rel="icon", href="data:,"),
        tag("title", title),
        tag("style", (Html(sheet.read_text("utf-8")) for sheet in sheets)),
    )
    body = tag("header", tag("p", banner[0]), tag("h1", banner[1])), tag("main", main)
    return f"<!doctype html>\n{tag('html', tag('head', head), tag('body', body), lang='en').text}\n"
