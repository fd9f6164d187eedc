"""Monitors: they are shown every step, and may start the game or stand in for the referee."""

import json

from keepaway.network.server.clients import Client
from keepaway.rcss import compiled, sexp
from keepaway.rcss.exchange import ILLEGAL_COMMAND, NO_COMPRESSION
from keepaway.rcss.overviews import JSON
from keepaway.rcss.parsing import number
from keepaway.sim.field import inside
from keepaway.sim.modes import MODES, is_shoot_out

VERSIONS = (3, 4, 5, JSON)

_PER_METRE = 16
_NUMBERED = """- before_kick_off time_over play_on
    kick_off_l kick_off_r kick_in_l kick_in_r free_kick_l free_kick_r
    corner_kick_l corner_kick_r goal_kick_l goal_kick_r goal_l goal_r drop_ball offside_l offside_r - - - - -
    foul_charge_l foul_charge_r foul_push_l foul_push_r - - - - back_pass_l back_pass_r free_kick_fault_l
    free_kick_fault_r catch_fault_l catch_fault_r indirect_free_kick_l indirect_free_kick_r penalty_setup_l
    penalty_setup_r penalty_ready_l penalty_ready_r penalty_taken_l penalty_taken_r penalty_miss_l
    penalty_miss_r penalty_score_l penalty_score_r illegal_defense_l illegal_defense_r"""
_MODE_NUMBERS = [
    *map(_NUMBERED.split().index, MODES)
]  # The server's. It has some modes that are never called.


class Monitor(Client):
    def show(self) -> None:
        stadium = self.stadium
        if self.version == JSON:
            self.tell(self._json_show())
        else:
            mode, time = _MODE_NUMBERS[stadium.game.world.mode], stadium.game.world.time
            self.tell(f"(show {time} (pm {mode}) (tm {stadium.standing}) {stadium.exchange.show(6)})")

    def _json_show(self) -> str:
        stadium = self.stadium
        game, stoppage = stadium.game, f'"stime":{stadium.stoppage},' * bool(stadium.stoppage)
        named = zip("lr", game.teams.values(), game.score, strict=True)
        teams = json.dumps(
            {side: {"name": name or None, "score": goals} for side, name, goals in named},
            separators=(",", ":"),
        )
        opening = f'"time":{game.world.time},{stoppage}"mode":"{MODES[game.world.mode]}","team":{teams}'
        return f'{{"show":{{{opening},{stadium.exchange.show(JSON)}}}}}'

    def announce(self, text: str) -> None:
        time = int(self.stadium.game.world.time)
        as_json = json.dumps({"msg": {"time": time, "board": 1, "message": text}}, separators=(",", ":"))
        self.tell(as_json if self.version == JSON else f'(msg {time} 1 "{text}")')

    def log(self, text: str) -> None:
        pass

    def obey(self, text: str, is_terminated: bool) -> bool:
        try:
            self._obey(next(sexp.parse(text)))
        except (ValueError, StopIteration):
            self.announce(ILLEGAL_COMMAND)
            return False
        return True

    def _obey(self, command: sexp.Expression) -> None:
        stadium, game = self.stadium, self.stadium.game
        match command:
            case ["dispbye"]:
                self.leave()
            case ["dispstart"]:
                stadium.start()
            case ["dispfoul", x, y, "1" | "0" | "-1" as side]:
                self._restart(inside(complex(number(x), number(y)) / _PER_METRE, 0.0), side)
            case ["dispplayer", "1" | "-1" as side, str(shirt), x, y, body]:
                place = {"x": number(x) / _PER_METRE, "y": number(y) / _PER_METRE, "body": number(body)}
                game.place({f"{'l' if side == '1' else 'r'}{shirt}": place | {"vx": 0, "vy": 0}})
            case ["compression", _]:
                self.announce(NO_COMPRESSION)
            case _:
                raise ValueError

    def _restart(self, spot: complex, side: str) -> None:
        """With a free kick for a side, or for 0 by dropping the ball."""
        stadium, game = self.stadium, self.stadium.game
        if is_shoot_out(game.world.mode):
            return
        game.place({"ball": {"x": spot.real, "y": spot.imag, "vx": 0, "vy": 0}})
        if side == "0" and game.is_soccer:
            compiled.drop_ball(*game.records)
            stadium.exchange.pass_on_calls()
        else:
            mode = {"1": "free_kick_l", "-1": "free_kick_r", "0": "play_on"}[side]
            stadium.trainer.carry_out(["change_mode", mode])
