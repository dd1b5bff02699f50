"""Our PlayMesa client against a scripted parent, and the page's guard against PlayMesa's own."""

from pathlib import Path

import pytest

import lightsout
from lightsout.mesa import sdk
from lightsout.mesa.sdk import sdk_source
from tests.browser.player import new_device

SITE = "http://127.0.0.1:1"  # never reached: every request is answered by the test
PARENT = """<iframe src="/game"></iframe><iframe src="/stranger"></iframe><script>
    window.heard = [];
    addEventListener("message", (event) => heard.push(event.data));
    window.say = (message) => frames[0].postMessage(message, "*");
</script>"""
INIT = {"type": "mesa:init", "nonce": "n1", "config": {"env": "staging"}, "user": {"id": "u1"}}
SCRIPTS = Path(lightsout.__file__).parent / "ui/runtime/scripts"
# It behaves as PlayMesa's own client is described to: a waiting write goes to whoever is signed in
# by then. The portal's store is built in.
OFFICIAL = """<script>
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const waiting = {};
    Object.assign(window, {user: "ada", store: {ben: "his"}, landed: [], readMs: 0, failures: 0});
    addEventListener("message", ({data}) => { user = data; });
    window.Mesa = {
        init() {},
        user: {isLoggedIn: () => Boolean(user), get: () => ({id: user, username: user})},
        data: {
            async getItem() {
                const reader = user;
                await pause(readMs);
                return failures-- > 0 ? {error: {code: "timeout"}} : (store[reader] ?? null);
            },
            setItem: (key, text) => new Promise((resolve) => {
                clearTimeout(waiting[key]?.timer);
                waiting[key]?.resolve({superseded: true});
                const send = () => {
                    landed.push([user, (store[user] = text)]);
                    resolve({success: true});
                };
                waiting[key] = {resolve, timer: setTimeout(send, 1000)};
            }),
        },
    };
</script>"""
SWITCH = """async ([users, portal]) => {
    Object.assign(window, portal);
    const {call} = await (await import("/portal.js")).openPortal(Mesa);
    call("member", "ada", "data.setItem", "save", "hers");
    for (const next of users) postMessage(next, "*");
}"""


@pytest.fixture(scope="module")
def page(browser):
    pages = {"": PARENT, "game": f"<script>{sdk_source()}</script>", "official": OFFICIAL}

    def answer(route):
        name = route.request.url.removeprefix(f"{SITE}/")
        if name.endswith(".js"):
            route.fulfill(path=SCRIPTS / name)
        else:
            route.fulfill(content_type="text/html", body=pages.get(name, ""))

    with new_device(browser) as context:
        context.route(f"{SITE}/**", answer)
        context.clock.install()  # which runs as usual, and can be hurried
        yield context.new_page()


def test_local_mode(page):
    page.goto(f"{SITE}/game")
    page.evaluate("localStorage.clear()")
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


@pytest.mark.parametrize(
    ("users", "portal", "landed"),
    [
        (["ada"], {}, ["ada", "hers"]),
        (["", "ben"], {"readMs": 1500}, ["ben", "his"]),
        (["ben"], {"failures": 1}, ["ben", "his"]),
        (["ben", "cy"], {"readMs": 100}, ["cy", ""]),
    ],
)
def test_a_waiting_write_reaches_no_other_account(page, users, portal, landed):
    page.goto(f"{SITE}/official")
    page.evaluate(SWITCH, [users, portal])
    page.wait_for_function("last => user === last", arg=users[-1])
    page.clock.run_for(10_000)
    assert page.evaluate("landed") == [landed]


def test_an_sdk_with_no_audio_and_no_events_is_not_muted(page):
    use = """async () => {
        const portal = await (await import("/portal.js")).openPortal(Mesa);
        portal.report("loadingEnd");
        return portal.isMuted();
    }"""
    page.goto(f"{SITE}/official")
    assert page.evaluate(use) is False
