import socket
from contextlib import ExitStack

import pytest
from jupyter_client import KernelManager

from lightsout.serve.kernels import socket_options
from tests.kernels import SocketKernels


def test_a_kernel_answers_though_its_port_numbers_are_taken():
    with ExitStack() as stack:
        taken = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        manager = SocketKernels(iopub_port=taken.getsockname()[1], cache_ports=False)
        manager.start_kernel()
        stack.callback(manager.shutdown_kernel, now=True)
        client = manager.client()
        client.start_channels()
        stack.callback(client.stop_channels)
        client.wait_for_ready(60)
        assert client.kernel_info(reply=True, timeout=60)["content"]["status"] == "ok"


@pytest.mark.parametrize(("length", "transport"), [(85, "ipc"), (86, "tcp")])
def test_a_folder_too_long_for_a_socket_gets_ports(tmp_path, length, transport):
    folder = tmp_path.parents[-1] / ("a" * (length - 1))
    assert KernelManager(**socket_options(folder, "1")).transport == transport
