import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zlib import crc32

import pytest
from typer.testing import CliRunner

from lightsout.cli import puzzlegen
from lightsout.cli.puzzlegen import app
from lightsout.formats.bundle_file import read_bundles
from lightsout.gravity import GravityLevel, level_bytes, read_levels
from lightsout.puzzlegen import Config, make_bundles
from lightsout.puzzlegen.output import write_bundles
from tests.gravity import reference

SIDECAR_LINE = re.compile(r"level_(\d): difficulty=(\d\.\d{4}) optimal_moves=(\d+)")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments):
    return CliRunner().invoke(app, arguments.split(), catch_exceptions=False)


def contents(folder):
    paths = (path for path in Path(folder).iterdir() if path.name not in (".lock", "seeds.log"))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def sidecar(path):
    heading, *lines = Path(path).read_text().splitlines()
    entries = [SIDECAR_LINE.fullmatch(line).groups() for line in lines]
    assert (heading, [number for number, _, _ in entries]) == ("# Bundle metadata", list("01234"))
    return [(int(optimal), float(difficulty)) for _, difficulty, optimal in entries]


def test_with_no_config_it_makes_twenty_medium_bundles_and_names_its_seed():
    result = run("")
    names = {f"bundle_medium_{n:03}.{suffix}" for n in range(20) for suffix in ("bin", "txt")}
    assert result.exit_code == 0 and contents("bundles").keys() == names
    assert "100/100 puzzles" in result.stderr and "Made 20 bundles" in result.stdout
    seed = re.search(r"with seed (\d+)", result.stdout)[1]
    run(f"-s {seed} -o again")
    assert contents("again") == contents("bundles")


def test_a_bundle_is_five_levels_and_its_sidecar_is_what_solve_says():
    listing = run("-n 5 -s 1 -t easy -v").stdout
    path = Path("bundles/bundle_easy_000.bin")
    assert path.stat().st_size == 540
    records = [json.loads(line) for line in run(f"--solve {path} --json").stdout.splitlines()]
    assert [(r["optimal"], r["difficulty"]) for r in records] == sidecar(path.with_suffix(".txt"))
    solutions = [reference.solve(level)[0] for level in read_levels(path)]
    assert [r["solution"] for r in records] == re.findall(r"solution=(\w+)", listing) == solutions


def test_flags_beat_the_config_of_the_current_folder():
    Path("puzzlegen.cfg").write_text('num_puzzles=50\nbundle_tier="hard"\noutput_dir="mine"')
    run("-n 7 -s 1")
    assert sorted(contents("mine")) == [
        f"bundle_hard_00{n}.{suffix}" for n in (0, 1) for suffix in ("bin", "txt")
    ]


def test_solve_tells_outcomes_and_first_move_rules_apart():
    levels = ("#####/#r###/#.###/#.r.#/#####", "#####/#r#r#/#####")
    Path("two.bin").write_bytes(b"".join(level_bytes(GravityLevel.parse(text)) for text in levels))
    assert list(map(json.loads, run("--solve two.bin --json").stdout.splitlines())) == [
        {"optimal": 2, "solution": "UD", "difficulty": 0.2044, "outcome": "solved"},
        {"optimal": None, "solution": None, "difficulty": None, "outcome": "unsolvable"},
    ]
    assert "optimal 1 (D)" in run("--solve two.bin --any-first-move").stdout
    for limit, verdict in (("max_solve_moves", "too deep"), ("max_visited_states", "gave up")):
        Path("my.cfg").write_text(f"{limit} = 1")
        assert (
            f"level 1: 5×5, 2 gems, 0 crates: {verdict}" in run("--solve two.bin -c my.cfg").stdout
        )


def test_lights_out_bundles_load_in_the_game():
    assert run("--game lights -n 10 -s 1 -t easy").exit_code == 0
    first, second = read_bundles(Path("bundles"))["easy"]
    stated = sidecar("bundles/bundle_easy_001.txt")
    assert [(puzzle.optimal, puzzle.difficulty) for puzzle in second.puzzles] == stated
    Path("puzzlegen.cfg").write_text("[lights]\noutput_format = jsonl")
    run("--game lights -n 10 -s 1 -t easy -o lines")
    assert list(read_bundles(Path("lines"))["easy"]) == [first, second]


def test_a_tier_out_of_reach_exits_1_and_says_which_slots_and_why():
    Path("puzzlegen.cfg").write_text("num_gems = 4\nnum_colors = 2")
    result = run("-t expert")
    assert result.exit_code == 1 and not Path("bundles").exists()
    assert "expert slot 5 (0.950 to 1.000) has no puzzle: the config's ranges" in result.stderr


def test_a_failed_write_leaves_the_old_bundles_whole():
    run("-n 10 -s 1")
    before = contents("bundles")
    Path("bundles/bundle_medium_001.txt").unlink()
    Path("bundles/bundle_medium_001.txt").mkdir()
    del before["bundle_medium_001.txt"]
    result = run("-n 15 -s 2 --replace")
    assert result.exit_code == 2 and "bundle_medium_001.txt: cannot be written" in result.stderr
    assert contents("bundles") == before


