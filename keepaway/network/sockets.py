"""UDP sockets, and waiting on many."""

import errno
import selectors
import socket
import time
from collections.abc import Callable
from typing import cast

from keepaway import checks
from keepaway.checks import InputError

LOOPBACK, SERVER_PORT = "127.0.0.1", 6000
PATIENCE = 5.0  # Seconds that a server has to answer.
LONGEST_DATAGRAM = 8192  # As on the server. The rest of a longer one is lost.

Address = tuple[str, int]


def address_of(host: object, port: object, least_port: int = 1) -> Address:
    port = checks.whole_number("port", port, least_port, 65535)
    try:
        if not isinstance(host, str) or not host:
            raise UnicodeError
        return socket.gethostbyname(host), port
    except (OSError, UnicodeError, TypeError):
        raise InputError(
            f"host must be a machine's name or IPv4 address, and {host!r} is not known"
        ) from None


def text_of(data: bytes) -> str:
    return data.partition(b"\0")[0].decode(errors="replace")


class Switchboard:
    """It owns its sockets, and calls a function whenever one can be read."""

    def __init__(self) -> None:
        self._selector = selectors.DefaultSelector()

    def open(
        self, address: Address, reader: Callable[[], object], peer: Address | None = None
    ) -> socket.socket:
        """With a `peer`, the system passes on nothing from anyone else, and tells when the peer is gone."""
        own = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            own.setblocking(False)
            own.bind(address)
            if peer:
                own.connect(peer)
        except OSError as error:
            own.close()
            advice = "; stop what is using it, or choose another port" * (error.errno == errno.EADDRINUSE)
            raise OSError(f"cannot listen on {address[0]}:{address[1]} ({error.strerror}){advice}") from None
        self._selector.register(own, selectors.EVENT_READ, reader)
        return own

    def hang_up(self, own: socket.socket) -> None:
        if own.fileno() >= 0:
            self._selector.unregister(own)
            own.close()

    def serve(self, deadline: float, is_done: Callable[[], object] = bool) -> None:
        """Until a time of the monotonic clock. Sockets are read in turn, so that a flood holds nobody up."""
        while not is_done():
            left = deadline - time.monotonic()
            for key, _ in self._selector.select(left):
                key.data()
            if left <= 0:
                return

    def close(self) -> None:
        for key in [*self._selector.get_map().values()]:
            self.hang_up(cast(socket.socket, key.fileobj))
        self._selector.close()
