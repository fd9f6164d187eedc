"""A player's client."""

from typing import TYPE_CHECKING

from keepaway.network.server.clients import Client
from keepaway.network.sockets import Address
from keepaway.rcss.game import NAMES, SIDES

if TYPE_CHECKING:
    from keepaway.network.server.stadium import Stadium

UNTERMINATED = "(warning message_not_null_terminated)"


class PlayerClient(Client):
    def __init__(self, stadium: "Stadium", address: Address, slot: int, version: int) -> None:
        self.slot, self.name = slot, NAMES[slot]
        self.side, self.shirt = SIDES[self.name[0]], int(self.name[1:])
        super().__init__(stadium, address, f"{stadium.game.teams[self.side]}_{self.shirt}", version)
        self.thinks = True
        self.coach_language: tuple[str, ...] = ()  # The lowest and highest version that it knows.

    def obey(self, text: str, is_terminated: bool) -> bool:
        if not is_terminated and self.version >= 8:
            self.tell(UNTERMINATED)
        return self.stadium.exchange.receive(self.slot, text)

    @property
    def as_seen(self) -> str:
        return f'(p "{self.stadium.game.teams[self.side]}" {self.shirt})'
