"""A player's kernel: the little of Jupyter's protocol that Voilà and widgets need, in one thread.

ipykernel spends several times the game's own work on each click, and starts IPython and a dozen
threads. The game needs none of that, because it only ever speaks when its page has spoken.

The kernel has one line, to the server, and answers each parcel on it with one. The first names the
notebook to run, and is answered with its output. Each of the rest is a browser's message, which can
run no code, and is answered with websocket frames that the server passes on as they are.
"""

import ast
import json
import logging
import os
import signal
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import accumulate, count, pairwise
from pathlib import Path
from typing import IO, Any

import comm
from comm.base_comm import BaseComm
from msgspec.json import encode

SIZE = struct.Struct("!I")  # of a parcel, which follows it

_PROTOCOL = "5.3"
_INFO = {
    "status": "ok",
    "protocol_version": _PROTOCOL,
    "implementation": "lightsout",
    "language_info": {"name": "python"},
}
_PARTS = ("header", "parent_header", "metadata", "content")  # of a message, before its buffers
_MAX_PARTS = 64
_TEXT_FRAME, _BINARY_FRAME = 0x81, 0x82
_MOST_RECORDS = 20  # so that no visitor can fill the log

_message_ids = count()
_said: list[tuple[str, list[bytes]]] = []  # each message's type, and its parts from the metadata on


def parcel(content: bytes) -> bytes:
    return SIZE.pack(len(content)) + content


def start_log() -> logging.Handler:
    """The server and its kernels share one log: standard error."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # Tornado warns of every malformed request, which is no fault of the host's.
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    return logging.root.handlers[0]


def prepare() -> None:
    """Give widgets our comms. This must come before ipycanvas is imported, which makes a widget."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops us
    records = count()
    start_log().addFilter(lambda _record: next(records) < _MOST_RECORDS)
    comm.create_comm = _Comm
    # IPython, which ipywidgets imports, does without these when they are missing.
    sys.modules.update(dict.fromkeys(("debugpy", "jedi")))  # type: ignore[arg-type]

    import ipywidgets

    ipywidgets.register_comm_target()


def run(incoming: IO[bytes], outgoing: IO[bytes]) -> None:
    """Serve one player, until the server closes the line or is gone itself."""
    respond = _run_notebook
    try:
        while size := incoming.read(SIZE.size):
            outgoing.write(parcel(respond(incoming.read(*SIZE.unpack(size)))))
            outgoing.flush()
            respond = _answer
    except ConnectionError:
        pass
    except Exception:
        logging.getLogger(__name__).exception("A player's kernel has failed")


def _run_notebook(request: bytes) -> bytes:
    """Gives the MIME bundle of the notebook's last line, which must be a widget."""
    path, environment = json.loads(request)
    os.environ.update(environment)
    cells = json.loads(Path(path).read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    *statements, last = ast.parse(code).body
    names = {"__name__": "__main__"}
    exec(compile(ast.Module(statements, []), path, "exec"), names)
    bundle = eval(ast.unparse(last), names)._repr_mimebundle_()
    return encode(bundle[0] if isinstance(bundle, tuple) else bundle)


class _Comm(BaseComm):
    def publish_msg(
        self,
        msg_type: str,
        data: Any = None,
        metadata: Any = None,
        buffers: Any = None,
        **keys: Any,
    ) -> None:
        _say(msg_type, {"data": data or {}, "comm_id": self.comm_id, **keys}, metadata, buffers)


def _say(kind: str, content: object, metadata: object = None, buffers: Any = None) -> None:
    _said.append((kind, [encode(metadata or {}), encode(content), *map(bytes, buffers or ())]))


def _answer(request: bytes) -> bytes:
    """A browser speaks Jupyter's binary protocol, or else JSON. Junk gets an empty answer."""
    is_json = request.startswith(b"{")
    try:
        parts = _json_parts(request) if is_json else _binary_parts(request)
        message = dict(zip(_PARTS, map(json.loads, parts[:4]), strict=True))
        kind = message["header"]["msg_type"]
    except (ValueError, LookupError, TypeError, RecursionError, struct.error):
        return b""
    _said.clear()  # of what widgets said before there was a page, which asks for every state
    comms: Any = comm.get_comm_manager()
    if kind in ("comm_open", "comm_msg", "comm_close"):
        with suppress(LookupError, TypeError):  # it names no comm
            getattr(comms, kind)(None, None, message | {"buffers": parts[4:]})
    elif kind == "comm_info_request":
        known = {name: {"target_name": one.target_name} for name, one in comms.comms.items()}
        _say("comm_info_reply", {"status": "ok", "comms": known})
    elif kind == "kernel_info_request":
        _say("kernel_info_reply", _INFO)
    _say("status", {"execution_state": "idle"})  # the page then forgets its request

    frame, frames = _json_frame if is_json else _binary_frame, []
    common = {"session": "kernel", "username": "", "version": _PROTOCOL, "date": datetime.now(UTC)}
    for kind, rest in _said:
        header = encode(common | {"msg_id": str(next(_message_ids)), "msg_type": kind})
        channel = "shell" if kind.endswith("_reply") else "iopub"
        frames.append(frame(channel, header, parts[0], *rest))
    return b"".join(frames)


def _binary_parts(message: bytes) -> list[bytes]:
    """It holds a count, as many offsets, and between those a channel and the parts."""
    (number,) = struct.unpack_from("<Q", message)
    offsets = struct.unpack_from(f"<{number}Q", message, 8) if number <= _MAX_PARTS else ()
    return [message[start:end] for start, end in pairwise(offsets[1:])]


def _json_parts(message: bytes) -> list[bytes]:
    fields = json.loads(message)
    return [json.dumps(fields[name]).encode() for name in _PARTS]


def _binary_frame(channel: str, *parts: bytes) -> bytes:
    pieces = [channel.encode(), *parts]
    offsets = [*accumulate(map(len, pieces), initial=8 * (len(pieces) + 2))]
    table = struct.pack(f"<{len(offsets) + 1}Q", len(offsets), *offsets)
    return _framed(_BINARY_FRAME, [table, *pieces])


def _json_frame(channel: str, *parts: bytes) -> bytes:
    """With buffers, it holds a count, and the offsets of the text and of each buffer."""
    message = dict(zip(_PARTS, map(json.loads, parts), strict=False), channel=channel)
    pieces = [json.dumps(message).encode(), *parts[4:]]
    if len(pieces) == 1:
        return _framed(_TEXT_FRAME, pieces)
    offsets = accumulate(map(len, pieces[:-1]), initial=4 * (len(pieces) + 1))
    table = struct.pack(f"!{len(pieces) + 1}I", len(pieces), *offsets)
    return _framed(_BINARY_FRAME, [table, *pieces])


def _framed(kind: int, pieces: Sequence[bytes]) -> bytes:
    """A whole message as a server sends it (RFC 6455, 5.2)."""
    data = b"".join(pieces)
    if len(data) < 126:
        return struct.pack("!BB", kind, len(data)) + data
    if len(data) < 2**16:
        return struct.pack("!BBH", kind, 126, len(data)) + data
    return struct.pack("!BBQ", kind, 127, len(data)) + data


if __name__ == "__main__":
    line, sys.stdout = sys.stdout.buffer, sys.stderr
    prepare()
    run(sys.stdin.buffer, line)
