from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import msgspec
import pytest

from lightsout import InputError
from lightsout.formats import playlog
from lightsout.formats.playlog import PlayLog, Record, read_logs

STARTED = Record(
    player="p",
    attempt="a",
    started=0,
    level="4x4_2state_01",
    board="0100/1110/0100/0000",
    optimal=1,
    outcome="playing",
    clicks=1,
    hints=0,
    seconds=2,
)


def changed(**fields):
    return msgspec.structs.replace(STARTED, **fields)


def lines(*records):
    return b"".join(msgspec.json.encode(record) + b"\n" for record in records)


def test_the_furthest_line_of_an_attempt_stands_in_any_order(tmp_path):
    won = changed(clicks=5, outcome="won")
    for order in permutations([STARTED, changed(clicks=5), changed(clicks=3, outcome="left"), won]):
        (tmp_path / "one.jsonl").write_bytes(lines(*order[:2]))
        (tmp_path / "two.jsonl").write_bytes(lines(*order[2:]))
        assert read_logs(tmp_path) == ([won], [])


def test_many_players_at_once_lose_nothing(tmp_path):
    def visit(player):
        log = PlayLog(tmp_path / "logs")
        for number in range(25):
            log.append(changed(player=f"p{player}", attempt=f"a{number}", started=number))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(visit, range(8)))
    attempts, skipped = read_logs(tmp_path)
    assert [(a.player, a.started) for a in attempts] == [
        (f"p{player}", number) for player in range(8) for number in range(25)
    ]
    assert skipped == []


@pytest.mark.parametrize("tail", [b"", b"\0" * 300])
@pytest.mark.parametrize("kept", [1, 30, -2])
def test_a_torn_last_line_costs_only_itself(tmp_path, kept, tail):
    (tmp_path / "a.jsonl").write_bytes(lines(STARTED) + lines(changed(clicks=9))[:kept] + tail)
    attempts, (note,) = read_logs(tmp_path)
    assert attempts == [STARTED]
    assert note.startswith("a.jsonl: 1 of 2 lines left out (line 2: ")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\0\x01\x02", "not a text file"),
        (b'{"event": "login"}\n' * 2000, "no attempt could be read (line 1: object missing"),
        (b"[" * 100_000, "no attempt could be read"),
        (lines(changed(format=3)), "this is format 3, and this release reads up to 2"),
        (lines(STARTED).replace(b'"times":[]', b'"times":[5]'), "0 moves, but 1 times"),
        (lines(changed(clicks=-1)), "line 1: clicks: expected a whole number >= 0"),
    ],
    ids=["binary", "foreign", "nested", "newer", "untimed", "negative"],
)
def test_foreign_files_are_named_and_passed_over(tmp_path, content, cause):
    (tmp_path / "good.jsonl").write_bytes(lines(STARTED))
    (tmp_path / "other.jsonl").write_bytes(content)
    (tmp_path / "notes.txt").write_text("not a log")
    (tmp_path / "folder.jsonl").mkdir()
    attempts, (note,) = read_logs(tmp_path)
    assert attempts == [STARTED]
    assert note.startswith("other.jsonl: ")
    assert cause in note


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_that_an_editor_saved_reads_the_same(tmp_path, encoding):
    text = lines(STARTED).decode().replace("}\n", ', "later": 1}\r\n\r\n')
    path = tmp_path / "A.JSONL"
    path.write_bytes(text.encode(encoding))
    assert read_logs(tmp_path) == read_logs(path) == ([STARTED], [])


def test_limits(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / f"{name}.jsonl").write_bytes(lines(*[STARTED] * 10))
    monkeypatch.setattr(playlog, "MAX_TOTAL_BYTES", 2000)
    with pytest.raises(InputError, match="exceed the limit"):
        read_logs(tmp_path)
    monkeypatch.setattr(playlog, "MAX_FILE_BYTES", 1024)
    assert read_logs(tmp_path).skipped[0] == "a.jsonl: the file is larger than the limit of 1 KiB"
    monkeypatch.setattr(playlog, "MAX_FILES", 1)
    with pytest.raises(InputError, match="more log files than the limit of 1"):
        read_logs(tmp_path)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: cannot be read"):
        read_logs(tmp_path / "nowhere")


WHOLE = changed(clicks=2, moves=("p0.0", "u", "h1.1"), times=(900, 1500, 4000), hints=1)
PIECES = [
    changed(moves=WHOLE.moves[:count], times=WHOLE.times[:count]).since(count - 1)
    for count in (1, 2)
] + [WHOLE.since(2)]


def test_lines_of_one_move_each_join_up_from_any_files_in_any_order(tmp_path):
    for order in permutations(PIECES):
        (tmp_path / "one.txt").write_bytes(lines(*order[:2]))
        (tmp_path / "two.txt").write_bytes(lines(*order[1:]))
        assert read_logs([tmp_path / "one.txt", str(tmp_path / "two.txt")]) == ([WHOLE], [])
    boards = [str(attempt.board) for _move, attempt in WHOLE.steps()]
    assert boards == ["1000/0110/0100/0000", STARTED.board, "0000/0000/0000/0000"]


def test_moves_stop_short_at_a_lost_line_and_the_totals_stand(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(lines(PIECES[0], PIECES[2]))
    (attempt,) = read_logs(tmp_path).attempts
    assert (attempt.moves, attempt.times, attempt.clicks) == (("p0.0",), (900,), 2)


def test_a_pack_level_of_format_1_has_its_mode_and_no_rules(tmp_path):
    line = '{"format":1,"player":"p","attempt":"a","started":0,"level":"shapes_01","board":"1/",'
    line += '"optimal":1,"outcome":"won","clicks":1,"hints":0,"seconds":4}'
    (tmp_path / "a.jsonl").write_text(line)
    (attempt,) = read_logs(tmp_path).attempts
    assert (attempt.mode, attempt.moves) == ("pack", ())
    with pytest.raises(InputError, match="does not give the rules of shapes_01"):
        attempt.start()
