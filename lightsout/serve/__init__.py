"""`lightsout play`: Voilà's launcher, the server of an exported zip, and the local portal."""

import logging


def start_log() -> logging.Handler:
    """The server and its kernels share one log: standard error."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # Tornado warns of every malformed request, which is no fault of the host's.
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    return logging.root.handlers[0]
