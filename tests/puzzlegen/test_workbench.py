import asyncio
import json
from xml.etree import ElementTree

import pytest

from lightsout.gravity import GravityLevel, level_bytes
from lightsout.puzzlegen import Config, sample_pool
from lightsout.puzzlegen.bundles import adapter_for
from lightsout.puzzlegen.workbench import GravityPlayer, solution_strip, weights_plot, weights_table
from tests.design import tool_driver
from tests.notebook_runs import run_notebook

LEVEL = GravityLevel.parse("#######/#r...r#/#b#####/#.....#/#####b#/#######")


def test_the_weights_table_accounts_for_the_whole_score():
    config = Config(seed=1, num_puzzles=40)
    pool = sample_pool(config)
    table = weights_table(pool, config).frame
    mean = sum(puzzle.difficulty for puzzle in pool) / len(pool)
    assert table["adds on average"].sum() == pytest.approx(mean, abs=0.0001)
    assert table["share of variance"].sum() == pytest.approx(1)
    titles = [axes.get_title("left") for axes in weights_plot(pool, config).axes]
    assert [title.partition(",")[0] for title in titles] == list(table.metric[:4])


def test_a_changed_weight_leaves_the_others_in_proportion():
    metrics = adapter_for(Config()).scoring.reweighted("gems", 60).metrics
    assert [metric.weight for metric in metrics.values()] == [22.5, 60, 7.5, 10]


def test_a_solution_is_drawn_move_by_move():
    strip = solution_strip(LEVEL, "UL")
    assert [len(level.gems) for level in strip.levels] == [4, 4, 0]
    texts = ElementTree.fromstring(strip._repr_svg_()).iterfind(".//{*}text")
    assert [text.text for text in texts] == ["start", "1. up", "2. left"]


def test_the_notebook_runs_on_a_designers_own_files(tmp_path):
    (tmp_path / "my.cfg").write_text("weight_moves = 55\nweight_gems = 10\n[lights]\npar = [3, 8]")
    config = str(tmp_path / "my.cfg")
    text = run_notebook("08-bundles", pool_size=30, bundles_per_tier=1, config_file=config)
    assert "30 unsteered puzzles" in text and "moves | 55 |" in text


def test_the_player_opens_a_file(tmp_path):
    (tmp_path / "my.bin").write_bytes(level_bytes(LEVEL) * 2)
    player = GravityPlayer(tmp_path / "my.bin")
    assert repr(player) == "<GravityPlayer: 2 levels>"
    assert "Moves 0 Par 2 Gems left 4 of 4" in tool_driver.text(player)


def test_the_keys_turn_gravity_undo_and_restart():
    player = GravityPlayer(LEVEL)
    keys = json.loads(tool_driver.buttons(player, "[data-keys]")[0]["data-keys"])

    async def press(*names):  # as in a kernel, where a loop runs the animations
        for name in names:
            tool_driver.send(player, keys[name])
        return tool_driver.text(player)

    assert "Moves 1 Par 2 Gems left 2 of 4" in asyncio.run(press("z", "arrowleft", "arrowleft"))
    assert "Solvable in 2 more" in asyncio.run(press("arrowdown", "z"))
    assert "Solved in the fewest moves" in asyncio.run(press("r", "arrowup", "arrowleft"))
