"""Markup that is kept from frame to frame never outlives its language or its board."""

from lightsout import Board, Rules
from lightsout.i18n import _, speaking
from lightsout.ui.components.board import board_grid
from lightsout.ui.runtime.markup import reused


def test_a_result_is_made_once_for_each_language():
    made = []

    @reused
    def label(text):
        made.append(_(text))
        return made[-1]

    for code, wanted in [("en", "Undo"), ("fr", "Annuler")] * 2:
        with speaking(code):
            assert label("Undo") == wanted
    assert len(made) == 2


def test_like_boards_share_no_action_and_no_lock():
    first, second = [], []
    board_grid(Board.dark(Rules(2, 2)), first.append)
    board_grid(Board.dark(Rules(2, 2)), second.append).actions["cell:0:1"].run()
    assert (first, second) == ([], [1])
    for grid in (
        board_grid(Board.dark(Rules(2, 2, locked={(0, 1)})), print),
        board_grid(Board.dark(Rules(2, 2)), print, live=False),
    ):
        assert "cell:0:1" not in grid.actions
        assert 'data-action="cell:0:1" aria-disabled="true"' in grid.text