def test_a_second_run_keeps_the_first_ones_bundles_and_the_log_makes_each_again():
    run("-n 10")
    first = contents("bundles")
    assert "bundle_medium_002.bin to bundle_medium_002.bin" in run("-n 5").stdout
    run("-n 5 --game lights")  # its sidecar must not take the name of a gravity bundle's
    made = contents("bundles")
    assert len(made) == 8 and first.items() < made.items()
    for line in Path("bundles/seeds.log").read_text().splitlines():
        name, flags = line.split()[0], line.partition(": ")[2]
        assert "has them all already" in run(flags).stdout
        run(f"{flags} -o again --replace")
        assert made[name] in contents("again").values()
    assert contents("bundles") == made
    assert sorted(contents("again"))[0] == "bundle_medium_000.bin" and len(contents("again")) == 4


def test_a_second_run_adds_lines_unless_it_is_to_replace_them():
    Path("puzzlegen.cfg").write_text("[lights]\noutput_format = jsonl\nbundle_tier = easy")

    def after(flags):
        run(f"--game lights {flags}")
        return list(read_bundles(Path("bundles"))["easy"])

    first, both = after("-n 10 -s 1"), after("-n 5 -s 2")
    assert (len(both), both[:2], after("-n 10 -s 1")) == (3, first, both)
    assert after("-n 5 -s 2 --replace") == both[2:]
    assert "easy.jsonl lines 3 to 3: --game lights -t easy -n 5 -s 2" in (
        Path("bundles/seeds.log").read_text()
    )


def test_runs_that_write_at_once_lose_no_bundle():
    configs = [Config(seed=seed, num_puzzles=5) for seed in range(1, 7)]
    runs = [(config, make_bundles(config)) for config in configs]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda each: write_bundles(*each, replace=False), runs))
    assert len(set(contents("bundles").values())) == 12
    assert len(Path("bundles/seeds.log").read_text().splitlines()) == 6


def test_a_seed_gives_the_bundles_that_it_gave_in_the_last_release():
    run("-n 5 -s 7 -t all")
    assert crc32(b"".join(dict(sorted(contents("bundles").items())).values())) == 2026379493


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-c missing.cfg", "missing.cfg: cannot be read"),
        ("-t insane", "-t: bundle_tier must be easy, medium, hard, expert or all"),
        ("-n 0", "-n: num_puzzles must be from 1 to 100,000"),
        ("-s x", "-s: seed must be a whole number"),
        ("--game chess", "game must be gravity or lights"),
        ("--solve missing.bin", "missing.bin: cannot be read"),
        ("--solve x.bin --game lights", "`lightsout solve`"),
        ("--json", "go with --solve"),
    ],
)
def test_bad_input_exits_2_with_a_message(arguments, message):
    result = run(arguments)
    assert result.exit_code == 2 and message in result.stderr


def test_a_tier_of_the_configs_own():
    Path("puzzlegen.cfg").write_text("bundle_tier_custom = [40, 50]")
    assert run("-t custom -n 5 -s 1").exit_code == 0
    assert all(0.4 <= score <= 0.5 for _, score in sidecar("bundles/bundle_custom_000.txt"))
    assert "races load only" in run("-t custom -n 5 -s 1 --game lights").stderr


@pytest.mark.parametrize("folder", ["file", "file/below", "broken-link"])
def test_a_folder_that_cannot_be_written_is_refused_before_generating(folder, monkeypatch):
    Path("file").touch()
    Path("broken-link").symlink_to("file/nothing")
    monkeypatch.setattr(puzzlegen, "make_bundles", lambda *_: pytest.fail("it began to generate"))
    result = run(f"-o {folder}")
    assert result.exit_code == 2 and f"{folder}: cannot be written" in result.stderr


def test_drafts_of_killed_runs_are_cleared_and_no_other_file():
    dead = [".bundle_hard_000.bin.0123abcd", ".easy.jsonl.0123abcd.999999999"]
    kept = [f".bundle_easy_000.bin.0123abcd.{os.getpid()}", ".gitkeep", ".notes.txt.backup"]
    Path("bundles").mkdir()
    for name in dead + kept:
        Path("bundles", name).touch()
    run("-n 5 -s 1")
    assert sorted(name for name in contents("bundles") if name[0] == ".") == kept


def test_the_drafts_that_a_run_makes_are_those_that_the_next_clears(monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(os, "getpid", lambda: 999_999_999)
        killed.setattr(Path, "replace", lambda *_: None)
        killed.setattr(Path, "unlink", lambda *_, **__: None)
        run("-n 5 -s 1 -t easy")
    assert [name[0] for name in contents("bundles")] == [".", ".", "."]
    run("-n 5 -s 1")
    assert sorted(contents("bundles")) == ["bundle_medium_000.bin", "bundle_medium_000.txt"]


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        (["rr"], "level 1: the first move of U matches gems though nothing moves"),
        (["r.r.r.r.", ".r.r.r.r"] * 4, "level 1 has 32 gems"),
        (["rr.", "..."], "level 1: the first move of U"),
        (["r.r"], ""),
    ],
)
def test_solve_warns_where_the_real_game_differs(rows, warning):
    border = "#" * (len(rows[0]) + 2)
    level = GravityLevel.parse("/".join([border, *(f"#{row}#" for row in rows), border]))
    Path("one.bin").write_bytes(level_bytes(level))
    result = run("--solve one.bin")
    assert result.exit_code == 0 and "optimal" in result.stdout
    assert warning in result.stderr and bool(result.stderr) == bool(warning)
