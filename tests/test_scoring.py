import pytest

from lightsout import InputError, score, stars
from lightsout.scoring import Thresholds


@pytest.mark.parametrize(
    ("moves", "optimal", "hints", "expected"),
    [
        (10, 10, 0, 3),
        (11, 10, 0, 3),
        (10, 9, 0, 2),  # exactly 90% is not above it
        (14, 10, 0, 2),
        (10, 7, 0, 1),
        (500, 1, 0, 1),
        (10, 10, 1, 2),
        (20, 10, 1, 1),
        (10, 10, 2, 1),
        (10, 10, 3, 1),
    ],
)
def test_stars(moves, optimal, hints, expected):
    assert stars(moves, optimal, hints) == expected


def test_other_thresholds():
    assert stars(10, 6, thresholds=Thresholds(three=55, two=30)) == 3
    with pytest.raises(InputError, match="two = 80 and three = 70"):
        Thresholds(three=70, two=80)


def test_scores():
    assert [score(1, 4, 2, 1), score(10, 4, 3, 2), score(30, 6, 2, 3)] == [5, 56, 306]
    with pytest.raises(InputError):
        score(1, 4, 2, 4)
