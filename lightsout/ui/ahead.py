"""Screens rendered ahead, which the page shows and takes presses on while Python starts.

hosts/scripts/ahead.js only follows `leads` and forecasts presses. Each such screen has a scene of
its own kind, which names its address and board, so that Python can later put a click where it was
made, and refuse one that was made on a board which the player no longer has.
"""

import base64
import json
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlencode

from lightsout.ui.runtime.lamps import Lamps, lamps_of
from lightsout.ui.runtime.stage import Frame
from lightsout.ui.screens.screen import Link

_MARK = "ahead"  # where another scene names its player


@dataclass(frozen=True)
class Stop:
    """A screen, and the address that each of its foreseen actions leads to, by key."""

    link: Link
    depth: int
    frame: Frame
    leads: dict[str, Link]


def scene_ahead(link: Link, frame: Frame) -> str:
    lights = "".join(map(str, frame.board.cells)) if frame.board else ""
    return f"{_MARK} {urlencode(link)} {lights}"


def link_ahead(scene: str | None) -> Link | None:
    """The address in a scene that `scene_ahead` made; None for any other scene."""
    mark, _, rest = (scene or "").partition(" ")
    return dict(parse_qsl(rest.partition(" ")[0])) if mark == _MARK else None


def packed(visit: Callable[[Link], Stop]) -> str:
    """The menu and all that it leads to, deflated: its boards differ in little."""
    stops = list(_explore(visit))
    places = {urlencode(stop.link): place for place, stop in enumerate(stops)}
    lamps: dict[Lamps | None, int] = {}
    screens = []
    for stop in stops:
        frame = replace(stop.frame, scene=scene_ahead(stop.link, stop.frame))
        look = lamps_of(frame.board.picture(), frame.palette) if frame.board else None
        screens.append(
            {
                "link": stop.link,
                "depth": stop.depth,
                "scene": frame.scene,
                "html": frame.markup,
                "leads": {key: places[urlencode(link)] for key, link in stop.leads.items()},
                "lights": frame.board.cells if frame.board else None,
                "lamps": lamps.setdefault(look, len(lamps)),
            }
        )
    drawings = [look and look.for_page() for look in lamps]
    text = json.dumps({"screens": screens, "lamps": drawings}, ensure_ascii=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()


def _explore(visit: Callable[[Link], Stop]) -> Iterator[Stop]:
    links: list[Link] = [{}]
    for link in links:  # which grows meanwhile
        yield (stop := visit(link))
        for lead in stop.leads.values():
            if lead not in links:
                links.append(lead)
