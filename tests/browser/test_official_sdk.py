"""The page's guard against an SDK that sends a waiting write to whoever is signed in by then."""

from pathlib import Path

import pytest

import lightsout

SITE = "http://127.0.0.1:1"  # never reached: every request is answered by the test
SCRIPTS = Path(lightsout.__file__).parent / "ui/runtime/scripts"
# It behaves as PlayMesa's own client is described to, with the portal's store built in.
PAGE = """<script>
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


def with_sdk(device):
    page = device().new_page()
    page.route(f"{SITE}/", lambda route: route.fulfill(content_type="text/html", body=PAGE))
    page.route(
        f"{SITE}/*.js", lambda route: route.fulfill(path=SCRIPTS / Path(route.request.url).name)
    )
    page.goto(SITE)
    return page


@pytest.mark.parametrize(
    ("users", "portal", "landed"),
    [
        (["ada"], {}, ["ada", "hers"]),
        (["", "ben"], {"readMs": 1500}, ["ben", "his"]),
        (["ben"], {"failures": 1}, ["ben", "his"]),
        (["ben", "cy"], {"readMs": 100}, ["cy", ""]),
    ],
)
def test_a_waiting_write_reaches_no_other_account(device, users, portal, landed):
    page = with_sdk(device)
    page.evaluate(SWITCH, [users, portal])
    page.wait_for_function("landed.length")
    assert page.evaluate("landed") == [landed]


def test_an_sdk_with_no_audio_and_no_events_is_not_muted(device):
    use = """async () => {
        const portal = await (await import("/portal.js")).openPortal(Mesa);
        portal.report("loadingEnd");
        return portal.isMuted();
    }"""
    assert with_sdk(device).evaluate(use) is False
