import re
from pathlib import Path

import pytest

from lightsout import InputError
from lightsout.puzzlegen import Config, parse_config, read_config

DOCS = Path(__file__).parents[2] / "docs/puzzlegen.md"


def test_the_config_in_the_manual_holds_the_defaults():
    (text,) = re.findall(r"```ini\n(.*?)```", DOCS.read_text(), re.DOTALL)
    assert parse_config(text) == Config()
    assert parse_config(text, "lights") == Config(game="lights")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_is_typed_and_saved(tmp_path, encoding):
    lines = [
        "; für später",
        "SEED=7#lucky",
        "\tgrid_width\t=\t[ 7 ,8 ]  // it's narrow",
        "",
        "num_colors = 2 ; one value",
        'output_dir =  "week #3"  # a "quoted" name',
        "bundle_tier= Hard",
    ]
    (tmp_path / "my.cfg").write_bytes("\r\n".join(lines).encode(encoding))
    config = read_config(tmp_path / "my.cfg")
    assert (config.seed, config.output_dir, config.tiers) == (7, Path("week #3"), ["hard"])
    assert (config.gravity.grid_width, config.gravity.num_colors) == ((7, 8), (2, 2))


def test_a_section_overrides_shared_keys_for_its_own_game():
    text = "seed = 1\nnum_puzzles = 10\n[Lights]\nseed = 2\npar = [4, 9]"
    gravity, lights = parse_config(text), parse_config(text, "lights")
    assert (gravity.seed, lights.seed, lights.num_puzzles, lights.lights.par) == (1, 2, 10, (4, 9))


def test_a_repeated_key_is_not_passed_over_in_silence():
    warnings = []
    assert parse_config("seed = 1\nseed = 2", warn=warnings.append).seed == 2
    assert warnings == ["line 2 sets seed again, and overrides line 1"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("num_gem = [4, 5]", "unknown key 'num_gem'; did you mean num_gems"),
        ("bundle_tier_../up = [90, 100]", "a tier cannot be named '../up'"),
        ("bundle_tier_all = [90, 100]", "a tier cannot be named 'all'"),
        ("bundle_tier_mine = [90, 101]", "bundle_tier_mine must be from 0 to 100"),
        ("bundle_tier_mine = 90", "bundle_tier_mine must span some scores"),
        ("blind_play = no", "blind_play must be avoid, reject or allow"),
        ('bundle_tier = "insane"', "bundle_tier must be easy, medium, hard, expert or all"),
        ("seed 5", "expected key = value"),
        ("seed =", "seed has no value"),
        ("seed = 12abc", "seed must be a whole number, not '12abc'"),
        ("seed = -1", "seed must be from 0"),
        ("num_puzzles = 1.5", "num_puzzles must be a whole number"),
        ("grid_width = [6, 10", "grid_width must be two whole numbers"),
        ("grid_width = [6, 7, 8]", "grid_width must be two whole numbers"),
        ("grid_width = [10, 6]", r"grid_width is a reversed range; write \[6, 10\]"),
        ("grid_width = [6, 16]", "grid_width must be from 3 to 15, not 16"),
        ("num_crates = [0, 33]", "num_crates must be from 0 to 32"),
        ("weight_moves = 50", "the weights sum to 105, not 100"),
        ("num_gems = [2, 3]", "2 colours need 4 gems"),
        ("bundle_tier_easy = [20, 20]", "bundle_tier_easy must span some scores"),
        ('output_dir = "bundles', "output_dir must be one value in quotes"),
        ("par = [3, 5]", r"par is not a key of gravity; put it under a line \[lights\]"),
        ("[chess]", "the sections are"),
    ],
)
def test_a_bad_line_is_refused_with_its_file_number_and_cause(tmp_path, line, cause):
    (tmp_path / "my.cfg").write_text(f"# Mine\nmax_attempts = 9\n{line}\n")
    with pytest.raises(InputError, match=f"my.cfg: line 3: {cause}"):
        read_config(tmp_path / "my.cfg")


def test_weights_that_miss_100_name_all_their_lines():
    with pytest.raises(InputError, match="line 2, line 3: the weights sum to 90"):
        parse_config("[lights]\nweight_par = 20\nweight_size = 15")


def test_a_config_may_define_tiers_anywhere_in_the_file():
    text = "bundle_tier=Mine\nbundle_tier_mine=[40,70]\nbundle_tier_kids=[5,20]\n"
    config = parse_config(text)
    assert (config.tiers, config.tier_scores("mine")) == (["mine"], (0.4, 0.7))
    assert config.is_blind_proof("mine") and not config.is_blind_proof("kids")
    lights = parse_config(text + "[lights]\nbundle_tier=all\nbundle_tier_mine=[1,9]", "lights")
    assert (lights.tiers[4:], lights.tier_scores("mine")) == (["mine", "kids"], (0.01, 0.09))


@pytest.mark.parametrize(
    ("line", "doubt"),
    [("num_gems = [4, 32]", "at most 31"), ("bundle_tier_meduim = [1, 9]", "did you mean medium")],
)
def test_a_doubtful_line_is_read_with_a_warning(line, doubt):
    warnings = []
    parse_config(line, warn=warnings.append)
    assert len(warnings) == 1 and doubt in warnings[0]
