"""Takers to practise against, beside the benchmark's.

In 3v2 both `hand` takers always chase the ball. Keepers who meet no other kind pass right to a marker.
"""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from keepaway.jit import entry
from keepaway.learning.training.course import Course
from keepaway.players.features import Row
from keepaway.players.mind import Mind, Tracks
from keepaway.players.model import Model
from keepaway.players.skills import BALL_LOST, SEARCH, SKILL_COUNT, size_up, skills_by_name
from keepaway.plugs import Plug
from keepaway.policies.choices import HAND
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.performer import Performer, seat_plug
from keepaway.policies.learned.setting import Setting
from keepaway.policies.roles import CHASERS, taker_skill
from keepaway.records import Fixed, Record, zeros
from keepaway.sim.chance import uniform
from keepaway.sim.state import RIGHT


class _Program(Record):
    share: float
    actions: Annotated[Indices, Fixed(SKILL_COUNT, np.int64)]  # For each skill.


@dataclass(frozen=True, eq=False)
class _Markers(Performer):
    """`hand` takers, each of whom in a share of the episodes chases only if it is nearest, and else marks."""

    setting: Setting
    share: float

    @property
    def actions(self) -> str:
        return "skills"

    def plug(self) -> Plug:
        program, skills = zeros(_Program), [*skills_by_name(self.setting.keepers).values()]
        program.share, program.actions[skills] = self.share, range(len(skills))
        return seat_plug(_steer_seat, program, self.setting)


def with_sparring(course: Course, share: float) -> dict[str, Any]:
    """The change to the options. Only `hand` takers are varied: other opponents are the user's choice."""
    return (
        {"takers": _Markers(course.setting, share)}
        if share and set(course.options.team(RIGHT)) == {"hand"}
        else {}
    )


@entry
def _steer_seat(program: _Program, model: Model, mind: Mind, tracks: Tracks, action: Row) -> None:
    # The draw is taken back, so it is the same all through an episode.
    counter, situation = mind.chance.counter, size_up(model, mind, tracks)
    chasers = 1 if uniform(mind.chance) < program.share else CHASERS
    mind.chance.counter = counter
    skill = SEARCH if situation == BALL_LOST else taker_skill(model, mind, tracks, situation, HAND, chasers)
    action[0] = program.actions[skill]
