import asyncio
import subprocess
import sys

import pytest
from jupyter_client import AsyncKernelManager

from lightsout.serve import kernels

PROBE = """
import os, random, secrets, sys, numpy, lightsout
print(hasattr(lightsout, "left_behind"), "lightsout.ui" in sys.modules)
print(random.random(), numpy.random.random(), secrets.token_hex(8), os.getpid())
lightsout.left_behind = True
"""


async def probe(code=PROBE):
    manager = AsyncKernelManager(kernel_spec_manager=kernels.PlayerKernels())
    await manager.start_kernel()
    client, said = manager.client(), []
    client.start_channels()
    await client.wait_for_ready(60)
    await client.execute_interactive(
        code, output_hook=lambda m: said.append(m["content"].get("text", ""))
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


if kernels.CAN_FORK:

    def test_a_forked_kernel_cannot_take_the_machines_memory():
        async def flood():
            try:
                return await probe("try: bytearray(2**29)\nexcept MemoryError: print('refused')")
            finally:
                await kernels.WARM_PARENT.stop()

        assert asyncio.run(flood()) == ["refused"]

    def test_the_warm_parent_outlives_a_failed_fork():
        code = (
            "import os; from lightsout.serve import warm_parent\n"
            "def fork(): raise OSError(12, 'No memory')\n"
            "os.fork = fork; warm_parent.main()"
        )
        said = subprocess.check_output([sys.executable, "-c", code], input="{}\n{}\n", text=True)
        assert said == "No memory\n" * 2
