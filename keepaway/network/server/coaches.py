"""The trainer, and each team's online coach."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from keepaway.network.server.clients import Client
from keepaway.network.server.players import UNTERMINATED, PlayerClient
from keepaway.network.sockets import Address
from keepaway.rcss import sexp
from keepaway.rcss.exchange import ILLEGAL_COMMAND, NO_COMPRESSION
from keepaway.rcss.game import SIDES
from keepaway.rcss.parsing import is_number
from keepaway.sim.field import HALF_LENGTH, HALF_WIDTH
from keepaway.sim.modes import PLAY_ON
from keepaway.sim.state import BOTH, LEFT

if TYPE_CHECKING:
    from keepaway.network.server.stadium import Stadium

_GOAL_DEPTH = 2.44
_WITHOUT_KICKS = 12  # A look does not tell who has kicked, as this version does not.
_SAY = re.compile(r"\s*\(\s*say\s+([ -~]+)\)\s*")
_UNKNOWN = "(error unknown_command)"
_REFUSALS = {"change_mode": "(error illegal_mode)", "move": "(error illegal_object_form)"}


class Coach(Client):
    """`side` is BOTH for the trainer."""

    def __init__(self, stadium: "Stadium", address: Address, label: str, version: int, side: int) -> None:
        super().__init__(stadium, address, label, version)
        self.side, self.listens = side, side != BOTH

    def obey(self, text: str, is_terminated: bool) -> bool:
        if not is_terminated and self.version >= 8:
            self.tell(UNTERMINATED)
        try:
            said = _SAY.fullmatch(text)
            reply = self._say(said[1]) if said else self._answer(next(sexp.parse(text)))
        except (ValueError, StopIteration):
            reply = ILLEGAL_COMMAND
        if reply:
            self.tell(reply)
        return not reply.startswith("(error")

    def hear(self, time: int, speaker: str, words: str) -> None:
        if self.listens:
            self.tell(f"(hear {time} {speaker} {words})")

    def hear_call(self, time: int, call: str) -> None:
        self.hear(time, "referee", call)

    def _say(self, words: str) -> str:
        raise NotImplementedError

    def _answer(self, command: sexp.Expression) -> str:
        game = self.stadium.game
        match command:
            case ["done"]:
                self.finish_thinking()
            case ["bye"]:
                self.leave()
            case ["eye", "on" | "off" as switch]:
                self.thinks = switch == "on"
                return f"(ok eye {switch})"
            case ["look"]:
                return f"(ok look {self.stadium.exchange.global_view(min(self.version, _WITHOUT_KICKS))})"
            case ["team_names"]:
                teams = (
                    f" (team {letter} {game.teams[side]})"
                    for letter, side in SIDES.items()
                    if game.teams[side]
                )
                return f"(ok team_names{''.join(teams)})\n"
            case ["check_ball"]:
                return f"(ok check_ball {game.world.time} {self._place_of_ball()})"
            case ["compression", _]:
                return NO_COMPRESSION
            case ["eye" | "ear" | "say" | "change_player_type", *_] | [] | [list(), *_]:
                return ILLEGAL_COMMAND
            case _:
                return _UNKNOWN
        return ""

    def _place_of_ball(self) -> str:
        params, ball = self.stadium.game.params, complex(self.stadium.game.world.ball.pos)
        past_line = abs(ball.real) - HALF_LENGTH - params.ball_size
        if 0 <= past_line <= _GOAL_DEPTH and abs(ball.imag) <= params.goal_width / 2:
            return "goal_r" if ball.real > 0 else "goal_l"
        return (
            "in_field"
            if past_line <= 0 and abs(ball.imag) <= HALF_WIDTH + params.ball_size
            else "out_of_field"
        )

    def _type_refusal(self, side: int, shirt: str, kind: str) -> str:
        game = self.stadium.game
        if not (is_number(kind) and float(kind) in range(len(game.types))):
            return "(error out_of_range_player_type)"
        return "" if _name_of(side, shirt) in game.names else "(warning no_such_player)"


def _name_of(side: int, shirt: str) -> str:
    return f"{'l' if side == LEFT else 'r'}{shirt}"


class TrainerClient(Coach):
    def hear_call(self, time: int, call: str) -> None:
        if self.listens:
            self.tell(f"(hear referee {time} {call})")

    def _say(self, words: str) -> str:
        stadium, time = self.stadium, self.stadium.game.world.time
        words = words[: int(stadium.game.values["say_coach_msg_size"])]
        for player in stadium.players.values():
            player.tell(f'(hear {time} coach "{words}")')
        for coach in stadium.coaches.values():
            coach.hear(time, "referee", f'"{words}"' if coach is self else words)
        return "(ok say)"

    def _answer(self, command: sexp.Expression) -> str:
        game = self.stadium.game
        match command:
            case ["ear", "on" | "off" as switch]:
                self.listens = switch == "on"
                return f"(ok ear {switch})"
            case ["start"]:
                self.stadium.start()
                return "(ok start)"
            case ["change_player_type", str(team), str(shirt), str(kind)]:
                sides = [side for side, name in game.teams.items() if name == team]
                if (
                    refusal := self._type_refusal(sides[0], shirt, kind)
                    if sides
                    else "(warning no_team_found)"
                ):
                    return refusal
                self.stadium.trainer.carry_out(command)
                return f"(ok change_player_type {team} {shirt} {kind})"
            case ["change_mode" | "move" | "recover" as name, *_]:
                try:
                    self.stadium.trainer.carry_out(command)
                except ValueError:
                    return _REFUSALS.get(name, ILLEGAL_COMMAND)
                return f"(ok {name})" + "\n" * (name == "recover")
        return super()._answer(command)


class OnlineCoach(Coach):
    """What it says is passed on as it is, without the coach language's grammar, delays or quotas."""

    def __init__(self, stadium: "Stadium", address: Address, label: str, version: int, side: int) -> None:
        super().__init__(stadium, address, label, version, side)
        self._substitutions = 0

    def hear_of_language(self, player: PlayerClient) -> None:
        if player.coach_language and player.side == self.side and self.version >= 8:
            self.tell(f"(clang (ver {player.as_seen} {' '.join(player.coach_language)}))")

    def _say(self, words: str) -> str:
        stadium, time = self.stadium, self.stadium.game.world.time
        speaker = f"online_coach_{'left' if self.side == LEFT else 'right'}"
        for player in stadium.players.values():
            if player.side == self.side:
                understood = player.coach_language or player.version < 8
                player.tell(f"(hear {time} {speaker} {words if understood else '(unsupported_clang)'})")
        if trainer := stadium.coaches.get(BOTH):
            trainer.hear(time, speaker, f'"{words}"')
        return "(ok say)"

    def _answer(self, command: sexp.Expression) -> str:
        match command:
            case ["change_player_type", str(shirt), str(kind)]:
                return self._type_refusal(self.side, shirt, kind) or self._substitute(shirt, int(float(kind)))
            case ["team_graphic", [str(x), str(y), *_]]:
                return f"(ok team_graphic {x} {y})"
        return super()._answer(command)

    def _substitute(self, shirt: str, kind: int) -> str:
        game, trainer, name = self.stadium.game, self.stadium.trainer, _name_of(self.side, shirt)
        if game.world.mode == PLAY_ON:
            return "(warning cannot_sub_while_playon)"
        if self._substitutions >= game.values["player::subs_max"]:
            return "(warning no_subs_left)"
        others = (other for other in trainer.substituted if other[0] == name[0] and other != name)
        used = Counter(
            int(game.players[game.index(other)].type_id) for other in others if other in game.names
        )
        is_free = kind == 0 and game.values["player::allow_mult_default_type"]
        if used[kind] >= game.values["player::pt_max"] and not is_free:
            return "(warning no_left_of_that_type)"
        self._substitutions += game.world.time > 0
        trainer.substitute(game.index(name), kind)
        return f"(ok change_player_type {shirt} {kind})"
