import asyncio

import pytest
from jupyter_client import AsyncKernelManager

from lightsout.serve import kernels

PROBE = """
import os, random, secrets, sys, numpy, lightsout
print(hasattr(lightsout, "left_behind"), "lightsout.ui" in sys.modules)
print(random.random(), numpy.random.random(), secrets.token_hex(8), os.getpid())
lightsout.left_behind = True
"""


async def probe():
    manager = AsyncKernelManager(kernel_spec_manager=kernels.PlayerKernels())
    await manager.start_kernel()
    client, said = manager.client(), []
    client.start_channels()
    await client.wait_for_ready(60)
    await client.execute_interactive(
        PROBE, output_hook=lambda m: said.append(m["content"].get("text", ""))
    )
    client.stop_channels()
    await manager.shutdown_kernel(now=True)
    return "".join(said).split()


@pytest.mark.parametrize("forking", sorted({kernels.CAN_FORK, False}))
def test_kernels_share_no_state_and_no_random_numbers(monkeypatch, forking):
    monkeypatch.setattr(kernels, "CAN_FORK", forking)

    async def two_in_turn():
        try:
            return await probe(), await probe()
        finally:
            await kernels.WARM_PARENT.stop()

    first, second = asyncio.run(two_in_turn())
    assert first[:2] == second[:2] == ["False", str(forking)]
    assert len({*first[2:], *second[2:]}) == 8
