"""Record other people's clients on their way to a server."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from os import PathLike
from pathlib import Path
from threading import Event

from keepaway import checks
from keepaway.checks import InputError
from keepaway.network.proxy import Proxy
from keepaway.network.sockets import LOOPBACK, PATIENCE, SERVER_PORT, Switchboard, address_of

_GLANCE = 0.1  # Seconds.


def proxy(
    record: str | PathLike[str] = ".",
    *,
    host: str = LOOPBACK,
    port: int = SERVER_PORT,
    listen: int = 7000,
    patience: float = PATIENCE,
    on_ready: Callable[[int], object] | None = None,
    stop: Event | None = None,
) -> list[Path]:
    """Relay this machine's clients to a server, and give the .lsf logs written, one for each player.

    It ends when all its players have left, the server has fallen silent, `stop` is set, or Ctrl-C is pressed.

    Args:
        record: the logs' folder. No file in it is replaced.
        host, port: the server's.
        listen: the port for the clients, or 0 for any that is free. `on_ready` is given it.
        patience: the seconds that the server has to answer.
    """
    server, own = address_of(host, port), (LOOPBACK, checks.whole_number("listen", listen, 0, 65535))
    patience, folder, stop = (
        checks.number("patience", patience, 0.1, 1e6),
        Path(record).expanduser(),
        stop or Event(),
    )
    if folder.is_file():
        raise InputError(f"record names the logs' folder, and {folder} is a file")
    if own == server:
        raise InputError(f"the proxy would relay port {port} to itself; give it another to listen on")
    with closing(Switchboard()) as switchboard, closing(Proxy(switchboard, own, server, folder)) as relay:
        folder.mkdir(parents=True, exist_ok=True)
        if on_ready:
            on_ready(relay.port)
        with suppress(KeyboardInterrupt):
            while not stop.is_set():
                switchboard.serve(time.monotonic() + _GLANCE)
                now, clients = time.monotonic(), [each for each in relay.relays.values() if each.is_open]
                if relay.heard_at is None and any(now > client.began + patience for client in clients):
                    raise InputError(f"no server answered at {host}:{port} in {patience:g} s")
                if relay.logs and (not clients or now > (relay.heard_at or now) + patience):
                    break
        return relay.logs
