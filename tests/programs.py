"""The outside programs that the tests need. Run as a module, it installs those that are missing."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from lightsout import InputError
from lightsout.export import downloads

# The headless shell is Chromium without its own window, which makes a page four times cheaper.
_SHELL = "chromium-headless-shell"
_CHROMIUMS = (_SHELL, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_OWN_NGINX = Path(sys.prefix) / "nginx"
_OWN_NODE = Path(sys.prefix) / "node"
_OWN_GECKODRIVER = Path(sys.prefix) / "geckodriver"
_WEBKIT = ["webkit2gtk-driver", "xvfb", "xauth", "dbus-x11"]
_WEBKIT += ["gstreamer1.0-plugins-base", "gstreamer1.0-plugins-good"]
_NOTO = ["fonts-noto-core", "fonts-noto-cjk"]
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


def find_fonts():
    """Without them, text would be measured as empty boxes. macOS and Windows bring their own."""
    for language in ("ar", "bn", "hi", "ja", "ko", "ta", "th") if sys.platform == "linux" else ():
        listing = ["fc-list", f":lang={language}"]
        if not shutil.which("fc-list") or b"Noto" not in subprocess.check_output(listing):
            raise MissingProgram(f"The tests need fonts: sudo apt-get install {' '.join(_NOTO)}")


def find_nginx():
    folders = [os.environ["PATH"], "/usr/sbin", f"{_OWN_NGINX}/usr/sbin", f"{_OWN_NGINX}/sbin"]
    if path := shutil.which("nginx", path=os.pathsep.join(folders)):
        return path
    raise MissingProgram(
        "The tests need nginx. Put it on PATH: sudo apt-get install nginx, or brew install nginx"
    )


def find_node():
    try:
        return downloads.find_node()
    except InputError as advice:
        raise MissingProgram(str(advice)) from None


def find_firefox():
    if path := shutil.which("firefox-esr") or shutil.which("firefox"):
        return path
    raise MissingProgram("The tests need Firefox on PATH: sudo apt-get install firefox-esr")


def find_geckodriver():
    if path := shutil.which("geckodriver") or shutil.which(_OWN_GECKODRIVER / "bin/geckodriver"):
        return str(path)
    raise MissingProgram(
        "The tests need geckodriver on PATH: conda install -c conda-forge geckodriver"
    )


def find_webkit():
    """Its driver, its browser, and the virtual screen that it needs."""
    browser = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    if all(found := (shutil.which("WebKitWebDriver"), browser, shutil.which("Xvfb"))):
        return tuple(map(str, found))
    raise MissingProgram(f"The tests need WebKit: sudo apt-get install {' '.join(_WEBKIT)}")


def _run(*command, **options):
    if shutil.which(command[0]):
        subprocess.run(command, check=False, stdout=subprocess.DEVNULL, **options)


def _apt_update():
    is_possible = shutil.which("apt-get") and os.geteuid() == 0
    if is_possible:
        _run(*_APT, "update")
    return is_possible


def _from_apt(*packages):
    if _apt_update():
        _run(*_APT, "install", "-y", "--no-install-recommends", *packages)


def _from_conda(folder, package):
    _run("micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", package)


def _node_from_conda():
    """Linked in beside Python, where the export looks too."""
    _from_conda(_OWN_NODE, "nodejs")
    for name in ("node", "npm"):
        if (program := _OWN_NODE / "bin" / name).exists():
            Path(sys.executable).with_name(name).symlink_to(program)


def _chromium_from_playwright():
    _run(sys.executable, "-m", "playwright", "install", "chromium")


def _nginx_from_apt():
    """Unpacked and not installed, which needs no root and starts no public web server."""
    _apt_update()
    with tempfile.TemporaryDirectory() as folder:
        _run(*_APT, "download", "nginx", cwd=folder, stderr=subprocess.DEVNULL)
        for package in Path(folder).glob("*.deb"):
            _run("dpkg-deb", "--extract", package, _OWN_NGINX)


def _ensure(find, *installers):
    for install in (*installers, None):
        try:
            return find()
        except MissingProgram as advice:
            if not install:
                sys.exit(str(advice))
            install()
    return None


def _ensure_basics():
    if not shutil.which(_SHELL):
        _from_apt(_SHELL, "fonts-liberation", *_NOTO)
    with sync_playwright() as playwright:
        _ensure(partial(find_chromium, playwright), _chromium_from_playwright)
    _ensure(find_fonts, partial(_from_apt, "fontconfig", *_NOTO))
    _ensure(find_nginx, _nginx_from_apt, partial(_from_conda, _OWN_NGINX, "nginx"))
    _ensure(find_node, _node_from_conda, partial(_from_apt, "nodejs", "npm"))


def _ensure_other_browsers():
    _ensure(find_firefox, partial(_from_apt, "firefox-esr"))
    _ensure(find_geckodriver, partial(_from_conda, _OWN_GECKODRIVER, "geckodriver"))
    _ensure(find_webkit, partial(_from_apt, *_WEBKIT))


if __name__ == "__main__":
    _ensure_other_browsers() if "browsers" in sys.argv else _ensure_basics()
