"""One player's connection to a server."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from keepaway.checks import InputError, printable
from keepaway.network.sockets import LONGEST_DATAGRAM, LOOPBACK, Address, Switchboard, text_of
from keepaway.rcss.exchange import datagram
from keepaway.rcss.game import SIDES

_WELCOME = re.compile(r"\(init ([lr]) (1[01]|[1-9]) (\w+)\)")
_RESEND = 1.0  # Seconds.


def home_for(server: Address) -> Address:
    """Nothing is opened to the network for a server on this machine."""
    return LOOPBACK if ip_address(server[0]).is_loopback else "", 0


class Link:
    """Attributes:
    listener: is handed each message. Until there is one, they wait in `backlog`.
    """

    def __init__(self, switchboard: Switchboard, server: Address, greeting: str, patience: float) -> None:
        self._switchboard, self._answer, self.is_open = switchboard, "", True
        self._socket = switchboard.open(home_for(server), self._read)
        self.backlog: list[str] = []
        self.listener: Callable[[str], object] = self.backlog.append
        deadline = time.monotonic() + patience
        while not self._answer and time.monotonic() < deadline:
            self._socket.sendto(datagram(greeting), server)
            switchboard.serve(min(deadline, time.monotonic() + _RESEND), lambda: self._answer)
        where = "{}:{}".format(*server)
        if not self._answer:
            raise InputError(
                f"no server answered at {where} in {patience:g} s; start rcssserver or `keepaway serve` first"
            )
        if not (welcome := _WELCOME.match(self._answer)):
            raise InputError(
                f"the server at {where} answered {greeting} with {printable(self._answer[:100])}"
            )
        self.side, self.shirt, self.mode = SIDES[welcome[1]], int(welcome[2]), welcome[3]

    def send(self, text: str) -> None:
        try:
            self._socket.send(datagram(text))
        except OSError as error:
            self._note(error)

    def close(self) -> None:
        with suppress(OSError):
            self._socket.send(datagram("(bye)"))
        self._switchboard.hang_up(self._socket)
        self.is_open = False

    def _note(self, error: OSError) -> None:
        if isinstance(error, ConnectionError) and self._answer:
            self.close()

    def _read(self) -> None:
        try:
            data, sender = self._socket.recvfrom(LONGEST_DATAGRAM)
        except OSError as error:
            self._note(error)
            return
        if self._answer:
            self.listener(text_of(data))
        else:
            self._answer = text_of(data)
            self._socket.connect(sender)  # It answers from the port that is to be used from now on.
