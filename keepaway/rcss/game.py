"""The records of one game, with its players known by their names in the recordings: `l1` to `r11`."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from keepaway import checks
from keepaway.checks import InputError
from keepaway.rcss import compiled
from keepaway.rcss.officials import catcher_of, renumber
from keepaway.rcss.post import LONGEST_NAME, SLOTS, Post
from keepaway.rcss.settings import LATEST
from keepaway.records import zeros
from keepaway.sim import state
from keepaway.sim.gaze import NORMAL, set_view
from keepaway.sim.geometry import clamp, wrap
from keepaway.sim.keepaway_referee import has_referee
from keepaway.sim.modes import (
    BALL_CAUGHT,
    BEFORE_KICK_OFF,
    CALLS,
    FREE_KICK,
    MODES,
    for_side,
    kind_of,
    side_of,
)
from keepaway.sim.params import Params, filled, resolve
from keepaway.sim.player_types import PlayerType, check_types
from keepaway.sim.soccer.rules import make_rules
from keepaway.sim.soccer.state import SoccerWorld, is_on_pitch, new_world
from keepaway.sim.state import (
    LEFT,
    MAX_TEAM_SIZE,
    NOBODY,
    RIGHT,
    Mover,
    Player,
    World,
    bench_of,
    put,
    set_body,
)

SIDES = {"l": LEFT, "r": RIGHT}
FLAGS = {
    name: getattr(state, name.upper())
    for name in [
        "kick",
        "kick_fault",
        "catch",
        "catch_fault",
        "ball_collide",
        "player_collide",
        "tackle",
        "tackle_fault",
        "post_collide",
        "back_pass",
        "free_kick_fault",
        "foul_charged",
        "yellow_card",
    ]
}

_IGNORED_FLAGS = ("red_card", "illegal_defense")
# While a goalie holds the ball, the server reports its free kick under another name.
_HOLDING = {"goalie_catch_ball_l": "free_kick_l", "goalie_catch_ball_r": "free_kick_r"}
NAMES = [f"{side}{number}" for side in SIDES for number in range(1, MAX_TEAM_SIZE + 1)]
_MOTION = {"x": (-1e6, 1e6), "y": (-1e6, 1e6), "vx": (-1e3, 1e3), "vy": (-1e3, 1e3)}
_PLACEMENT = _MOTION | {"body": (-360.0, 360.0)}
_CONDITION = {"stamina": (0.0, 1e9), "effort": (0.0, 100.0), "recovery": (0.0, 1.0), "capacity": (-1e9, 1e9)}
_FOCUS = {"focus_dist": (0.0, 40.0), "focus_dir": (-360.0, 360.0)}
_PLAYER = _PLACEMENT | {"neck": (-360.0, 360.0)} | _CONDITION | _FOCUS


def mapping(what: str, value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be a mapping, not {value!r}")
    return value


def _numbers(owner: str, fields: object, limits: Mapping[str, tuple[float, float]]) -> dict[str, float]:
    return {
        checks.choice(f"field of {owner}", name, limits): checks.number(
            f"{owner}'s {name}", value, *limits[name]
        )
        for name, value in mapping(owner, fields).items()
    }


def _motion_of(mover: Mover) -> dict[str, float]:
    pos, vel = complex(mover.pos), complex(mover.vel)
    return {"x": pos.real, "y": pos.imag, "vx": vel.real, "vy": vel.imag}


def _set_motion(mover: Mover, fields: Mapping[str, float]) -> None:
    new = _motion_of(mover) | dict(fields)
    mover.pos, mover.vel = complex(new["x"], new["y"]), complex(new["vx"], new["vy"])


class Game:
    """Holds the records, and converts between them and the `state` of the recordings."""

    def __init__(self, params: object, players: object, player_types: Any, seed: int) -> None:
        self.values = values = resolve(params)
        specs = mapping("players", players)
        for name in specs:
            if name not in NAMES:
                raise InputError(f"unknown player {name!r}; players are named l1 to l11 and r1 to r11")
        self.types = check_types(player_types, values, seed)
        settings = filled(Params, values)
        self.is_soccer = bool(has_referee(settings) and not settings.keepaway)
        self.records = (
            zeros(Params, 1),
            zeros(SoccerWorld if self.is_soccer else World, 1),
            zeros(Player, SLOTS),
        )
        self.records[0][0], self._score = settings, [0, 0]
        if self.is_soccer:
            self.records[1][0] = new_world(make_rules(values))
        for name, player in zip(NAMES, self.players, strict=True):
            player.side, player.number = SIDES[name[0]], int(name[1:])
            self.set_type(player, 0)
        compiled.open_game(*self.records, seed)
        self.world.mode, self.posts = BEFORE_KICK_OFF, zeros(Post, 1)
        self.posts[0].bench[:], self.names = self.players, list[str]()
        self.teams = dict.fromkeys(SIDES.values(), "")
        self.regroup([])
        for name in specs:
            spec = mapping(f"player {name}", specs[name])
            for key in spec:
                checks.choice(f"setting of {name}", key, ("version", "goalie", "on_connect", "uses_focus"))
            version = checks.whole_number(f"{name}'s version", spec.get("version", 19), 5, 19)
            self.admit(name, version, checks.switch(f"{name}'s goalie", spec.get("goalie", False)))

    def name_team(self, side: int, name: str) -> None:
        self.teams[side] = name
        padded = (self.teams[side].encode().ljust(LONGEST_NAME + 1, b"\0") for side in (LEFT, RIGHT))
        self.posts[0].teams[:] = [*b"".join(padded)]

    def admit(self, name: str, version: int, goalie: bool) -> None:
        player = self.posts[0].bench[NAMES.index(name)]
        player.version, player.goalie, player.eyes.synchronous = version, goalie, version >= 18
        set_view(self.params, player.eyes, NORMAL, False)
        self.regroup([*self.names, name])

    def regroup(self, names: Sequence[str]) -> None:
        """Have just these play. The others wait beside the pitch, with all that they had."""
        bench, before = self.posts[0].bench, self.names
        for name, player in zip(before, self.players, strict=False):
            if name not in names:
                put(player, bench_of(player))
            bench[NAMES.index(name)] = player
        self.names = sorted(names, key=NAMES.index)
        self.slots = [*map(NAMES.index, self.names)]
        self.records = self.records[0], self.records[1], bench[self.slots]
        self.oldest_version = min(self.players["version"].tolist(), default=LATEST)
        for player in self.players:
            mates = np.flatnonzero(self.players["side"] == player.side)
            player.ears.team, player.ears.speakers = (1 << mates).sum(), 0
        if self.is_soccer:
            renumber(self.soccer, [self.names.index(name) if name in names else NOBODY for name in before])

    @property
    def params(self) -> Params:
        return cast(Params, self.records[0][0])

    @property
    def world(self) -> World:
        return cast(World, self.records[1][0])

    @property
    def soccer(self) -> SoccerWorld:
        """The world, if it `is_soccer`."""
        return cast(SoccerWorld, self.records[1][0])

    @property
    def score(self) -> list[int]:
        return self.soccer.score.tolist() if self.is_soccer else [*self._score]

    @score.setter
    def score(self, goals: list[int]) -> None:
        self._score = goals
        if self.is_soccer:
            self.soccer.score[:] = goals

    @property
    def mode(self) -> str:
        if self.is_soccer and self.soccer.catcher != NOBODY and kind_of(self.world.mode) == FREE_KICK:
            return CALLS[for_side(BALL_CAUGHT, self.players[self.soccer.catcher].side)]
        return MODES[self.world.mode]

    @property
    def players(self) -> Any:
        return self.records[2]

    def index(self, name: object) -> int:
        return self.names.index(checks.choice("player", name, self.names))

    def set_type(self, player: Player, type_id: object) -> None:
        player.type_id = checks.whole_number("a player's type", type_id, 0, len(self.types) - 1)
        player.type = filled(PlayerType, self.types[player.type_id])

    def state(self) -> dict[str, Any]:
        return {
            "time": int(self.world.time),
            "mode": self.mode,
            "score": self.score,
            "ball": _motion_of(self.world.ball),
            "players": {
                name: self._describe(player)
                for name, player in zip(self.names, self.players, strict=True)
                if is_on_pitch(player)
            },
        }

    @staticmethod
    def _describe(player: Player) -> dict[str, Any]:
        flags = int(player.events)
        return {
            **_motion_of(player),
            **{name: float(getattr(player, name)) for name in ("body", "neck", *_CONDITION)},
            **{name: float(getattr(player.eyes, name)) for name in _FOCUS},
            "type": int(player.type_id),
            "flags": [name for name, bit in FLAGS.items() if flags & bit],
        }

    def set_state(self, given: object) -> None:
        """Take over whatever is given, and leave the rest as it is."""
        new = mapping("a state", given)
        for key in new:
            checks.choice("part of a state", key, ("time", "mode", "score", "ball", "players"))
        self.world.time = checks.whole_number("time", new.get("time", self.world.time), 0, 2**30)
        match checks.plain(new.get("score", self.score)):
            case [left, right]:
                self.score = [checks.whole_number("a score", goals, 0, 10**6) for goals in (left, right)]
            case other:
                raise InputError(f"score must be two numbers, not {other!r}")
        self.place({"ball": new.get("ball", {})}, releases=False)
        for name, fields in mapping("a state's players", new.get("players", {})).items():
            self._set_player(name, dict(mapping(f"player {name}", fields)))
        if new.get("mode", self.mode) != self.mode:
            self._set_mode(checks.choice("mode", new["mode"], [*MODES, *_HOLDING]))

    def _set_mode(self, name: str) -> None:
        self.world.mode = mode = MODES.index(_HOLDING.get(name, name))
        if self.is_soccer:
            catcher = catcher_of(self.soccer, self.players, side_of(mode)) if name in _HOLDING else NOBODY
            self.soccer.catcher, self.soccer.catchers_moves = catcher, 0

    def _set_player(self, name: str, fields: dict[str, Any]) -> None:
        player = self.players[self.index(name)]
        if "type" in fields:
            self.set_type(player, fields.pop("type"))
        flags = flag_names(name, fields.get("flags", ()))
        player.events = sum(FLAGS.get(flag, 0) for flag in flags)
        if fields.pop("flags", None) is not None:
            player.cards = "yellow_card" in flags
        numbers = _numbers(name, fields, _PLAYER)
        self._place_player(player, numbers)
        for field in numbers.keys() - _PLACEMENT.keys():
            setattr(player.eyes if field in _FOCUS else player, field, numbers[field])
        player.neck = player.next_neck = clamp(player.neck, self.params.minneckang, self.params.maxneckang)
        player.accel = 0j

    def place(self, objects: object, releases: bool = True) -> None:
        """Set positions, velocities and body angles, without a collision. A held ball is released."""
        for name, fields in mapping("place", objects).items():
            if name == "ball":
                _set_motion(self.world.ball, _numbers(name, fields, _MOTION))
                self.world.ball.accel = 0j
                if self.is_soccer and releases:
                    self.soccer.catcher = NOBODY
            else:
                self._place_player(self.players[self.index(name)], _numbers(name, fields, _PLACEMENT))

    @staticmethod
    def _place_player(player: Player, numbers: Mapping[str, float]) -> None:
        _set_motion(player, numbers)
        if "body" in numbers:
            set_body(player, wrap(numbers["body"]))


def flag_names(owner: str, flags: object) -> set[str]:
    if not isinstance(flags, list | tuple | set | frozenset) or not all(
        isinstance(flag, str) for flag in flags
    ):
        raise InputError(f"{owner}'s flags must be a list of names such as 'tackle', not {flags!r}")
    return {checks.choice("flag", flag, [*FLAGS, *_IGNORED_FLAGS]) for flag in flags}
