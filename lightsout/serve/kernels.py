"""The kind of kernel that a player gets."""

import sys
from typing import Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager


class PlayerKernels(KernelSpecManager):
    """Always this interpreter, whatever other kernels the machine has registered."""

    def find_kernel_specs(self) -> dict[str, str]:
        return {"python3": ""}

    def get_kernel_spec(self, kernel_name: str, *_: Any) -> KernelSpec:
        return KernelSpec(
            display_name="Lights Out",
            language="python",
            argv=[
                *(sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"),
                "--HistoryManager.enabled=False",
            ],
            # The matrices are tiny, and a pool of threads for each player would only cost memory.
            env={"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        )
