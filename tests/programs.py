"""The outside programs that the tests need. Run as a module, it installs those that are missing."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

_CHROMIUMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_OWN_NGINX = Path(sys.prefix) / "nginx"
_APT = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]


class MissingProgram(Exception):
    pass


def find_chromium(playwright):
    for path in (*map(shutil.which, _CHROMIUMS), playwright.chromium.executable_path):
        if path and Path(path).exists():
            return path
    raise MissingProgram(
        "The tests need Chromium. Put one on PATH (on Debian: sudo apt-get install chromium), "
        "or run: .venv/bin/playwright install --with-deps chromium"
    )


def find_nginx():
    folders = [os.environ["PATH"], "/usr/sbin", f"{_OWN_NGINX}/usr/sbin", f"{_OWN_NGINX}/sbin"]
    if path := shutil.which("nginx", path=os.pathsep.join(folders)):
        return path
    raise MissingProgram(
        "The tests need nginx. Put it on PATH: sudo apt-get install nginx, or brew install nginx"
    )


def _run(*command, **options):
    if shutil.which(command[0]):
        subprocess.run(command, check=False, stdout=subprocess.DEVNULL, **options)


def _apt_update():
    is_possible = shutil.which("apt-get") and os.geteuid() == 0
    if is_possible:
        _run(*_APT, "update")
    return is_possible


def _chromium_from_apt():
    if _apt_update():
        _run(*_APT, "install", "-y", "--no-install-recommends", "chromium", "fonts-liberation")


def _chromium_from_playwright():
    _run(sys.executable, "-m", "playwright", "install", "chromium")


def _nginx_from_apt():
    """Unpacked and not installed, which needs no root and starts no public web server."""
    _apt_update()
    with tempfile.TemporaryDirectory() as folder:
        _run(*_APT, "download", "nginx", cwd=folder, stderr=subprocess.DEVNULL)
        for package in Path(folder).glob("*.deb"):
            _run("dpkg-deb", "--extract", package, _OWN_NGINX)


def _nginx_from_conda():
    _run("micromamba", "create", "-y", "-p", _OWN_NGINX, "-c", "conda-forge", "nginx")


def _ensure(find, *installers):
    for install in (*installers, None):
        try:
            return find()
        except MissingProgram as advice:
            if not install:
                sys.exit(str(advice))
            install()
    return None


if __name__ == "__main__":
    with sync_playwright() as playwright:
        _ensure(lambda: find_chromium(playwright), _chromium_from_apt, _chromium_from_playwright)
    _ensure(find_nginx, _nginx_from_apt, _nginx_from_conda)
