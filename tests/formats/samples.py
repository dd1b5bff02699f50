"""Small good files, for the fuzz test and the benchmark."""

import json

from lightsout.gravity.level import Colour, Direction, Gem, GravityLevel, level_bytes

FLIP_ID = "3x3:d074191345d1644c17058,ff8"

_GEMS = (Gem((1, 4), Colour(0)), Gem((4, 4), Colour(0)))
_WALLS = frozenset((x, y) for x in range(6) for y in range(6) if {x, y} & {0, 5})
GRAVITY_LEVEL = level_bytes(GravityLevel(6, 6, Direction(2), _WALLS, ((2, 4),), _GEMS))


def flip_save(moves):
    head = f"SAVEFILE:1:x\nGAME    :4:Flip\nPARAMS  :4:3x3c\nDESC    :25:{FLIP_ID[4:]}\n"
    return head + "MOVE    :4:M1,1\n" * moves


def log_line(attempt):
    record = {"format": 1, "player": "p", "attempt": f"a{attempt}", "started": attempt}
    record |= {"level": "4x4_2state_01", "board": "0100/1110/0100/0000", "optimal": 1}
    return json.dumps(record | {"outcome": "won", "clicks": 3, "hints": 0, "seconds": 9}) + "\n"
