"""Our PlayMesa client by itself, against a scripted parent page."""

import pytest

from lightsout.mesa import sdk
from lightsout.mesa.sdk import sdk_source

SITE = "http://127.0.0.1:1"  # never reached: every request is answered by the test
PARENT = """<iframe src="/game"></iframe><iframe src="/stranger"></iframe><script>
    window.heard = [];
    addEventListener("message", (event) => heard.push(event.data));
    window.say = (message) => frames[0].postMessage(message, "*");
</script>"""
INIT = {"type": "mesa:init", "nonce": "n1", "config": {"env": "staging"}, "user": {"id": "u1"}}


@pytest.fixture
def page(device):
    pages = {"/": PARENT, "/game": f"<script>{sdk_source()}</script>", "/stranger": ""}
    page = device().new_page()
    page.route(
        f"{SITE}/**",
        lambda route: route.fulfill(
            content_type="text/html", body=pages[route.request.url[len(SITE) :]]
        ),
    )
    return page


def test_local_mode(page):
    page.goto(f"{SITE}/game")
    assert page.evaluate("Mesa.getEnvironment()") == "disabled"
    assert page.evaluate("Mesa.data.getItem('k')")["error"]["code"] == "not_initialized"
    assert page.evaluate("Mesa.init()") is None
    assert page.evaluate("[Mesa.getEnvironment(), Mesa.user.get().id, Mesa.user.isLoggedIn()]") == [
        "local",
        "local-user",
        False,
    ]
    assert page.evaluate("[Mesa.user.getLanguages(), Mesa.user.getLocales().slice(0, 1)]") == [
        ["en"],
        ["en_us"],
    ]
    both = "Promise.all([Mesa.data.setItem('k', 'a'), Mesa.data.setItem('k', 'b')])"
    assert page.evaluate(both) == [{"superseded": True}, {"success": True}]
    assert (
        page.evaluate("localStorage.mesa_local_k") == page.evaluate("Mesa.data.getItem('k')") == "b"
    )
    page.evaluate("localStorage.other = 1; Mesa.data.clear()")
    assert page.evaluate("Object.keys(localStorage)") == ["other"]
    submit = "Mesa.leaderboard.submit({playerName: 'a', displayValue: '1', sortValue: 1})"
    assert page.evaluate(submit)["error"]["code"] == "not_logged_in"


def test_the_wire_protocol(page):
    page.goto(f"{SITE}/")
    game, stranger = page.frames[1:]
    game.evaluate("Mesa.init()")
    assert page.evaluate("heard") == [{"source": "mesa-sdk", "type": "mesa:ready", "nonce": None}]
    stranger.evaluate(
        "message => parent.frames[0].postMessage(message, '*')", INIT | {"user": None}
    )

    # A write begun in local mode must not reach the store of a user who arrives late.
    game.evaluate("() => { window.early = Mesa.data.setItem('k', 'guest'); }")
    assert game.evaluate("Mesa.getEnvironment()") == "local"
    page.evaluate("say", INIT)
    assert game.evaluate("early")["error"]["code"] == "unauthorized"
    assert game.evaluate("[Mesa.getEnvironment(), Mesa.user.isLoggedIn()]") == ["staging", True]

    game.evaluate("() => { window.top3 = Mesa.leaderboard.getTop({limit: 999}); }")
    sent = page.wait_for_function("heard[1]").json_value()
    request_id = sent.pop("requestId")
    assert sent == {
        "source": "mesa-sdk",
        "type": "mesa:leaderboard:getTop",
        "nonce": "n1",
        "key": "default",
        "limit": 100,
    }
    page.evaluate(
        "say", {"type": "mesa:leaderboard:response", "requestId": request_id, "entries": []}
    )
    assert game.evaluate("top3") == {"entries": []}

    long_name = (
        "Mesa.leaderboard.submit({playerName: 'a'.repeat(51), displayValue: '1', sortValue: 1})"
    )
    assert game.evaluate(long_name)["error"]["code"] == "invalid_input"
    game.evaluate("() => { window.muting = new Promise((done) => Mesa.on('mute', done)); }")
    page.evaluate("say", {"type": "mesa:audio:mute", "muted": True})
    assert game.evaluate("muting") == {"muted": True}


def test_the_official_client_is_preferred(tmp_path, monkeypatch):
    monkeypatch.setattr(sdk, "project_folder", lambda name: tmp_path)
    (tmp_path / "mesa-client.js").write_text("ours")
    assert sdk_source() == "ours"
    (tmp_path / "mesa-sdk.js").write_text("official")
    assert sdk_source() == "official"
