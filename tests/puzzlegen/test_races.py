"""The shipped races."""

from dataclasses import replace
from itertools import islice, pairwise

from lightsout.design import surprisal
from lightsout.formats.bundle_file import BUNDLE_TIERS, read_bundles
from lightsout.paths import project_folder
from lightsout.puzzlegen import make_bundles, read_config
from tests.design.sample_levels import STRANGER
from tests.gravity.reference import images

FOLDER = project_folder("levels") / "races"
CONFIG = read_config(FOLDER / "puzzlegen.cfg", "lights")


def test_each_tier_has_a_year_of_valid_races_and_no_board_comes_twice():
    races, boards = read_bundles(FOLDER), set()
    assert {tier: len(bundles) for tier, bundles in races.items()} == dict.fromkeys(
        BUNDLE_TIERS, 366
    )
    for tier, bundles in races.items():
        low, high = CONFIG.tier_scores(tier)
        for bundle in bundles:  # taking a bundle proves its pars
            scores = [puzzle.difficulty for puzzle in bundle.puzzles]
            assert low <= scores[0] and scores[-1] <= high
            assert all(a < b for a, b in pairwise(scores))
            for board in (puzzle.board for puzzle in bundle.puzzles):
                boards.add((board.rules.states, *min(images(str(board).split("/")))))
    assert len(boards) == 4 * 366 * 5


def test_the_config_still_makes_these_races():
    """Later races take boards that other slots had passed over, so they depend on the count."""
    (easy,) = make_bundles(replace(CONFIG, num_puzzles=5, bundle_tier="easy"))
    assert [[(p.level, p.difficulty) for p in bundle] for bundle in easy.bundles] == [
        [(p.board, p.difficulty) for p in bundle.puzzles]
        for bundle in islice(read_bundles(FOLDER)["easy"], 1)
    ]


def test_races_end_harder_than_they_start_for_a_player_who_chose_no_board():
    races = [race for bundles in read_bundles(FOLDER).values() for race in islice(bundles, 25)]
    first, fifth = (
        surprisal([race.puzzles[place].board for race in races], weights=STRANGER)
        for place in (0, 4)
    )
    assert (fifth > first).mean() > 0.8
