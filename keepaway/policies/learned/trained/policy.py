"""A policy that was learned by playing."""

from keepaway.policies.learned.packing import Shelf
from keepaway.policies.learned.performer import Performer
from keepaway.policies.learned.policy import Learned
from keepaway.policies.learned.setting import Setting
from keepaway.policies.learned.trained.network import Network
from keepaway.policies.learned.trained.tactics import Tactics
from keepaway.policies.learned.trained.tiles import Tiles
from keepaway.sim.task import KEEPAWAY

_FAMILIES: dict[str, type[Performer]] = {each.kind: each for each in (Network, Tiles, Tactics)}


class Trained(Learned[Performer]):
    kind = "trained"

    @classmethod
    def unpack(cls, shelf: Shelf, setting: Setting, players: list[int], name: str) -> "Trained":
        shelf.require(not players, "players must be empty")
        (part,), origin = shelf.parts("pupils", 1), shelf.part("origin")
        origin.texts("start")
        origin.require(origin.texts("opponents") or not setting.takers, "opponents is empty")
        if "team" in origin:
            origin.texts("team", setting.team_size)
        origin.choice("method", ("ppo", "sarsa", "search"))
        for count in ("steps", "cycles", "seed"):
            origin.whole_number(count, 0, 2**63)
        pupil = _FAMILIES[
            part.choice("kind", _FAMILIES if setting.game == KEEPAWAY else [Network.kind])
        ].unpack(part, setting)
        return Trained([pupil], players, shelf.plain("origin"), name)
