"""The cards that interrupt a run: the pause, and the question before a costly restart."""

from lightsout.campaign import Bomb, Press, Run, Undo
from lightsout.campaign.moves import HintBought
from lightsout.i18n import _
from lightsout.ui.components.icons import icon
from lightsout.ui.components.parts import dialog, question
from lightsout.ui.runtime.markup import Action, Html, button, tag


def pause_card(resume: Action, leave: Html) -> Html:
    go_on = button(
        ".button.primary", resume, icon("play"), _("Resume"), data_focus=True, aria_keyshortcuts="P"
    )
    said = tag("p", _("The clock has stopped, and the board is hidden until you go on."))
    return dialog(".question", _("Paused"), said, tag("div.dialog-buttons", go_on, leave))


def has_cost(run: Run) -> bool:
    """Whether coins or power-ups have gone into the run."""
    return any(
        isinstance(move, HintBought | Undo | Bomb) or (isinstance(move, Press) and move.turns)
        for move in run.moves
    )


def restart_question(restart: Action, cancel: Action) -> Html:
    said = _(
        "The coins and power-ups spent on this attempt do not come back. "
        "A hint stays paid for whenever you reach the same board."
    )
    title = _("Restart this level?")
    return question(title, tag("p", said), answer=_("Restart"), does=restart, cancel=cancel)
