from datetime import date, timedelta
from random import Random

from lightsout.formats.save_file import save_text
from lightsout.play import race
from lightsout.play.progress import Progress

LEAVES = [None, True, False, 0, 1, 1.0, 2, -0.0, 10**30, "", "x", [1], [1.0], [2, 1]]


def document(dice, depth):
    keys = dice.sample(["a", "b", "stars"], dice.randint(0, 3))
    return {
        key: document(dice, depth - 1) if depth and dice.random() < 0.4 else dice.choice(LEAVES)
        for key in keys
    }


def test_merging_is_commutative_associative_and_idempotent():
    dice = Random(1)
    for _ in range(1000):
        a, b, c = (Progress(document(dice, 3)) for _ in "abc")
        # Compared as text, because Python holds 1, 1.0 and True equal.
        assert save_text(a.merge(b)) == save_text(b.merge(a))
        assert save_text(a.merge(b).merge(c)) == save_text(a.merge(b.merge(c)))
        assert save_text(a.merge(a)) == save_text(a)


def test_a_level_counts_once_at_its_best():
    progress = Progress().with_stars("4x4_3state_10", 2).with_stars("4x4_3state_10", 1)
    assert progress.with_stars("6x6_2state_30", 3).total_score == 56 + 306


def test_the_tenth_level_unlocks_the_rest():
    nine = Progress({"stars": {f"4x4_2state_{n:02}": 1 for n in range(1, 27, 3)}})
    assert nine.with_stars("5x5_2state_30", 1).levels_to_unlock == 1
    assert nine.with_stars("4x4_2state_30", 1).levels_to_unlock == 0


def test_the_faster_race_wins_a_merge_whole():
    slow = race.as_save("easy", date(2027, 3, 1), "abc", (1, 2, 3, 4, 100_000))
    fast = race.as_save("easy", date(2027, 3, 1), "abc", (50, 60, 70, 80, 99_999))
    assert race.record(slow.merge(fast), "easy") == (50, 60, 70, 80, 99_999)
    assert race.record(Progress({"races": {"easy": "1 x"}}), "easy") == ()


def test_a_save_keeps_the_best_of_the_last_days_and_does_not_grow():
    days = [date(2027, 3, 1) + timedelta(n) for n in range(100)]
    progress = Progress()
    for number, day in enumerate(days):
        for time in (5000, 4000 + number, 6000):
            progress = progress.merge(race.as_save("easy", day, "abc", (1, time)))
    known = [race.day_best(progress, "easy", day, "abc") for day in days]
    assert known == [None] * 93 + [(1, 4000 + number) for number in range(93, 100)]
    assert len(progress.section("days")) == 7
    assert race.day_best(progress, "easy", days[-1] + timedelta(1), "abc") == ()
    assert race.day_best(progress, "easy", days[-1], "retuned") is None
