"""The frames of an episode as scenes: from the true state, or from what one player saw."""

import cmath
import math
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cache
from itertools import count, takewhile
from types import SimpleNamespace
from typing import Any, cast

import numpy as np

from keepaway.apps.locating import locate, offsets
from keepaway.envs.seats import TRAIL_LENGTH
from keepaway.observers.episode import Episode
from keepaway.observers.schema import Header, Member, belief_column
from keepaway.observers.views import normal_view_width
from keepaway.players.mind import BALL_MEMORY, PLAYER_MEMORY
from keepaway.render.scene import NO_NUMBER, Figure, Ghost, Scene, Scoreboard, View, since_last_jump
from keepaway.sim.ball_play import kickable_distance
from keepaway.sim.field import HALF_LENGTH, HALF_WIDTH
from keepaway.sim.params import DEFAULTS, Params, check_as
from keepaway.sim.state import GOALIE, PRESENT
from keepaway.sim.task import SIDES, SOCCER

_PARAMS = ("player_size", "ball_size", "kickable_margin", "ball_speed_max", "goal_width", "visible_angle")


class Stage:
    """What all the scenes of a trace have in common."""

    def __init__(self, header: Header) -> None:
        self.header, self.members = header, [Member.named(name) for name in header.players]
        given = DEFAULTS | header.server_params
        needed = _PARAMS if header.game == SOCCER else (*_PARAMS, *SIDES)
        values = {name: check_as(f"the recorded {name}", name, given[name]) for name in needed}
        self.params = cast(Params, SimpleNamespace(**values))
        region = values.get("keepaway_length", 2 * HALF_LENGTH), values.get("keepaway_width", 2 * HALF_WIDTH)
        self.empty = Scene(region, kickable_distance(self.params, self.params), (), None)
        self.view_angle = normal_view_width(header, self.params.visible_angle)


class Staging(ABC):
    """One episode. A column is made an array when it is first needed."""

    def __init__(self, stage: Stage, episode: Episode) -> None:
        self._stage, self._episode = stage, episode
        self._column = cache(episode.__getitem__)

    def scene(self, row: int, overlay: int | None) -> Scene:
        """The picture and its clock. `overlay` is an index of the trace's players."""
        header, board = self._stage.header, None
        if header.game == SOCCER:
            teams = header.teams[0] or "Left", header.teams[1] or "Right"
            score = self._value("left_score", row), self._value("right_score", row)
            board = Scoreboard(teams, score, str(self._column("mode")[row]))
        if board and header.options:
            is_match = header.options["scenario"] == "match"
            board = board._replace(
                penalties=(self._value("left_penalties", row), self._value("right_penalties", row)),
                half_field=0j if is_match else complex(*header.options["region"]),
            )
        scene = replace(
            self._stage.empty,
            time=self._value("time" if board and header.options else "cycle", row),
            scoreboard=board,
        )
        return self._filled(scene, row, overlay)

    @abstractmethod
    def _filled(self, scene: Scene, row: int, overlay: int | None) -> Scene:
        """Add the players and the ball."""

    def _value(self, name: str, row: int) -> Any:
        return self._column(name)[row].item()


