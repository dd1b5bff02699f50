"""Firefox and WebKit each win a level under both hosts. `make browsers` installs and runs them."""

import os
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from lightsout import solve
from tests.browser.player import HOLD_MS, LEVELS
from tests.programs import find_firefox, find_geckodriver, find_webkit
from tests.served import Served

LEVEL = LEVELS["4x4_2state_12"]
# Which lights the canvas shows as on.
PAINTED = """
    const canvas = document.querySelector(".lo-board canvas");
    const pixel = (n) => [n % 4 + 0.25, (n >> 2) + 0.2].map((at) => (at * canvas.width) / 4);
    const red = (n) => canvas.getContext("2d").getImageData(...pixel(n), 1, 1).data[0];
    return canvas && Array.from({ length: 16 }, (_, n) => Number(red(n) > 90));
"""


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = find_firefox()
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(find_geckodriver())) as driver:
        yield driver


@pytest.fixture(scope="module")
def webkit():
    driver_path, browser, xvfb = find_webkit()
    options = webdriver.WebKitGTKOptions()
    options.binary_location = browser
    options.add_argument("--automation")
    command = [xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            env["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # a stand-in for a GPU is slow
            service = webdriver.WebKitGTKService(driver_path, env=env)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(scope="module", params=["voila", "zip"])
def host(request):
    """Its name and address. Each has a port of its own, and so its own storage in a browser."""
    flags = ("--zip", request.getfixturevalue("game_zip")) if request.param == "zip" else ()
    with Served(*flags) as served:
        yield request.param, served.url


@pytest.mark.parametrize("browser", ["firefox", "webkit"])
def test_a_level_is_won_and_kept(request, browser, host):
    name, url = host
    driver = request.getfixturevalue(browser)
    until = WebDriverWait(driver, 300, poll_frequency=0.25).until

    def sees(text):
        until(lambda _: text in driver.execute_script("return document.body?.innerText ?? ''"))

    def press(selector):
        ready = f"#lo-root:not([data-starting], [data-unseen]) {selector}"
        button = until(lambda _: driver.find_element(By.CSS_SELECTOR, ready))
        hand = ActionChains(driver, duration=0).click_and_hold(button)
        hand.pause(HOLD_MS / 1000).release().perform()

    driver.get(url)
    press(".lo-menu .lo-primary")
    press(f"[aria-label^='Level {LEVEL.number},']")
    until(lambda _: driver.execute_script(PAINTED) == list(LEVEL.board.cells))
    if folder := os.environ.get("SCREENSHOTS"):
        driver.save_screenshot(Path(folder) / f"{browser}-{name}.png")
    for row, column in solve(LEVEL.board).cells:
        press(f"[data-action='cell:{row}:{column}']")
    sees("Level Complete!")
    driver.refresh()
    sees("Level Complete!")
    driver.back()
    sees("Select Level")
    driver.back()
    total = "return document.querySelector('.lo-total strong')?.textContent"
    until(lambda _: driver.execute_script(total) == str(LEVEL.points(3)))
    driver.get("about:blank")  # or the page would keep busy beside the next test
