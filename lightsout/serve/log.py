"""The log, which the server and its kernels share: standard error."""

import logging


def start_log() -> logging.Handler:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # Tornado warns of every malformed request, which is no fault of the host's.
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    return logging.root.handlers[0]
