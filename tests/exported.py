"""The real `lightsout export`, and a plain file host for what it writes."""

import gzip
import mimetypes
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZipFile

FOLDER = "/games/lights out/v1/"


def export(path, *flags, command=(sys.executable, "-m", "lightsout")):
    """From the zip's own folder, which is no workspace. Gives what the command printed."""
    arguments = [*command, "export", "-o", path, *flags]
    done = subprocess.run(arguments, cwd=Path(path).parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def unpacked(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class FileHost(ThreadingHTTPServer):
    """Serves `files` from a subfolder with `headers`. A test may change either while it runs."""

    daemon_threads = True

    def __init__(self, files, *, gzips=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.headers, self.page_headers, self.asked = dict(files), {}, {}, []
        if gzips:
            self.files = {name: gzip.compress(data) for name, data in files.items()}
            self.headers["Content-Encoding"] = "gzip"
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + FOLDER.replace(" ", "%20")
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """A browser may hang up at any time."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        path = self.path.partition("?")[0].replace("%20", " ")
        name = path.removeprefix(FOLDER) or "index.html"
        self.server.asked.append(name)
        if (content := self.server.files.get(name)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        headers = {"Content-Type": kind, "Content-Length": len(content), **self.server.headers}
        if name == "index.html":
            headers |= self.server.page_headers
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
