"""The tests' browser profiles. A cold one doubles the cost of a visit, so each is used again."""

from collections import defaultdict
from contextlib import ExitStack, suppress

from playwright.sync_api import Error

from tests.browser.player import PHONE, new_context, prepare


class Devices:
    """Lends profiles, and wipes them when they come back."""

    def __init__(self, browser):
        self._browser, self._idle = browser, defaultdict(list)

    def lend(self, returning: ExitStack, size=PHONE, save=None, real_clock=False, **options):
        """Takes the arguments of `new_device`. The profile comes back when `returning` closes."""
        idle = self._idle[repr((size, sorted(options.items())))]
        context = idle.pop() if idle else self._new(size, options)
        returning.callback(idle.append, context)
        device = _Lent(context, returning)
        returning.callback(_wipe, context)
        prepare(device, save, real_clock)
        return device

    def _new(self, size, options):
        """A blank tab on the servers' site keeps its process alive, with the compiled scripts."""
        context = new_context(self._browser, size, **options)
        keeper = context.new_page()
        keeper.route("**", lambda route: route.fulfill(body=""))
        keeper.goto("http://127.0.0.1/")
        return context


def _wipe(context):
    keeper, *tabs = context.pages
    for tab in tabs:
        for frame in tab.main_frame.child_frames:
            _unload(frame)
        tab.close()
    context.unroute_all(behavior="ignoreErrors")
    context.set_offline(False)
    session = context.new_cdp_session(keeper)
    session.send("Storage.clearDataForOrigin", {"origin": "*", "storageTypes": "all"})
    session.detach()


def _unload(frame):
    """Closing a tab does not wait for another site's frame, which could write after the wipe."""
    leaving = frame.expect_navigation(url="about:blank", wait_until="commit", timeout=10_000)
    with suppress(Error), leaving:  # the frame may be reloading by itself
        frame.evaluate("() => { setTimeout(() => location.replace('about:blank')); }")


class _Lent:
    """As much of a BrowserContext as can be undone."""

    def __init__(self, context, returning):
        self._context, self._returning = context, returning
        self.new_page = context.new_page
        self.route, self.unroute_all = context.route, context.unroute_all

    def add_init_script(self, script):
        self._returning.enter_context(self._context.add_init_script(script))

    def expose_function(self, name, function):
        self._returning.enter_context(self._context.expose_function(name, function))

    def on(self, event, listener):
        self._context.on(event, listener)
        self._returning.callback(self._context.remove_listener, event, listener)
