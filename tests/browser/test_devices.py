"""A profile that is lent again holds nothing of the test before."""

from contextlib import ExitStack

from tests.exported import FileHost

FILL = """async () => {
    localStorage.early = sessionStorage.early = document.cookie = "a=1";
    addEventListener("pagehide", () => {
        for (const due = Date.now() + 100; Date.now() < due; ); // as on a busy machine
        localStorage.late = 1;
    });
    await new Promise((resolve) => { indexedDB.open("base").onsuccess = resolve; });
    await caches.open("files");
    await navigator.serviceWorker.register("worker.js");
}"""
COUNT = """async () => ({
    local: localStorage.length,
    session: sessionStorage.length,
    cookies: document.cookie.length,
    databases: (await indexedDB.databases()).length,
    caches: (await caches.keys()).length,
    workers: (await navigator.serviceWorker.getRegistrations()).length,
    guardSpeed: Number("lightsOutGuardSpeed" in window),
})"""
MAY_PASTE = "navigator.permissions.query({ name: 'clipboard-read' }).then(({ state }) => state)"


def visit(device, host):
    """The host's page in a tab, and in another site's frame, whose storage may be kept apart."""
    alone, framing = device.new_page(), device.new_page()
    alone.goto(host.url)
    framing.goto(f"{host.url.replace('127.0.0.1', 'portal.localhost')}portal.html")
    return alone.main_frame, *framing.frames


def test_every_store_is_wiped_and_no_permission_is_passed_on(devices):
    with FileHost({"index.html": b"", "worker.js": b""}) as host:
        host.files["portal.html"] = f'<iframe src="{host.url}"></iframe>'.encode()
        with ExitStack() as returning:
            alone, *_ = frames = visit(devices.lend(returning), host)
            for frame in frames:
                frame.evaluate(FILL)
            assert all(alone.evaluate(COUNT).values())
            allowed = devices.lend(returning, permissions=["clipboard-read", "clipboard-write"])
            assert visit(allowed, host)[0].evaluate(MAY_PASTE) == "granted"

        with ExitStack() as returning:
            again, *_ = frames = visit(devices.lend(returning, real_clock=True), host)
            assert again.page.context is alone.page.context
            for frame in frames:
                assert not any(frame.evaluate(COUNT).values()), frame.evaluate(COUNT)
            assert again.evaluate(MAY_PASTE) == "prompt"
