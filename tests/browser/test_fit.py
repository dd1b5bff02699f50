"""Every screen and card fits the room that there is, from the smallest phone to a monitor."""

import os
from pathlib import Path

import pytest

from tests.browser.player import DESKTOP, MONITOR, PHONE, SIDEWAYS, new_device
from tests.browser.proofs import Proofs
from tests.ui.tour import MEASURED, toured

SMALLEST, TABLET = (320, 548), (768, 1024)
SIZES = (
    *(SMALLEST, (375, 553), PHONE, (390, 720), (412, 732)),
    *((568, 320), SIDEWAYS, (844, 390)),
    *(TABLET, DESKTOP),
)
SWEPT = "en", "de", "ar"


@pytest.fixture(scope="module")
def proofs(browser):
    with new_device(browser) as context:
        yield Proofs(context)


def faults(proofs, code, tightest, others=()):
    """Every text and level is tried at the tightest sizes, and every layout at the others.

    Gives where each fault was first seen. Set SCREENSHOTS to a folder to keep every picture.
    """
    stops, found = toured().stops, {}
    proofs.load([stop.markup[code] for stop in stops])
    for size in (*tightest, *others):
        numbers = [n for n, stop in enumerate(stops) if size in tightest or stop.has_new_part]
        at = "{}x{}".format(*size)
        for number, its_faults in zip(numbers, proofs.faults(size, numbers), strict=True):
            for fault in its_faults:
                found.setdefault(fault, (at, stops[number].link))
            if folder := os.environ.get("SCREENSHOTS"):
                proofs.show(size, stops[number].markup[code])
                proofs.page.screenshot(path=Path(folder) / f"{code}-{at}-{number:03}.png")
    return found


@pytest.mark.parametrize("code", MEASURED)
def test_every_screen_fits(proofs, code):
    if code not in SWEPT:
        assert faults(proofs, code, [PHONE]) == {}
        return
    tightest = (SMALLEST, SIDEWAYS) if code == "de" else (SMALLEST,)  # German is the longest
    assert faults(proofs, code, tightest, [size for size in SIZES if size not in tightest]) == {}


def test_every_screen_fits_in_a_larger_font(proofs):
    with proofs.styled(".lo-stage { font-family: Noto Sans !important }"):
        assert faults(proofs, "en", [(375, 553)]) == {}


def showing(part):
    screens = (stop.markup["en"] for stop in toured().stops)
    return next(html for html in screens if part in html and " inert=" not in html)


def test_screens_grow_with_the_page(proofs):
    for width, height in (TABLET, DESKTOP, MONITOR):
        proofs.show((width, height), showing("lo-lobby"))
        card = proofs.page.locator(".lo-lobby > .lo-card").bounding_box()
        assert card["y"] < height / 2 < card["y"] + card["height"], width
        assert proofs.page.locator(".lo-primary").bounding_box()["height"] >= height / 16, width
    proofs.show(MONITOR, showing("lo-racing"))
    assert proofs.page.locator(".lo-board").bounding_box()["height"] > 0.85 * MONITOR[1]


@pytest.mark.parametrize(
    ("part", "style", "fault"),
    [
        ("lo-racing", ".lo-stat { white-space: nowrap; letter-spacing: 2em }", "clipped"),
        ("lo-racing", ".lo-footer { margin-top: -40px }", "overlap"),
        ("lo-racing", ".lo-stat { font-size: 10px }", "tiny"),
        ("lo-racing", ".lo-round { min-width: 40px }", "small: Mute"),
        ("lo-racing", ".lo-toast { inset: auto 0 20px }", ".lo-toast covers lo-footer"),
        ("lo-offered", ".lo-lesson-offer { translate: 0 -20px }", ".lo-offered covers lo-round"),
        ("lo-tray", ".lo-tools { height: 180px }", "small: the lights"),
        ("lo-tray", ".lo-tools { height: 400px }", "spills"),
    ],
)
def test_the_measure_finds_each_kind_of_fault(proofs, part, style, fault):
    proofs.load([showing(part)])
    with proofs.styled(f"#root {style}"):
        [found] = proofs.faults(SMALLEST, [0])
    assert any(text.startswith(fault) for text in found), found
