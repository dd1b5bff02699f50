"""How a Jupyter kernel of ours is reached."""

import os
from pathlib import Path

_LONGEST_FOLDER = 85  # bytes; macOS allows a Unix socket's whole path 103


def socket_options(folder: Path, name: str) -> dict[str, str]:
    """Options for a kernel manager, which put its sockets in `folder` where the system can.

    Jupyter picks a kernel's TCP ports some time before the kernel binds them. If another program
    takes one meanwhile, the kernel dies or never answers.
    """
    stem = folder / name
    has_ipc = os.name == "posix" and len(bytes(folder)) <= _LONGEST_FOLDER
    sockets = {"transport": "ipc", "ip": str(stem)} if has_ipc else {}
    return {"connection_file": f"{stem}.json", **sockets}
