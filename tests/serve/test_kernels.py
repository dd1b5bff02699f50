import asyncio
import subprocess
import sys

import pytest

from lightsout.serve import kernels

PROBE = """
import os, random, secrets, sys, numpy, lightsout
found = hasattr(lightsout, "left_behind"), "lightsout.ui.screens.make" in sys.modules
lightsout.left_behind = True
(*found, random.random(), numpy.random.random(), secrets.token_hex(8), os.getpid())
"""
FLOOD = """
try: bytearray(2**29); outcome = "granted"
except MemoryError: outcome = "refused"
outcome
"""


async def run_in_turn(*cells):
    """The value of each cell, run in a kernel of its own over TCP, as on Windows."""
    values = []

    def keep(message):
        if message["msg_type"] == "execute_result":
            values.append(eval(message["content"]["data"]["text/plain"]))

    try:
        for cell in cells:
            kernel = kernels.Kernel()
            await kernel.start({})
            kernel.start_channels()
            await kernel.execute_interactive(cell, output_hook=keep, timeout=60)
            kernel.stop_channels()
            kernel.stop()
    finally:
        await kernels.WARM_PARENT.stop()
    return values


@pytest.mark.parametrize("forking", sorted({kernels.CAN_FORK, False}))
def test_kernels_share_nothing_and_a_forked_one_cannot_take_the_machines_memory(
    monkeypatch, forking
):
    monkeypatch.setattr(kernels, "CAN_FORK", forking)
    first, second, *flood = asyncio.run(run_in_turn(PROBE, PROBE, *[FLOOD] * forking))
    assert first[:2] == second[:2] == (False, forking)
    assert len({*first[2:], *second[2:]}) == 8
    assert flood == ["refused"] * forking


if kernels.CAN_FORK:

    def test_the_warm_parent_has_the_late_screens_and_outlives_a_failed_fork():
        code = (
            "import os, sys; from lightsout.serve import warm_parent\n"
            "def fork(): raise OSError(12, 'No memory')\n"
            "os.fork = fork; warm_parent.main()\n"
            "for late in 'practice', 'make', 'learn.study', 'campaign.shop':\n"
            "    assert f'lightsout.ui.screens.{late}' in sys.modules, late"
        )
        said = subprocess.check_output([sys.executable, "-c", code], input="{}\n{}\n", text=True)
        assert said == "\n" + "No memory\n" * 2
