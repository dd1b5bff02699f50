"""A player's kernel: the little of Jupyter's protocol that Voilà and widgets need, in one thread.

ipykernel spends several times the game's own work on each click, and starts IPython and a dozen
threads. The game needs none of that, because it only ever speaks when its page has spoken.

Voilà runs the notebook here as it would in any kernel. A browser's messages come through relay.py
in one frame, after the connection's key. They can run no code, and their whole answer is one frame.
"""

import ast
import hmac
import json
import logging
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

import comm
import msgspec
import psutil
import zmq
from comm.base_comm import BaseComm
from jupyter_client.jsonutil import json_default
from jupyter_client.session import Session

from lightsout.serve import start_log

_PROTOCOL = "5.3"
_CHECK_SERVER_MS = 3000
_MOST_RECORDS = 20  # so that no visitor can fill the log
_INFO = {
    "status": "ok",
    "protocol_version": _PROTOCOL,
    "implementation": "lightsout",
    "language_info": {"name": "python"},
}

_log = logging.getLogger(__name__)
_pack = msgspec.json.Encoder(enc_hook=json_default).encode
_message_ids = count()
_said: list[tuple[str, list[bytes]]] = []  # each message's type, and its parts from the metadata on


def _say(kind: str, content: object, metadata: object = None, buffers: Any = None) -> None:
    _said.append((kind, [_pack(metadata or {}), _pack(content), *map(bytes, buffers or ())]))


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


class _Kernel:
    def __init__(self, connection: dict[str, Any], server: psutil.Process) -> None:
        self._server, self._names = server, {"__name__": "__main__"}
        self._session = Session(key=connection["key"].encode())
        context = zmq.Context()
        context.setsockopt(zmq.RCVTIMEO, _CHECK_SERVER_MS)
        self._shell, self._iopub = context.socket(zmq.ROUTER), context.socket(zmq.XPUB)
        self._shell.bind(address(connection, "shell"))
        self._iopub.bind(address(connection, "iopub"))

    def serve(self) -> None:
        self._receive(self._iopub)  # Voilà's subscription, before which output would be lost
        key = self._session.key
        while True:
            sender, *parts = self._receive(self._shell)
            if len(parts) > 1:
                self._execute(sender, parts)
            elif hmac.compare_digest(parts[0][: len(key)], key):
                messages = _answer(msgspec.msgpack.decode(parts[0][len(key) :]))
                self._shell.send(sender, zmq.SNDMORE)
                self._shell.send(msgspec.msgpack.encode(messages))

    def _receive(self, socket: zmq.Socket[bytes]) -> list[bytes]:
        """The next message. A kernel whose server has gone ends here."""
        while True:
            with suppress(zmq.Again):
                return socket.recv_multipart()
            if not is_alive(self._server):
                sys.exit()

    def _execute(self, sender: bytes, parts: list[bytes]) -> None:
        request = self._session.deserialize(self._session.feed_identities(parts)[1])

        def publish(kind: str, **content: object) -> None:
            self._session.send(self._iopub, kind, content, request)

        if (shown := _run_cell(request["content"]["code"], self._names)) is not None:
            publish("execute_result", data=_mime_bundle(shown), metadata={}, execution_count=1)
        publish("status", execution_state="idle")
        reply = {"status": "ok", "execution_count": 1}
        self._session.send(self._shell, "execute_reply", reply, request, sender)


def _answer(parts: list[bytes]) -> list[tuple[str, list[bytes]]]:
    """The messages that answer one of a browser's, each as its channel and its parts."""
    try:
        header, _parent, metadata, content = (json.loads(part) for part in parts[:4])
        kind = header["msg_type"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
    _said.clear()  # of what widgets said before there was a page, which asks for every state
    comms: Any = comm.get_comm_manager()
    message = {"header": header, "metadata": metadata, "content": content, "buffers": parts[4:]}
    if kind in ("comm_open", "comm_msg", "comm_close"):
        with suppress(LookupError, TypeError):  # it names no comm
            getattr(comms, kind)(None, None, message)
    elif kind == "comm_info_request":
        known = {name: {"target_name": one.target_name} for name, one in comms.comms.items()}
        _say("comm_info_reply", {"status": "ok", "comms": known})
    elif kind == "kernel_info_request":
        _say("kernel_info_reply", _INFO)
    _say("status", {"execution_state": "idle"})  # the page then forgets its request

    common = {"session": "kernel", "username": "", "version": _PROTOCOL, "date": datetime.now(UTC)}
    answer = []
    for kind, rest in _said:
        header = _pack(common | {"msg_id": str(next(_message_ids)), "msg_type": kind})
        answer.append(("shell" if kind.endswith("_reply") else "iopub", [header, parts[0], *rest]))
    return answer


def _run_cell(code: str, names: dict[str, Any]) -> object:
    """Run a cell, and give the value of its last line if that is an expression."""
    cell = ast.parse(code)
    last = ast.unparse(cell.body.pop()) if isinstance(cell.body[-1], ast.Expr) else "None"
    exec(compile(cell, "<cell>", "exec"), names)
    return eval(last, names)


def _mime_bundle(shown: object) -> object:
    if not hasattr(shown, "_repr_mimebundle_"):
        return {"text/plain": repr(shown)}
    bundle = shown._repr_mimebundle_()
    return bundle[0] if isinstance(bundle, tuple) else bundle


def address(connection: Mapping[str, Any], channel: str) -> str:
    """Where a channel of a Jupyter connection file listens."""
    transport, host, port = (connection[key] for key in ("transport", "ip", f"{channel}_port"))
    return f"{transport}://{host}{':' if transport == 'tcp' else '-'}{port}"


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def prepare() -> None:
    """Give widgets our comms. This must come before ipycanvas is imported, which makes a widget."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops us
    records = count()
    start_log().addFilter(lambda _record: next(records) < _MOST_RECORDS)
    comm.create_comm = _Comm
    # IPython, which ipywidgets imports, does without these when they are missing.
    sys.modules.update(dict.fromkeys(("debugpy", "jedi")))  # type: ignore[arg-type]

    import ipywidgets

    from lightsout.ui.hosts.widget import StageWidget

    ipywidgets.register_comm_target()
    StageWidget._css = ""  # the page has the styles already: see routes.py


def run(connection_file: str, server_pid: str) -> None:
    """Serve one player, until the server ends this process or is gone itself."""
    try:
        connection = json.loads(Path(connection_file).read_bytes())
        _Kernel(connection, psutil.Process(int(server_pid))).serve()
    except Exception:
        _log.exception("A player's kernel has failed")


if __name__ == "__main__":
    prepare()
    run(*sys.argv[1:])
