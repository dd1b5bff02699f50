"""Finds Chromium for the tests. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
ADVICE = (
    "The browser tests need Chromium. Put one on PATH (on Debian: sudo apt-get install chromium), "
    "or run: .venv/bin/playwright install --with-deps chromium"
)


def find(playwright):
    candidates = [*map(shutil.which, NAMES), playwright.chromium.executable_path]
    return next((path for path in candidates if path and Path(path).exists()), None)


def launch(playwright, *flags):
    if not (path := find(playwright)):
        raise RuntimeError(ADVICE)
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu", *flags])


def install():
    installers = [[[sys.executable, "-m", "playwright", "install", "chromium"]]]
    if shutil.which("apt-get") and os.geteuid() == 0:
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        installers.insert(0, [[*apt, "update"], [*apt, "install", "-y", "chromium"]])
    with sync_playwright() as playwright:
        while not find(playwright):
            if not installers:
                sys.exit(ADVICE)
            for command in installers.pop(0):
                subprocess.run(command, check=False)


if __name__ == "__main__":
    install()
