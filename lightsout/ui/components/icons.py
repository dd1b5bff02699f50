"""Decorations, and line icons on a 24-unit grid in the colour of the text around them."""

from functools import cache

from lightsout.ui.runtime.markup import Content, Html, tag

_SPEAKER = "M4 9.5v5h3.5l4.5 4v-13l-4.5 4z"
_RING = "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18z"

_PATHS = {
    "back": "M14.5 5.5 8 12l6.5 6.5",
    "next": "M9.5 5.5 16 12l-6.5 6.5",
    "first": "M17 5.5 10.5 12l6.5 6.5M6.5 5.5v13",
    "last": "M7 5.5 13.5 12 7 18.5M17.5 5.5v13",
    "chart": "M4 4v16h16M8 7l4 6 3-3 4 6",
    "wave": "M3.5 13c3-8 6-6 8.5-1s5.5 7 8.5-1",
    "detour": "M5 19v-8a6 6 0 0 1 12 0v8M12.5 15l4.5 4.5 4.5-4.5",
    "table": "M4 5h16v14H4zM4 10h16M4 14.5h16M11 5v14",
    "close": "M6 6l12 12M18 6 6 18",
    "undo": "M8.5 5 4 9.5 8.5 14M4.5 9.5h10a5 5 0 0 1 0 10H10",
    "redo": "M15.5 5 20 9.5 15.5 14M19.5 9.5h-10a5 5 0 0 0 0 10H14",
    "cube": "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
    "reset": "M4 4.5v5h5M4.5 9.5A8 8 0 1 1 4.3 14",
    "hint": "M9.5 21h5M9 17.5c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8z",
    "link": "M10 14a4 4 0 0 0 5.7 0l3.5-3.5a4 4 0 0 0-5.7-5.7l-1 1"
    "M14 10a4 4 0 0 0-5.7 0l-3.5 3.5a4 4 0 0 0 5.7 5.7l1-1",
    "share": "M12 15V3.5M8 7.5l4-4 4 4M8 11H5v9.5h14V11h-3",
    "code": "M3 6h18v12H3zM7.5 12v.1M12 12v.1M16.5 12v.1",
    "sliders": "M4 7.5h16M4 16.5h16M9 4.5v6M15 13.5v6",
    "plus": "M12 6v12M6 12h12",
    "minus": "M6 12h12",
    "lock": "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
    "sound": f"{_SPEAKER}M15.5 9a4 4 0 0 1 0 6M18 6.5a8 8 0 0 1 0 11",
    "muted": f"{_SPEAKER}M16 9.5l5 5M21 9.5l-5 5",
    "play": "M8 5v14l11-7z",
    "pause": "M8.5 5.5v13M15.5 5.5v13",
    "help": "M8.5 9a3.5 3.5 0 1 1 5 3.2c-1 .5-1.5 1.2-1.5 2.3M12 18.5v.1",
    "trophy": "M8 4h8v6a4 4 0 0 1-8 0zM8 6H4.5c0 3 1 4.5 3.5 5M16 6h3.5c0 3-1 4.5-3.5 5"
    "M12 14v5M8.5 20h7",
    "clock": "M12 21a7.5 7.5 0 1 0 0-15 7.5 7.5 0 0 0 0 15zM12 10v3.5l2.5 1.5M9.5 2.5h5",
    "saved": "M5 12.5l4.5 4.5L19 7.5",
    "device": "M3 5h18v14H3zM3 9h18M9 14l2 2 4-4",
    "saving": "M12 19V6M6.5 11 12 5.5l5.5 5.5",
    "offline": "M12 4 2.5 20h19zM12 10.5v4M12 17.4v.1",
    "map": "M3.5 6.5 9 4.5l6 2 5.5-2v13l-5.5 2-6-2-5.5 2zM9 4.5v13M15 6.5v13",
    "packs": "M4 4h6.5v6.5H4zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5zM17 2.8 21.2 7 17 11.2 12.8 7z",
    "book": "M12 6.5C10 5 7 4.5 3.5 5v13c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5"
    "C17 4.5 14 5 12 6.5v13",
    "pencil": "M4 20l1-4.5L16 4.5 19.5 8 8.5 19zM13.5 7l3.5 3.5",
    "endless": "M12 12c-2-2.7-3.4-4-5.2-4a4 4 0 0 0 0 8c1.8 0 3.2-1.3 5.2-4s3.4-4 5.2-4"
    "a4 4 0 0 1 0 8c-1.8 0-3.2-1.3-5.2-4z",
    "top-row": "M4 4h16v16H4zM4 10h16M8 7v.1M12 7v.1M16 7v.1",
    "chase": "M6 5.5l6 6 6-6M6 12.5l6 6 6-6",
    "globe": f"{_RING}M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18",
    "coin": f"{_RING}M12 8l3 4-3 4-3-4z",
    "alert": f"{_RING}M12 7.5v5.5M12 16.4v.1",
    "barred": f"{_RING}M5.7 5.7l12.6 12.6",
    "swap": "M4 8h15l-3.5-3.5M20 16H5l3.5 3.5",
    "rotation": "M4 11h9v9H4zM9 5.5h4a6 6 0 0 1 6 6V14M16 11.5l3 3 3-3",
    "bomb": "M10.5 21a7 7 0 1 0 0-14 7 7 0 0 0 0 14zM15.5 9 18 6.5M19 3v.1M21.5 5.5v.1M21.5 2.5v.1",
    "medal": "M12 15a6 6 0 1 0 0-12 6 6 0 0 0 0 12zM8.5 14 7 21.5l5-2.5 5 2.5-1.5-7.5",
    "shop": "M5 8h14l1 12.5H4zM8.5 11V7a3.5 3.5 0 0 1 7 0v4",
    "tap": "M9 14V4.5a1.7 1.7 0 0 1 3.4 0V10l"
    "5.6 1.2c1.2.3 1.8 1.2 1.6 2.4L18.5 21H10l-5-6.2c-1-1.5.8-3 2.2-1.9z",
    "power": "M12 3v9M7 6.5a8 8 0 1 0 10 0",
    "crown": "M5 18 3 7l5.5 4L12 4.5l3.5 6.5L21 7l-2 11z",
    "star": "M12 2.8l2.8 5.9 6.4.8-4.7 4.5 1.2 6.4L12 17.3l-5.7 3.1 1.2-6.4L2.8 9.5l6.4-.8z",
}
_TURNING = ("back", "next", "undo", "redo")  # these point the other way in Arabic and Persian


def svg(classes: str, box: str, *shapes: Content, fit: str | None = None, **more: object) -> Html:
    """A drawing that screen readers pass over. `fit` is how its view `box` fills its room."""
    more |= {"viewBox": box, "preserveAspectRatio": fit, "aria_hidden": "true"}
    return tag(f"svg{classes}", shapes, **more)


@cache
def icon(name: str) -> Html:
    return svg(".icon", "0 0 24 24", tag("path", d=_PATHS[name]), data_turns=name in _TURNING)
