"""The distance to the goal after each move, as a line that a finger can jump along."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from lightsout.play.review import Verdict
from lightsout.ui.runtime.markup import Action, Html, tag

_MOST_STOPS = 60  # a finger cannot tell more apart


def distance_chart(
    distances: Sequence[int],
    verdicts: Sequence[Verdict],
    shown: int,
    slip: int | None,
    jump: Callable[[int], Action],
) -> Html:
    """Each move's stretch has its verdict's colour, and the dashed line is a run in par.

    `shown` and `slip` count moves. The buttons and words around the chart say and do the same.
    """
    moves, top = len(verdicts), max(distances)

    def place(move: int, distance: int) -> tuple[float, float]:
        return round(100 * move / moves, 2), round(100 - 100 * distance / top, 2)

    def dot(selector: str, move: int) -> Html:
        x, y = place(move, distances[move])
        return tag(selector, style=f"--x:{x}%;--y:{y}%")

    points = ["{},{}".format(*place(*point)) for point in enumerate(distances)]
    stretches = sorted(zip(verdicts, pairwise(points), strict=True))
    lines = (
        tag("path", d="".join("M{} {}".format(*ends) for _, ends in own), data_verdict=verdict)
        for verdict, own in groupby(stretches, key=lambda stretch: stretch[0])
    )
    picture = tag(
        "svg",
        tag("polygon", points=" ".join(["0,100", *points])),
        tag("path.par-line", d=f"M{points[0]} {place(distances[0], 0)[0]},100"),
        lines,
        viewBox="0 0 100 100",
        preserveAspectRatio="none",
    )
    gaps = min(moves, _MOST_STOPS)
    jumps = [jump(round(stop * moves / gaps)) for stop in range(gaps + 1)]
    stops = tag("div.stops", (tag("span", data_action=does.key) for does in jumps))
    return tag(
        "div.distance-chart",
        picture,
        dot("i.slip-dot", slip) if slip else None,
        dot("i.shown-dot", shown),
        Html(stops.text, {does.key: does for does in jumps}),
        aria_hidden="true",
    )