class TrueState(Staging):
    def _filled(self, scene: Scene, row: int, overlay: int | None) -> Scene:
        figures = (self._figure(slot, row) for slot in range(len(self._stage.members)))
        present = {slot: figure for slot, figure in enumerate(figures) if figure}
        scene = replace(scene, players=tuple(present.values()))
        if cmath.isfinite(ball := self._pos("ball", row)):
            scene = replace(scene, ball=ball, trail=self._trail(row))
        if overlay is None:
            return scene
        if overlay not in present:
            return replace(scene, note=f"{self._stage.header.players[overlay]} is not on the pitch")
        return replace(scene, view=self._view(overlay, [*present], row))

    def _pos(self, thing: str, row: int) -> complex:
        return complex(self._value(f"{thing}_x", row), self._value(f"{thing}_y", row))

    def _figure(self, slot: int, row: int) -> Figure | None:
        name = self._stage.header.players[slot]
        events, body, neck = (self._value(f"{name}_{part}", row) for part in ("events", "body", "neck"))
        pos = self._pos(name, row)
        if not events & PRESENT or not cmath.isfinite(pos + body + neck):
            return None
        return Figure(*self._stage.members[slot], pos, body, neck, goalie=bool(events & GOALIE))

    def _trail(self, row: int) -> tuple[complex, ...]:
        rows = slice(max(0, row + 1 - TRAIL_LENGTH), row + 1)
        trail = self._column("ball_x")[rows] + 1j * self._column("ball_y")[rows]
        if self._stage.header.source != "simulation" or self._stage.header.game == SOCCER:
            trail = since_last_jump(trail, self._stage.params)
        return tuple(trail.tolist())

    def _view(self, viewer: int, present: list[int], row: int) -> View:
        names, members = self._stage.header.players, self._stage.members
        width = f"{names[viewer]}_view_width"
        angle = self._value(width, row) if width in self._episode else self._stage.view_angle
        if belief_column(names[viewer], "ball", "age") not in self._episode:
            return View(present.index(viewer), angle, None)
        own_team_first = sorted(present, key=lambda slot: members[slot].side != members[viewer].side)
        things = [(present.index(slot), names[slot], PLAYER_MEMORY) for slot in own_team_first]
        ghosts = []
        for player, thing, memory in [*things, (None, "ball", BALL_MEMORY)]:
            x, y, age = (self._value(belief_column(names[viewer], thing, p), row) for p in ("x", "y", "age"))
            if age <= memory:
                ghosts.append(Ghost(player, complex(x, y), age))
        return View(present.index(viewer), angle, tuple(ghosts))


class OnePlayersView(Staging):
    """The first player's percepts, set around the place that they put it in."""

    def __init__(self, stage: Stage, episode: Episode) -> None:
        super().__init__(stage, episode)
        self._name, self._me = stage.header.players[0], stage.members[0]
        self._poses = locate(episode, self._name, stage.params.goal_width)
        others = (f"{self._name}_senses_player_{rank}" for rank in count(1))
        self._others = [*takewhile(lambda thing: f"{thing}_distance" in episode, others)]
        self._offsets = cache(lambda thing: offsets(episode, thing))

    def _filled(self, scene: Scene, row: int, overlay: int | None) -> Scene:
        pos, face = complex(self._poses.pos[row]), float(self._poses.face[row])
        neck = float(np.nan_to_num(self._value(f"{self._name}_senses_self_neck", row)))
        players = [Figure(*self._me, pos, face - neck, neck)]
        note = f"One player's view: only what {scene.describe(players[0])} saw"
        if math.isnan(face):
            return replace(scene, note=f"{note}, which does not yet tell where it is")
        if not self._poses.fresh[row]:
            note += ", from the last place known"
        for thing in self._others:
            if (place := self._placed(thing, row)) is not None:
                players.append(self._figure(thing, row, place, face))
        # The viewer is drawn last, so that nobody hides it.
        view = View(len(players) - 1, self._stage.view_angle, None)
        ball = self._placed(f"{self._name}_senses_ball", row)
        return replace(scene, players=tuple(players[::-1]), ball=ball, view=view, note=note)

    def _placed(self, thing: str, row: int) -> complex | None:
        facing = cmath.rect(1, math.radians(self._poses.face[row]))
        place = complex(self._poses.pos[row] + self._offsets(thing)[row] * facing)
        return place if cmath.isfinite(place) else None

    def _figure(self, thing: str, row: int, pos: complex, face: float) -> Figure:
        team, shirt, body, head = (
            self._value(f"{thing}_{part}", row) for part in ("team", "number", "body", "head")
        )
        side, number = self._me.side * round(team), round(shirt) - 1 if shirt > 0 else NO_NUMBER
        if math.isnan(body + head):
            return Figure(side, number, pos, 0.0, 0.0, facing_known=False)
        return Figure(side, number, pos, face + body, head - body)
