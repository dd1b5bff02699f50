import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch

# A kernel can take long to start while the other test worker has both cores.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    # Playwright holds the thread's event loop, so it must be gone before other kinds of test run.
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()
