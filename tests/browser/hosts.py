"""Which hosts a test runs under in `make test`. `make thorough` runs the rest."""

import pytest

# For what the page and the game's Python do alike under both hosts.
voila_unless_thorough = pytest.mark.parametrize(
    "host",
    [
        pytest.param("served", id="voila"),
        pytest.param("zipped", id="zip", marks=pytest.mark.thorough),
    ],
    indirect=True,
)
