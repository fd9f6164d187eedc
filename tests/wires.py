"""Our server in a thread, and bare clients for it, all on loopback and on ports that are free."""

import socket
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import keepaway

QUIET = {"game_logging": False, "text_logging": False, "keepaway_logging": False}


class Wire:
    def __init__(self, port):
        self.socket, self.address = socket.socket(type=socket.SOCK_DGRAM), ("127.0.0.1", port)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(20)

    def send(self, text):
        self.socket.sendto(text if isinstance(text, bytes) else text.encode() + b"\0", self.address)

    def next(self):
        data, self.address = self.socket.recvfrom(8192)
        assert data.endswith(b"\0")
        return data[:-1].decode()

    def until(self, start):
        deadline = time.monotonic() + 20
        while not (text := self.next()).startswith(start):
            assert time.monotonic() < deadline, f"no {start}"
        return text

    def ask(self, text, start=("(init", "(reconnect", "(ok", "(error", "(warning")):
        self.send(text)
        return self.until(start)


class Running:
    def __init__(self, ports, outcome, stop):
        self.ports, self._outcome, self._stop, self.wires = ports, outcome, stop, []

    @property
    def port(self):
        return self.ports["port"] if isinstance(self.ports, dict) else self.ports

    def wire(self, port="port"):
        self.wires.append(Wire(self.port if port == "port" else self.ports[port]))
        return self.wires[-1]

    def player(self, team="Home", version=17, more=""):
        assert self.wire().ask(f"(init {team} (version {version}){more})").startswith("(init")
        return self.wires[-1]

    def result(self, stop=True):
        if stop:
            self._stop.set()
        return self._outcome.result(120)


@contextmanager
def running(function, *arguments, **more):
    ready, stop = Future(), Event()
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(function, *arguments, on_ready=ready.set_result, stop=stop, **more)
        outcome.add_done_callback(lambda done: ready.done() or ready.set_exception(done.exception()))
        own = Running(ready.result(), outcome, stop)
        try:
            yield own
        finally:
            stop.set()
            for wire in own.wires:
                wire.socket.close()
        outcome.result()


def served(*options, params=None, **more):
    return running(keepaway.serve, *options, **{"port": 0, "params": QUIET | (params or {})} | more)
