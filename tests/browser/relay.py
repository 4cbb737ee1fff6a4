"""A loopback relay that makes a server seem far away, to HTTP and to the WebSocket alike."""

import socket
import time
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread


def _in_background(work, *arguments):
    Thread(target=work, args=arguments, daemon=True).start()


class Relay:
    """`delay` is the seconds added to a round trip, and can be set at any time."""

    def __init__(self, server_port):
        self.server_port, self.delay = server_port, 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        _in_background(self._accept)

    def close(self):
        with self.listener, suppress(OSError):
            self.listener.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                _in_background(self._join, self.listener.accept()[0])

    def _join(self, client):
        with client, suppress(OSError), socket.create_connection(("127.0.0.1", self.server_port)) as server:
            _in_background(self._carry, client, server)
            self._carry(server, client)

    def _carry(self, source, target):
        """Reading runs ahead of writing, so that the delays of a long message's parts do not add up."""
        parts = SimpleQueue()
        _in_background(self._read, source, parts)
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for due, part in iter(parts.get, None):
                time.sleep(max(0, due - time.monotonic()))
                target.sendall(part)
            target.shutdown(socket.SHUT_RDWR)

    def _read(self, source, parts):
        with suppress(OSError):
            while part := source.recv(2**16):
                parts.put((time.monotonic() + self.delay / 2, part))
        parts.put(None)
