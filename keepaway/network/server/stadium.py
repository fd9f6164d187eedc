"""One game, and everyone who is connected to it."""

import logging
from collections import Counter
from collections.abc import Callable

from keepaway.network.server.clients import ALLOWANCE, Client
from keepaway.network.server.coaches import Coach, OnlineCoach
from keepaway.network.server.monitors import Monitor
from keepaway.network.server.players import PlayerClient
from keepaway.network.server.reception import Reception
from keepaway.network.server.records import Logs
from keepaway.network.sockets import Address, Switchboard
from keepaway.rcss.exchange import Exchange, Onlooker, type_news
from keepaway.rcss.game import NAMES, Game
from keepaway.rcss.parsing import Request
from keepaway.rcss.trainer import Trainer
from keepaway.sim.modes import BEFORE_KICK_OFF
from keepaway.sim.soccer.state import is_on_pitch
from keepaway.sim.state import BOTH

FAULTS = ("idle", "ignored", "malformed", "dropped", "late")


class Stadium(Onlooker):
    """Attributes:
    players, coaches: by slot and by side.
    thinking: the clients whose `(done)` is awaited.
    stoppage: the steps for which the clock has stood.
    episodes: the length and ending of each that is over.
    on_frame: is called after each step that the last of the `logs` has a frame for.
    """

    def __init__(self, game: Game, switchboard: Switchboard, host: str) -> None:
        self.game, self.switchboard, self.host = game, switchboard, host
        self.exchange = Exchange(game, self)
        self.trainer = Trainer(self.exchange)
        self.clients, self.thinking = dict[Address, Client](), set[Client]()
        self.players, self.coaches, self.monitors = (
            dict[int, PlayerClient](),
            dict[int, Coach](),
            list[Monitor](),
        )
        self.logs, self.episodes = list[Logs](), list[tuple[int, int]]()
        self.on_frame: Callable[[], None] = lambda: None
        self.episode_start = self.stoppage = self._time = 0
        self._stamp = "0,0"
        self._faults, self._slots = dict[str, Counter[str]](), dict[str, int]()
        self.reception = Reception(self)
        game.values |= self.reception.ports

    @property
    def standing(self) -> str:
        game = self.game
        words = [*(name or "null" for name in game.teams.values()), *game.score]
        if game.is_soccer and (shoot_out := game.soccer.shoot_out).kicks:
            words += [count for pair in zip(shoot_out.goals, shoot_out.misses, strict=True) for count in pair]
        return " ".join(map(str, words))

    def faults(self) -> dict[str, dict[str, int]]:
        """By client, for all who have come, but for monitors."""
        lines = self.game.posts[0].lines
        for label, slot in self._slots.items():
            self._faults[label]["idle"], self._faults[label]["ignored"] = (
                lines[slot].idle,
                lines[slot].ignored,
            )
        return {label: {name: int(own[name]) for name in FAULTS} for label, own in self._faults.items()}

    def seat(self, client: Client) -> None:
        self.clients[client.address] = client
        if isinstance(client, Monitor):
            self.monitors.append(client)
            return
        client.faults = self._faults.setdefault(client.label, client.faults)
        if isinstance(client, PlayerClient):
            self.players[client.slot], self._slots[client.label] = client, client.slot
            self.exchange.outlets[client.slot] = client.send
        elif isinstance(client, Coach):
            self.coaches[client.side] = client
        logging.getLogger("keepaway").info(f"{client.label} has joined, with version {client.version}.")

    def see_off(self) -> None:
        """Remove the clients that are gone. A player who was sent off stays known to the referee."""
        game = self.game
        for client in [client for client in self.clients.values() if client.is_gone]:
            del self.clients[client.address]
            if isinstance(client, Monitor):
                self.monitors.remove(client)
                continue
            if isinstance(client, PlayerClient):
                del self.players[client.slot]
                self.exchange.outlets[client.slot] = len
                if is_on_pitch(game.players[game.index(client.name)]):
                    game.regroup([name for name in game.names if name != client.name])
            elif isinstance(client, Coach):
                del self.coaches[client.side]
            logging.getLogger("keepaway").info(f"{client.label} has left, in cycle {game.world.time}.")

    def start(self) -> None:
        if self.game.world.mode == BEFORE_KICK_OFF:
            self.trainer.carry_out(["start"])

    def step(self, early: int) -> None:
        """`early` opportunities for free-running eyes follow at once."""
        self.see_off()
        self.exchange.step()
        self.exchange.send_pictures(early, 1)
        for coach in self.coaches.values():
            if coach.thinks:
                coach.tell(f"(see_global {self.exchange.global_view(coach.version)})")
        self.reception.allowance = ALLOWANCE
        for client in self.clients.values():
            client.allowance = ALLOWANCE

    def log(self, text: str) -> None:
        for logs in self.logs:
            logs.write_text(self._stamp, text)

    def note_step(self) -> None:
        time = int(self.game.world.time)
        self.stoppage, self._time = (self.stoppage + 1) * (time == self._time), time
        self._stamp = f"{time},{self.stoppage}"

    def note_ending(self, ending: int) -> None:
        for logs in self.logs:
            logs.write_episode(self.episode_start, self._time, ending)
        self.episodes.append((self._time - self.episode_start, ending))
        self.episode_start = self._time

    def note_state(self) -> None:
        for monitor in self.monitors:
            monitor.show()
        if any([logs.write_state() for logs in self.logs][-1:]):
            self.on_frame()

    def note_type(self, index: int) -> None:
        name, kind = self.game.names[index], self.game.players[index].type_id
        news = f"(change_player_type {name[0]} {name[1:]} {kind})"
        for side, coach in self.coaches.items():
            if side != BOTH:
                coach.tell(type_news(self.game, index, side))
        for monitor in self.monitors:
            monitor.announce(news)
        self.log(news)

    def hear_call(self, time: int, call: str) -> None:
        for coach in self.coaches.values():
            coach.hear_call(time, call)
        self.log(f"(referee {call})")
        if call.startswith("red_card_") and (player := self.players.get(NAMES.index(call[9] + call[11:]))):
            player.leave()

    def hear_words(self, slot: int, words: str) -> None:
        for coach in self.coaches.values():
            coach.hear(self._time, self.players[slot].as_seen, f'"{words}"')

    def hear_request(self, slot: int, request: Request) -> None:
        player = self.players[slot]
        if request.name == "done":
            player.finish_thinking()
        elif request.name == "bye":
            player.leave()
        elif request.name == "clang":
            player.coach_language = request.words
            if isinstance(coach := self.coaches.get(player.side), OnlineCoach):
                coach.hear_of_language(player)
