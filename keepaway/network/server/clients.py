"""What every client has: a port of its own, an allowance for each cycle, and a tally of its faults."""

from collections import Counter
from typing import TYPE_CHECKING

from keepaway.network.sockets import LONGEST_DATAGRAM, Address, text_of
from keepaway.rcss.exchange import Datagram, datagram

if TYPE_CHECKING:
    from keepaway.network.server.stadium import Stadium

ALLOWANCE = 1 << 14  # Bytes in a cycle. Real clients stay under a quarter of it.
LEAST_COST = 64

_DONE = b"(done)\0"


class Client:
    """Attributes:
    label: its name in the text log and in the result.
    thinks: whether a synchronous game waits for it.
    misses: how often it has been late, less what has been forgiven.
    is_gone: it is removed between cycles, since the others' places depend on it.
    """

    def __init__(self, stadium: "Stadium", address: Address, label: str, version: int) -> None:
        self.stadium, self.address, self.label, self.version = stadium, address, label, version
        self.socket = stadium.switchboard.open((stadium.host, 0), self._read, address)
        self.allowance, self.faults, self.misses = ALLOWANCE, Counter[str](), 0.0
        self.thinks = self.is_gone = self.has_finished = False

    def send(self, message: Datagram) -> None:
        try:
            self.socket.send(message)
        except ConnectionError:
            self.leave()
        except OSError:  # It is lost, as any datagram may be.
            pass

    def tell(self, *texts: str) -> None:
        for text in texts:
            self.send(datagram(text))

    def leave(self) -> None:
        self.is_gone = True
        self.stadium.thinking.discard(self)
        self.stadium.switchboard.hang_up(self.socket)

    def finish_thinking(self) -> None:
        self.has_finished = True
        self.stadium.thinking.discard(self)

    def take(self, data: bytes) -> None:
        self.allowance -= max(len(data), LEAST_COST)
        if data == _DONE:
            self.finish_thinking()
        if self.allowance < 0:
            self.faults["dropped"] += 1
            return
        text = text_of(data)
        self.log(text)
        if data != _DONE and not self.obey(text, data.endswith(b"\0")):
            self.faults["malformed"] += 1

    def log(self, text: str) -> None:
        self.stadium.log(f"Recv {self.label}: {text}")

    def obey(self, text: str, is_terminated: bool) -> bool:
        """Tell whether it was well formed."""
        raise NotImplementedError

    def _read(self) -> None:
        try:
            data = self.socket.recv(LONGEST_DATAGRAM)
        except ConnectionError:
            self.leave()
        except OSError:
            self.faults["malformed"] += not self.is_gone  # Windows will not cut a long datagram short.
        else:
            self.take(data)
