"""The trainer's commands. They also serve monitors, and a server that starts by itself."""

from keepaway import checks
from keepaway.checks import InputError
from keepaway.rcss import compiled, officials, sexp
from keepaway.rcss.exchange import Exchange
from keepaway.rcss.game import SIDES
from keepaway.rcss.parsing import number
from keepaway.sim.keepaway_referee import has_referee
from keepaway.sim.modes import GOAL, MODES, PLAY_ON, kind_of
from keepaway.sim.player_types import handed_out
from keepaway.sim.stamina import refresh
from keepaway.sim.state import NOBODY, announce

_FORMS = (2, 3, 5)  # How many numbers a move can have.
_COMMANDS = "start, change_mode, move, recover and change_player_type"


class Trainer:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange, self._game, self.keepaway_started = exchange, exchange.game, False
        self.substituted: frozenset[str] = frozenset()

    def obey(self, text: str) -> None:
        try:
            for command in sexp.parse(text):
                self.carry_out(command)
        except ValueError as error:
            raise InputError(f"the trainer's command {text!r} cannot be carried out: {error}") from None

    def carry_out(self, command: sexp.Expression) -> None:
        """Raises ValueError if it cannot be."""
        game = self._game
        teams = {game.teams[side]: letter for letter, side in SIDES.items()}
        match command:
            case ["start"]:
                self._start()
            case ["change_mode", mode]:
                self._change_mode(MODES.index(checks.choice("mode", mode, MODES)))
            case ["recover"]:
                for player in game.players:
                    refresh(game.params, player)
            case ["change_player_type", str(team), str(shirt), type_id] if team in teams:
                self.substitute(game.index(teams[team] + shirt), number(type_id))
            case ["move", ["ball"], *values] if len(values) in _FORMS:
                x, y, _, vx, vy = [*map(number, values), 0.0, 0.0, 0.0][:5]
                game.place({"ball": {"x": x, "y": y, "vx": vx, "vy": vy}})
            case ["move", ["player", str(team), str(shirt)], *values] if (
                team in teams and len(values) in _FORMS
            ):
                fields = zip(("x", "y", "body", "vx", "vy"), map(number, values), strict=False)
                game.place({teams[team] + shirt: dict(fields)})
                compiled.resolve_collisions(*game.records)
            case _:
                raise ValueError(f"it is not a well-formed one of {_COMMANDS}")
        self._exchange.pass_on_calls()

    def _start(self) -> None:
        game = self._game
        if game.params.keepaway:
            self._change_mode(PLAY_ON)
        elif game.is_soccer:
            if game.world.time == 0 and not game.values["player::allow_mult_default_type"]:
                self._hand_out_types()
            compiled.kick_off(*game.records)
        else:
            self.obey("(recover)(move (ball) 0 0)(change_mode kick_off_l)")

    def _hand_out_types(self) -> None:
        game = self._game
        for side in SIDES.values():
            team = [index for index, player in enumerate(game.players) if player.side == side]
            team.sort(key=lambda index: not game.players[index].goalie)
            chosen = [
                game.players[index].type_id if game.names[index] in self.substituted else NOBODY
                for index in team
            ]
            for index, type_id in zip(team, handed_out(chosen, game.values), strict=True):
                if type_id != game.players[index].type_id:
                    self.substitute(index, min(type_id, len(game.types) - 1))

    def substitute(self, index: int, type_id: object) -> None:
        self._game.set_type(self._game.players[index], type_id)
        refresh(self._game.params, self._game.players[index])
        self.substituted |= {self._game.names[index]}
        self._exchange.announce_type(index)

    def _change_mode(self, mode: int) -> None:
        game = self._game
        if game.is_soccer:
            compiled.change_mode(*game.records, mode)
            officials.join_shoot_out(game.soccer)
            return
        game.world.mode = mode
        if (
            mode == PLAY_ON
            and game.params.keepaway
            and has_referee(game.params)
            and not self.keepaway_started
        ):
            self.keepaway_started = True
            compiled.start_episode(*game.records)
        if kind_of(mode) != GOAL:
            announce(game.world, mode)
