"""What a player on a server does otherwise in soccer: it follows the referee, and lines itself up."""

import re

from keepaway.envs.batch import Batch
from keepaway.envs.soccer.running import follow_match
from keepaway.envs.soccer.seats import fit_model
from keepaway.jit import entry
from keepaway.network.client import thinking
from keepaway.network.client.link import Link
from keepaway.network.client.player import Player, command_text
from keepaway.observers.logs.settings import Settings
from keepaway.players.mind import is_known
from keepaway.players.soccer.lineup import kick_off_spot
from keepaway.rcss import sexp
from keepaway.rcss.game import SIDES
from keepaway.sim.commands import MOVE, TURN
from keepaway.sim.geometry import angle_of, seen_along
from keepaway.sim.modes import MODES
from keepaway.sim.params import filled, resolve
from keepaway.sim.player_types import PlayerType, check_types
from keepaway.sim.state import LEFT, RIGHT

_NEW_TYPE = re.compile(r"\(change_player_type (\d\d?) (\d{1,4})\)")
_SEARCH_TURN = 60.0


class Footballer(Player):
    def __init__(self, link: Link, batch: Batch, index: int, team: str, seed: int) -> None:
        super().__init__(link, batch, index, team, seed)
        self._settings, self._is_lined_up = Settings(), False
        self._halves = self._penalty_end = self._penalties = 0

    def _take(self, text: str) -> None:
        if text.startswith("(player_type "):
            self._settings.add_expression(next(sexp.parse(text)))
        elif (news := _NEW_TYPE.fullmatch(text)) and int(news[1]) == self.link.shirt:
            self._become(int(news[2]))
        else:
            super()._take(text)

    def _become(self, type_id: int) -> None:
        seat = self.batch.seats[self.index]
        for given in self._settings.player_types:
            if given.get("id") == type_id:
                seat.new_player.type_id = type_id
                seat.new_player.type = filled(PlayerType, check_types([given], resolve(None), 0)[0])
                fit_model(self.batch.setup, seat)

    def hear_call(self, at: int, call: str) -> None:
        self._halves += call in ("half_time", "time_extended")
        self._penalties += call.startswith(("penalty_score", "penalty_miss"))
        if call.startswith("penalty_onfield"):
            self._penalty_end = SIDES.get(call[-1], 0)
        self._is_lined_up &= not (call in MODES or call.startswith("goal_"))

    def follow_match(self, capacity: float) -> None:
        world = self.batch.worlds[0]
        world.mode = MODES.index(self.mode if self.mode in MODES else "before_kick_off")
        world.time, world.halves, world.score[:] = self.time, self._halves, self.standing.score
        world.shoot_out.end, world.shoot_out.kicks = self._penalty_end, self._penalties
        self.batch.players[0, self.index].capacity = min(capacity, 1e30)
        _follow_match(self._arrays, self.index)

    def commands(self) -> str:
        kicks_off = {"goal_l": RIGHT, "goal_r": LEFT, "before_kick_off": RIGHT if self._halves % 2 else LEFT}
        if self.mode not in kicks_off:
            return super().commands()
        mind, me = self.mind, self.track
        if self._is_lined_up:
            to_centre = angle_of(seen_along(me.heading, -me.pos)) if is_known(me) else _SEARCH_TURN
            mind.sent_kind, mind.sent_first, mind.sent_second = TURN, round(to_centre), 0.0
        else:
            takes = kicks_off[self.mode] == self.link.side and mind.me == mind.team_size - 1
            spot, self._is_lined_up = kick_off_spot(mind.role, mind.is_goalie, takes), True
            mind.sent_kind, mind.sent_first, mind.sent_second = MOVE, spot.real, spot.imag
        mind.sent_neck = -mind.neck
        return command_text(int(mind.sent_kind), mind.sent_first, mind.sent_second, mind.sent_neck)


@entry
def _follow_match(arrays: thinking.Arrays, index: int) -> None:
    follow_match(arrays[0][0], thinking.game_in(arrays), index)
