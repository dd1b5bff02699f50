"""The real JupyterLab, on a copy of the notebooks and levels, and a designer's ways with it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

from playwright.sync_api import expect

from tests.browser.player import DESKTOP
from tests.design.sample_levels import sample_folder
from tests.kernels import jupyter_environment
from tests.served import free_port, is_listening, wait_until

_TOKEN = "workbench-test"
# With no graphics card, each frame of a hover's fading or of a progress bar is costly.
_STILL = "* { transition: none !important } progress { appearance: none }"


@contextmanager
def running_lab(root, home):
    """`lightsout lab` in the workspace `root`: its address, and its levels folder."""
    port, log = free_port(), home / "server.log"
    command = ["-m", "lightsout", "lab", "--folder", root, "--no-browser", "--port", str(port)]
    with jupyter_environment() as jupyter, log.open("w") as output:
        environment = jupyter | {"JUPYTER_TOKEN": _TOKEN}
        server = subprocess.Popen(
            [sys.executable, *command], env=environment, stdout=output, stderr=output
        )
        try:
            sample = sample_folder(home)  # while the server starts
            wait_until(lambda: is_listening(port) or server.poll() is not None, 90)
            assert server.poll() is None, log.read_text()
            folder = shutil.copytree(sample, root / "levels", dirs_exist_ok=True)
            start = "lab/tree/notebooks/00-start.ipynb"
            yield f"http://127.0.0.1:{port}/{start}?reset&token={_TOKEN}", folder
        finally:
            server.terminate()
            server.wait(30)


def end_kernels(page, notebook=""):
    """That notebook's or else all, so that no tool goes on working beside the next tests."""
    sessions, token = urljoin(page.url, "/api/sessions"), {"token": _TOKEN}
    for session in page.request.get(sessions, params=token).json():
        if notebook in session["path"]:
            assert page.request.delete(f"{sessions}/{session['id']}", params=token).ok


def in_front(page, notebook):
    page.locator(".lm-DockPanel-tabBar [role=tab]", has_text=notebook).click()


def open_tool(page, name, title=None):
    """Follow the start notebook's link and run the cells, as a designer does; the tool."""
    notebook = f"tool-{name.replace(' ', '-')}"
    in_front(page, "00-start")
    page.add_style_tag(content=_STILL)
    page.locator(f".jp-Notebook a[href*='{notebook}']", has_text=f"the {name}").first.click()
    status = page.locator("#jp-main-statusbar")
    status.get_by_text(notebook).wait_for()
    status.get_by_text("| Idle").wait_for()
    panel = page.get_by_role("tabpanel", name=notebook)
    panel.locator(".jp-MarkdownCell .jp-InputPrompt").first.click()
    for count in (1, 2):
        status.get_by_text(f"Cell {count}/").wait_for()
        page.keyboard.press("Shift+Enter")
    # Not within the panel, since each later step would look through all of Lab for its role.
    tool = page.locator(".lo-wb", has=page.locator(".lo-wb-header h2", has_text=title or name))
    tool.wait_for()
    expect(page.locator(".Toastify__toast")).to_have_count(0)  # JupyterLab's offer of news
    return tool


def answered(tool):
    is_idle = "() => !document.querySelector('.lo-wb[data-awaiting]')"
    tool.page.wait_for_function(is_idle, polling=25)


def press(tool, name, *, again_after=None):
    """Click as a hand does. With `again_after` milliseconds, it is a double click."""
    target = tool.get_by_role("button", name=name, exact=True)
    is_guarded = target.get_attribute("data-once") is not None
    target.click(delay=100)
    if again_after is not None:
        tool.page.wait_for_timeout(again_after)
        tool.page.mouse.down(click_count=2)
        tool.page.mouse.up(click_count=2)
    answered(tool)
    if is_guarded:  # for a moment, the frame takes a click nearby for half of a double one
        tool.page.wait_for_timeout(800 - (again_after or 0))


def fill(tool, label, text):
    tool.get_by_label(label, exact=True).fill(text)
    tool.get_by_label(label, exact=True).press("Tab")
    answered(tool)


def keep_picture(tool, name):
    """Set SCREENSHOTS to a folder to keep a picture of the whole tool."""
    if folder := os.environ.get("SCREENSHOTS"):
        tool.page.set_viewport_size({"width": DESKTOP[0], "height": 1500})
        tool.page.wait_for_timeout(500)
        tool.screenshot(path=Path(folder) / f"{name}.png")
        tool.page.set_viewport_size({"width": DESKTOP[0], "height": DESKTOP[1]})
