"""The trainer's commands. Whatever the referee says of them is left among the world's calls."""

from keepaway import checks
from keepaway.checks import InputError
from keepaway.rcss import compiled, messages, officials, sexp
from keepaway.rcss.game import SIDES, Game
from keepaway.rcss.parsing import number
from keepaway.sim.keepaway_referee import has_referee
from keepaway.sim.modes import GOAL, MODES, PLAY_ON, kind_of
from keepaway.sim.player_types import handed_out
from keepaway.sim.stamina import refresh
from keepaway.sim.state import NOBODY, announce

_TEAMS = {messages.TEAM_NAMES[side]: letter for letter, side in SIDES.items()}
_COMMANDS = "start, change_mode, move, recover and change_player_type"


class Trainer:
    def __init__(self, game: Game) -> None:
        self._game, self.keepaway_started = game, False
        self._substituted: frozenset[int] = frozenset()

    def obey(self, text: str) -> None:
        try:
            for command in sexp.parse(text):
                self._obey(command)
        except ValueError as error:
            raise InputError(f"the trainer's command {text!r} cannot be carried out: {error}") from None

    def _obey(self, command: sexp.Expression) -> None:
        game = self._game
        match command:
            case ["start"]:
                self._start()
            case ["change_mode", mode]:
                self._change_mode(MODES.index(checks.choice("mode", mode, MODES)))
            case ["recover"]:
                for player in game.players:
                    refresh(game.params, player)
            case ["change_player_type", str(team), str(shirt), type_id] if team in _TEAMS:
                self._substitute(game.index(_TEAMS[team] + shirt), number(type_id))
            case ["move", ["ball"], *values] if len(values) in (2, 3, 5):
                x, y, _, vx, vy = [*map(number, values), 0.0, 0.0, 0.0][:5]
                game.place({"ball": {"x": x, "y": y, "vx": vx, "vy": vy}})
            case ["move", ["player", str(team), str(shirt)], *values] if team in _TEAMS and len(values) in (
                2,
                3,
                5,
            ):
                fields = zip(("x", "y", "body", "vx", "vy"), map(number, values), strict=False)
                game.place({_TEAMS[team] + shirt: dict(fields)})
                compiled.resolve_collisions(*game.records)
            case _:
                raise ValueError(f"it is not a well-formed one of {_COMMANDS}")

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
            chosen = [game.players[index].type_id if index in self._substituted else NOBODY for index in team]
            for index, type_id in zip(team, handed_out(chosen, game.values), strict=True):
                self._substitute(index, min(type_id, len(game.types) - 1))

    def _substitute(self, index: int, type_id: object) -> None:
        self._game.set_type(self._game.players[index], type_id)
        refresh(self._game.params, self._game.players[index])
        self._substituted |= {index}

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
