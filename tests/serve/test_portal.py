import sqlite3

import msgspec
import pytest

from lightsout import InputError
from lightsout.serve import portal
from lightsout.serve.portal import PortalStore, Request, answer


@pytest.fixture
def ask(tmp_path):
    """Each request opens the database anew, so every answer has come from the file."""

    def ask(user, kind, **fields):
        request = msgspec.convert({"type": f"mesa:{kind}", "user": user}, Request)
        return answer(PortalStore(tmp_path / "db"), msgspec.structs.replace(request, **fields))

    return ask


def submit(ask, user, value):
    entry = {"player_name": user or "?", "display_value": str(value), "sort_value": float(value)}
    return ask(user, "leaderboard:submit", **entry)


def test_data_belongs_to_its_user(ask):
    sly = "x' OR '1'='1"
    for user, key in (("ada", "a"), ("ada", "b"), (sly, "a")):
        assert ask(user, "data:set", key=key, value=user) == {"success": True}
    ask("ada", "data:remove", key="a")
    assert [ask("ada", "data:get", key=key)["value"] for key in "ab"] == [None, "ada"]
    ask(sly, "data:clear")
    assert [ask(user, "data:get", key="b")["value"] for user in ("ada", sly)] == ["ada", None]
    assert ask(None, "data:get")["error"]["code"] == "not_logged_in"
    assert ask("ada", "data:set", value="x" * 2**20)["error"]["code"] == "quota_exceeded"
    assert ask("ada", "data:set")["error"]["code"] == "invalid_input"


def test_an_unknown_request_is_invalid_even_from_a_guest(ask):
    with pytest.raises(msgspec.ValidationError):
        ask(None, "data:getAll")


def test_a_leaderboard_keeps_each_users_best(ask, monkeypatch):
    monkeypatch.setattr(portal, "BOARD_ROWS", 70)
    for n in range(71):
        submit(ask, f"p{n}", n)
    assert submit(ask, "p40", 3) == {
        "success": True,
        "rank": 31,
        "isNewBest": False,
        "onLeaderboard": True,
    }
    assert not submit(ask, "late", 1)["onLeaderboard"]
    around = ask("p40", "leaderboard:get")
    assert [row["rank"] for row in around["entries"]] == list(range(7, 57))
    assert [row["playerName"] for row in around["entries"] if row["isCurrentUser"]] == ["p40"]
    assert submit(ask, "p40", 70)["rank"] == 2
    assert [row["playerName"] for row in ask(None, "leaderboard:getTop", limit=0)["entries"]] == [
        "p70"
    ]


def test_a_foreign_file_is_left_alone(tmp_path):
    (tmp_path / "text").write_text("not a database, " * 20)
    sqlite3.connect(tmp_path / "other").execute("CREATE TABLE mine (x)")
    for name in ("text", "other"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=name):
            PortalStore(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
