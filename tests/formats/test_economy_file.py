import pytest

from lightsout import InputError
from lightsout.formats.campaign_file import parse_economy, read_economy
from lightsout.paths import project_folder

TEXT = (project_folder("levels") / "economy.toml").read_text(encoding="utf-8")


def test_the_shipped_prices_and_pay():
    economy = parse_economy(TEXT)
    assert (economy.hint_price, economy.skip_price, economy.failures_to_skip) == (100, 500, 3)
    pay = [(paid.xp, paid.coins) for paid in (economy.pay(3, stars) for stars in range(4))]
    assert pay == [(0, 0), (700, 150), (1000, 200), (1300, 300)]
    assert [economy.player_level(xp) for xp in (0, 2879, 2880)] == [1, 24, 25]
    assert economy.xp_for(25) == 2880


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "format 2"),
        ("hint_price = 100", "hint_price = -1", "hint_price: expected a whole number >= 1"),
        ("hint_price = 100", "hint_prize = 100", "unknown field `hint_prize`"),
        ("hint_price = 100", "hint_price = ", "line 5"),
        ("hint_price", "a." * 40 + "hint_price", "line 5: a key has too many dotted parts"),
        ("star_coins = [0, 50, 100]", "star_coins = [0, 50, 10]", "star_coins: more stars"),
        ('"levelMaster"', '"lava"', "level_rewards.50: themes[0]: invalid enum value 'lava'"),
        ("[packs.2]", "[packs.two]", "packs.two: the key must be a whole number"),
        (
            '"playerLevel", value = 25',
            '"playerLevel"',
            "packs.2: unlock[1]: playerLevel needs a value",
        ),
    ],
)
def test_a_bad_economy_is_refused_with_its_place(tmp_path, old, new, message):
    path = tmp_path / "economy.toml"
    path.write_text(TEXT.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError) as refusal:
        read_economy(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert message in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / "economy.toml"
    pasted = TEXT.replace(" = ", "\N{NO-BREAK SPACE}= ")
    path.write_text(pasted, encoding=encoding, errors="replace", newline="\r\n")
    assert read_economy(path) == parse_economy(TEXT)
