"""Screens rendered ahead, which the page shows and takes presses on while Python starts.

hosts/scripts/ahead.js only follows `leads` and forecasts presses. Each such screen has a scene of
its own kind, which names its address and board, so that Python can later put a click where it was
made, and refuse one that was made on a board which the player no longer has.
"""

import base64
import json
import zlib
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from lightsout.ui.runtime.lamps import Lamps
from lightsout.ui.runtime.stage import Frame
from lightsout.ui.screens.screen import Link

_MARK = "ahead"  # where another scene names its player


def scene_ahead(link: Link, frame: Frame) -> str:
    lights = "".join(map(str, frame.board.cells)) if frame.board else ""
    return f"{_MARK} {urlencode(link)} {lights}"


def link_ahead(scene: str | None) -> Link | None:
    """The address in a scene that `scene_ahead` made; None for any other scene."""
    mark, _, rest = (scene or "").partition(" ")
    return dict(parse_qsl(rest.partition(" ")[0])) if mark == _MARK else None


def packed(visit: Callable[[Link], tuple[Frame, int, dict[str, Link]]]) -> str:
    """The menu and all that it leads to, deflated: its boards differ in little.

    `visit` gives a screen's frame, its depth, and the link that each foreseen action leads to.
    """
    links: list[Link] = [{}]
    lamps: dict[Lamps | None, int] = {}
    screens = []
    for link in links:  # which grows meanwhile
        frame, depth, leads = visit(link)
        for lead in leads.values():
            if lead not in links:
                links.append(lead)
        frame = replace(frame, scene=scene_ahead(link, frame))
        screens.append(
            {
                "link": link,
                "depth": depth,
                "scene": frame.scene,
                "html": frame.markup,
                "leads": {key: links.index(lead) for key, lead in leads.items()},
                "lights": frame.board and frame.board.cells,
                "lamps": lamps.setdefault(frame.lamps, len(lamps)),
            }
        )
    drawings = [look and look.for_page() for look in lamps]
    text = json.dumps({"screens": screens, "lamps": drawings}, ensure_ascii=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()
