"""The features of `play.sight` as a table, to fit the player model or to weigh presses by it."""

import numpy as np
from numpy.typing import NDArray

from lightsout.board import Board
from lightsout.play.sight import FEATURES, NO_PRESS, lights_of, sightings


def features(board: Board, last: int = NO_PRESS) -> NDArray[np.int16]:
    """Describe each of `knowledge(rules).buttons`, a row each. `last` led to the board.

    >>> centre = features(Board.parse("010/111/010"))[4]
    >>> {name: int(value) for name, value in zip(FEATURES, centre) if value}
    {'gain': 5, 'whole': 1, 'lit': 1, 'finish': 1, 'chase': 1}
    """
    gains, flags = sightings(board.rules, lights_of(board), last)
    masks = b"".join(flags.get(name, 0).to_bytes(len(board.cells), "little") for name in FEATURES)
    bits = np.unpackbits(np.frombuffer(masks, np.uint8), bitorder="little")
    table = bits.reshape(len(FEATURES), -1).T[list(gains)].astype(np.int16)
    table[:, FEATURES.index("gain")] = list(gains.values())
    return table
