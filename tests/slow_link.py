"""A proxy on loopback that behaves like a real link: it delays, limits the rate, and can be cut."""

import asyncio
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class SlowLink:
    def __init__(self, url, round_trip=0.2, megabits=1000):
        self._target, self._delay, self._rate = urlsplit(url), round_trip / 2, megabits * 1e6 / 8
        self._loop, self._writers = asyncio.new_event_loop(), set()
        self._free_at, self._is_cut, self.bytes_down = 0, False, 0
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = self._run(asyncio.start_server(self._connect, "127.0.0.1", 0))
        port = self._server.sockets[0].getsockname()[1]
        self.url = self._target._replace(netloc=f"127.0.0.1:{port}").geturl()

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _connect(self, reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            self._writers.add(writer)
            await asyncio.sleep(2 * self._delay)  # TCP's handshake
            if not self._is_cut:
                far_reader, far_writer = await asyncio.open_connection(
                    "127.0.0.1", self._target.port
                )
                self._writers.add(far_writer)
                await asyncio.gather(
                    self._carry(reader, far_writer, False), self._carry(far_reader, writer, True)
                )
        writer.close()

    async def _carry(self, reader, writer, is_down):
        """Downloads queue for one shared line. Each chunk then takes half a round trip."""
        loop = self._loop
        with suppress(OSError):
            while chunk := await reader.read(2**15):
                sent = loop.time()
                if is_down:
                    self.bytes_down += len(chunk)
                    sent = self._free_at = max(sent, self._free_at) + len(chunk) / self._rate
                loop.call_at(sent + self._delay, self._deliver, writer, chunk)
                await asyncio.sleep(sent - loop.time() - 0.02)
        loop.call_later(self._delay + 0.05, writer.close)

    @staticmethod
    def _deliver(writer, chunk):
        if not writer.is_closing():
            writer.write(chunk)

    def cut(self):
        async def drop_all():
            while self._writers:
                self._writers.pop().transport.abort()

        self._is_cut = True
        self._run(drop_all())

    def mend(self):
        self._is_cut = False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        async def stop():
            self._server.close()
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

        self.cut()
        self._run(stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
