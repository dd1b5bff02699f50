"""Starts the browser. A missing one is a failure, never a skip."""

from tests.programs import find_chromium


def launch(playwright, *flags):
    path = find_chromium(playwright)
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu", *flags])
