"""How a review names, explains and draws its verdicts."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from lightsout.i18n import _, listed, pgettext
from lightsout.play.review import VERDICTS, Step, Verdict
from lightsout.rules import Cell
from lightsout.ui.components.icons import icon
from lightsout.ui.runtime.markup import Html, tag

_ICONS = {
    "needed": "saved",
    "cancelled": "close",
    "quiet": "wave",
    "detour": "detour",
    "undone": "undo",
}


def verdict_name(verdict: Verdict) -> str:
    return {
        "needed": pgettext("kind of press", "Needed"),
        "cancelled": pgettext("kind of press", "Cancelled"),
        # Translators: a set of presses that together change no light.
        "quiet": _("Quiet pattern"),
        "detour": pgettext("kind of press", "Detour"),
        "undone": pgettext("kind of press", "Undone"),
    }[verdict]


def explanation(step: Step) -> str:
    if step.verdict == "cancelled":
        # Translators: {numbers} is a list, such as "3, 8".
        text = _("Moves {numbers} pressed the same light, and cancelled each other.")
        return text.format(numbers=listed(str(index + 1) for index in step.group))
    return {
        "needed": _("This press is part of a shortest solution."),
        "quiet": _("Together, the marked presses change nothing."),
        "detour": _("The dashed lights do the same as the marked presses, in fewer moves."),
        "undone": _("You took this press back, but it still counted as a move."),
    }[step.verdict]


def emblem(verdict: Verdict, count: int = 1) -> Html:
    """Each verdict has an emblem, so none depends on colour."""
    return tag(
        "span.emblem", icon(_ICONS[verdict]), count if count > 1 else None, data_verdict=verdict
    )


def by_cell(steps: Iterable[Step]) -> dict[Cell, Counter[Verdict]]:
    found: dict[Cell, Counter[Verdict]] = defaultdict(Counter)
    for step in steps:
        found[step.cell][step.verdict] += 1
    return dict(found)


def tally(steps: Iterable[Step]) -> Html:
    """How many presses earned each verdict. It is also the key to the emblems."""
    counts = Counter(step.verdict for step in steps)
    entries = (
        tag("li", emblem(verdict), verdict_name(verdict), tag("strong", counts[verdict]))
        for verdict in VERDICTS
        if counts[verdict]
    )
    return tag("ul.verdicts", entries)
