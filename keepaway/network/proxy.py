"""A relay to a server, which writes each client's traffic to an .lsf (Wai 2011, section 4.3)."""

import itertools
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from keepaway.network.client.link import home_for
from keepaway.network.sockets import LONGEST_DATAGRAM, Address, Switchboard, text_of

_MOST_CLIENTS = 64
_GREETING = re.compile(r"\((?:init|reconnect)\s+([^\s()]+)")
_WELCOME = re.compile(r"\((?:init|reconnect) [lr](?: (\d\d?))? ")


class _Relay:
    """As the server does, it answers its client from a port of its own."""

    def __init__(self, proxy: "Proxy", client: Address) -> None:
        self._proxy, self._server, self.began = proxy, proxy.server, time.monotonic()
        self._near = proxy.switchboard.open((proxy.host, 0), self._from_client, client)
        self._far = proxy.switchboard.open(home_for(proxy.server), self._from_server)
        self._greeting, self.is_answered, self.is_open = "", False, True
        self._log: TextIO | None = None

    def pass_on(self, data: bytes) -> None:
        text = text_of(data)
        self._greeting = self._greeting or text
        self._write(text)
        self._far.sendto(data, self._server) if not self.is_answered else self._far.send(data)
        if text.startswith(("(bye", "(dispbye")):
            self.close()

    def close(self) -> None:
        self.is_open = False
        for own in (self._near, self._far):
            self._proxy.switchboard.hang_up(own)
        if self._log:
            self._log.close()

    def _from_client(self) -> None:
        with self._closed_on_loss():
            self.pass_on(self._near.recv(LONGEST_DATAGRAM))

    def _from_server(self) -> None:
        with self._closed_on_loss():
            data, sender = self._far.recvfrom(LONGEST_DATAGRAM)
            self._proxy.heard_at = time.monotonic()
            if not self.is_answered:
                self._far.connect(sender)
                self.is_answered = True
                self._open_log(text_of(data))
            self._write(text_of(data))
            self._near.send(data)
            if not self._log and data.startswith(b"(error"):
                self.close()

    @contextmanager
    def _closed_on_loss(self) -> Iterator[None]:
        try:
            with suppress(BlockingIOError):
                yield
        except OSError as error:
            if self.is_open and not isinstance(error, ConnectionError):
                raise
            self.close()

    def _open_log(self, answer: str) -> None:
        """Only a player gets one."""
        team, welcome = _GREETING.match(self._greeting), _WELCOME.match(answer)
        if team and welcome:
            stem = f"{re.sub('[^A-Za-z0-9]', '_', team[1][:32])}_{welcome[1] or 'again'}"
            paths = (
                self._proxy.folder / f"{stem}{f'-{count}' * (count > 1)}.lsf" for count in itertools.count(1)
            )
            self._proxy.logs.append(next(path for path in paths if not os.path.lexists(path)))
            self._log = self._proxy.logs[-1].open("x", buffering=1, encoding="utf-8", newline="\n")
            self._write(self._greeting)

    def _write(self, text: str) -> None:
        if self._log:
            self._log.write(" ".join(text.splitlines()) + "\n")


class Proxy:
    """Attributes:
    heard_at: when the server last sent anything, by the monotonic clock. None if it never has.
    """

    def __init__(self, switchboard: Switchboard, address: Address, server: Address, folder: Path) -> None:
        self.switchboard, self.host, self.server, self.folder = switchboard, address[0], server, folder
        self._socket = switchboard.open(address, self._read)
        self.port, self.relays, self.logs = (
            int(self._socket.getsockname()[1]),
            dict[Address, _Relay](),
            list[Path](),
        )
        self.heard_at: float | None = None

    def _read(self) -> None:
        with suppress(ConnectionError, BlockingIOError):
            data, client = self._socket.recvfrom(LONGEST_DATAGRAM)
            self.relays = {address: relay for address, relay in self.relays.items() if relay.is_open}
            is_greeting = data.startswith((b"(init", b"(reconnect", b"(dispinit"))
            if client not in self.relays and is_greeting and len(self.relays) < _MOST_CLIENTS:
                self.relays[client] = _Relay(self, client)
            if client in self.relays:
                self.relays[client].pass_on(data)

    def close(self) -> None:
        for relay in self.relays.values():
            relay.close()
