"""Every reader on damaged copies of a good file: an answer or an InputError, and nothing else."""

import json
import random
import re

import pytest

from lightsout import Board, InputError
from lightsout.design.building.source_files import read_curves
from lightsout.formats import pack_file
from lightsout.formats.boards import parse_boards, read_boards
from lightsout.formats.bundle_file import read_bundles
from lightsout.formats.campaign_file import read_economy, read_pack
from lightsout.formats.files import read_text
from lightsout.formats.playlog import read_logs
from lightsout.formats.save_file import MAX_LENGTH, read_save, save_text
from lightsout.gravity.level import read_levels
from lightsout.paths import project_folder
from lightsout.puzzlegen.config import read_config
from tests.formats.samples import FLIP_ID, GRAVITY_LEVEL, flip_save, log_line

LEVELS = project_folder("levels")
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#',-./019:;=[\\]x{|}\xff"),
    *(text.encode() for text in ("²", "٣", "×", "“", "\ufeff", "\u2028", "\\ud800", "board")),
    b"[" * 2000,
]
VALUES = [*b'0 -1 2 7 33 1.5 1e999 nan true null [] {} "" "a" [1] [9,1]'.split(), b"9" * 5000]


def shipped(name):
    """Without its comments, in which damage would show nothing."""
    return re.sub(rb"(?m)^#.*\n", b"", (LEVELS / name).read_bytes())


def shipped_levels(name, kept):
    pack = json.loads(shipped(name))
    return json.dumps(pack | {"levels": pack["levels"][kept]}, indent=0).encode()


def read_and_save_again(path):
    progress = read_save(read_text(path, MAX_LENGTH)).progress
    assert read_save(save_text(progress)).progress == progress
    assert progress.merge(progress).total_score >= 0


READERS = {
    "boards.txt": (read_boards, b"Title\n# note\n010\n111\n010\n\none: .#./###/.#.\n0 1\n1 1\n"),
    "boards.csv": (read_boards, b'id,size,states,board,par\n"a",2,3,0120,2\nb,3x2,2,010/111,\n'),
    "lists.txt": (read_boards, b"a = [[0, 1],\n [1, 1]]\nB = [0 1; 1 1];\n[['01', '1_']]\n"),
    "counted.txt": (read_boards, b"2\n2 3\n.*.\n***\n3\n010\n111\n010\n"),
    "levels.json": (read_boards, b'{"side":2,"stages":[{"id":1,"cells":[0,1,1,1],"goal":"on"}]}'),
    "flip.txt": (read_boards, FLIP_ID.encode()),
    "flip.sav": (read_boards, flip_save(3).encode()),
    "4x4-2.json": (pack_file.read_pack, shipped_levels("classic/4x4-2.json", slice(3))),
    "curves.toml": (lambda path: read_curves(path.parent), shipped("curves.toml")),
    "economy.toml": (read_economy, shipped("economy.toml")),
    "pack-2.json": (
        lambda path: read_pack(path, 2),
        shipped_levels("campaign/pack-2.json", slice(5, None, 4)),
    ),
    "puzzlegen.cfg": (lambda path: read_config(path, "lights"), shipped("races/puzzlegen.cfg")),
    "bundle_easy_000.json": (
        lambda path: read_bundles(path.parent),
        shipped("races/easy.jsonl").splitlines()[0],
    ),
    "level.bin": (read_levels, GRAVITY_LEVEL),
    "save.json": (read_and_save_again, b'{"format":1,"stars":{"4x4_2state_01":3},"a":{"b":[2]}}'),
    "log.jsonl": (read_logs, (log_line(1) + log_line(2)).encode()),
}


def damaged(data, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        start = chance.randrange(len(data) + 1)
        end, piece = start + chance.choice([0, 1, 1, 8]), chance.choice(PIECES)
        match chance.randrange(6):
            case 0:
                end, piece = chance.choice([end, len(data)]), b""
            case 1:
                piece = data[chance.randrange(start + 1) : start]
            case 2:
                end, piece = start + 1, chance.randbytes(1)
            case 3 | 4 if values := list(re.finditer(rb'\d+|"[^"\n]*"', data)):
                (start, end), piece = chance.choice(values).span(), chance.choice(VALUES)
        data = data[:start] + piece + data[end:]
    return data


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_gives_an_answer_or_a_message(name, tmp_path, rounds=200):
    (read, good), path, chance = READERS[name], tmp_path / name, random.Random(name)
    path.write_bytes(good)
    read(path)
    refused = 0
    for _ in range(rounds):
        path.write_bytes(damaged(good, chance))
        try:
            read(path)
        except InputError as error:
            assert str(error).startswith(str(path))
            refused += 1
    # Saves and logs give up what they can, and seldom refuse.
    assert refused or name in ("save.json", "log.jsonl")


def test_a_text_file_gives_its_own_boards_or_a_message():
    chance, read = random.Random(1), 0
    for _ in range(600):
        boards, text = [], ""
        for _ in range(chance.randint(1, 4)):
            side = chance.randint(3, 6)
            rows = ["".join(chance.choices("01", k=side)) for _ in range(side)]
            boards.append(Board.parse("/".join(rows)))
            typed = chance.choice(["/", " ", "", "\n", "\n\n"]).join(rows)
            if chance.random() < 0.3:
                typed = typed.replace("0", ".").replace("1", "#")
            before = ["", "", "\n", "Level 2\n", "# a note\n", "Board\n", "Next: ", "try "]
            text += f"{chance.choice(before)}{typed}\n" + chance.choice(["\n", "\n", ""])
        try:
            found = parse_boards(text)
        except InputError:
            continue
        assert [entry.board for entry in found] == boards, text
        read += 1
    assert read > 250
