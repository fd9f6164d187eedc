"""The benchmark's learner: SMDP Sarsa(lambda) on tiles (Stone, Sutton and Kuhlmann 2005).

Each keeper has its own. It sits in the compiled loop, and learns at each of a keeper's decisions.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from keepaway.envs.games import Games
from keepaway.envs.options import AGENT
from keepaway.jit import entry, kernel
from keepaway.learning.training.course import LESSONS, PRACTICE, Course, Learner, Settings, knob
from keepaway.learning.training.curve import CYCLES_AN_HOUR
from keepaway.learning.training.lessons import Classroom
from keepaway.players.features import MOST_FEATURES, Row
from keepaway.players.mind import Mind, Tracks
from keepaway.players.model import Model
from keepaway.plugs import Plug
from keepaway.policies import Policy
from keepaway.policies.interface import UserPolicy
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.performer import Performer, seat_plug
from keepaway.policies.learned.setting import Setting
from keepaway.policies.learned.trained.policy import Trained
from keepaway.policies.learned.trained.tiles import (
    MOST_WEIGHTS,
    TILINGS,
    Coder,
    Tiles,
    best_choice,
    code_beliefs,
    code_row,
    value_of,
)
from keepaway.records import DTYPES, Fixed, Record, Rows, zeros
from keepaway.sim.chance import Stream, happens, pick
from keepaway.sim.endings import CUT_OFF
from keepaway.sim.state import MAX_TEAM_SIZE, World

_LEAST_TRACE = 0.01
_REMEMBERED = 512  # Decisions. At the largest lambda, a trace is under the least by then.
_LESSON_EPSILON, _LESSON_RATES = 0.25, (0.1, 0.1, 0.05, 0.05, 0.02, 0.01, 0.01)


@dataclass(frozen=True)
class SarsaSettings(Settings):
    alpha: float = knob(0.125, 0.0, 1.0)
    epsilon: float = knob(0.01, 0.0, 1.0)
    trace_decay: float = knob(0.0, 0.0, 0.99)
    lesson_steps: int = knob(30_000, 1_000, 2_000_000)


def settings_for(course: Course, given: Mapping[str, Any], steps: float) -> SarsaSettings:
    return SarsaSettings.checked(given)


class _Keeper(Record):
    coder: Coder
    decisions: int  # Ever, which numbers them from 1.
    in_episode: int
    # Of the last decision.
    time: int
    value: float
    # Rings of past decisions. A trace is replaced, so a tile has that of the decision that last stamped it.
    choices: Annotated[Indices, Fixed(_REMEMBERED, np.int64)]
    firsts: Annotated[Indices, Fixed(_REMEMBERED * MOST_FEATURES, np.int64)]
    stamps: Annotated[Indices, Fixed(MOST_WEIGHTS, np.int64)]


class _Team(Record):
    alpha: float
    epsilon: float
    trace_decay: float
    world: World  # The batch's own, which is kept here so that the keepers can read its time.
    keepers: Annotated[Rows[_Keeper], Fixed(MAX_TEAM_SIZE, cast(type, DTYPES[_Keeper]))]


@dataclass(frozen=True, eq=False)
class _Apprentices(Performer):
    setting: Setting
    team: _Team

    @property
    def actions(self) -> str:
        return "macro"

    def plug(self) -> Plug:
        return seat_plug(_decide, self.team, self.setting)


class Sarsa(Learner):
    """A step is a decision, and a round a simulated hour."""

    most_rounds_unseen, least_cycles_evaluated = 120, 40_000

    def __init__(self, course: Course, settings: SarsaSettings) -> None:
        super().__init__(course)
        self._teams, self._blank, self._lesson_steps = (
            zeros(_Team, 1),
            Tiles.blank(course.setting),
            settings.lesson_steps,
        )
        team = self._teams[0]
        team.alpha, team.epsilon, team.trace_decay = settings.alpha, settings.epsilon, settings.trace_decay
        self._coders = [team.keepers[number].coder for number in course.numbers]
        for coder in self._coders:
            self._blank.load_into(coder)
        seated = UserPolicy("<Sarsa>", "features", "macro", None, _Apprentices(course.setting, team))
        players = tuple(seated if player == AGENT else player for player in course.options.players)
        self._games = Games(replace(course.options, players=players), 1)
        self._games.batch.worlds = self._teams["world"]

    def start_from(self, teacher: Policy | None) -> None:
        """Learn what each choice is worth if the teacher plays on from it.

        Values that merely rank its choice first would be undone by the first hour's practice.
        """
        if teacher is None:
            return
        if isinstance(teacher, Trained) and self.takes_over(teacher):
            for coder in self._coders:
                replace(self._blank, weights=cast(Tiles, teacher.pupils[0]).weights).load_into(coder)
            return
        coders, rng = zeros(Coder, 1), np.random.default_rng(self.course.seed_for(LESSONS))
        self._blank.load_into(coders[0])

        def try_others(observations: Table, advice: Indices) -> Indices:
            others = rng.integers(self.course.setting.keepers, size=len(advice))
            return np.where(rng.random(len(advice)) < _LESSON_EPSILON, others, advice)

        lessons = Classroom(self.course, teacher).give(self._lesson_steps, try_others)
        steps: Any = [
            lessons.flat(name) for name in ("observations", "played", "rewards", "following", "terminated")
        ]
        steps.append(lessons.advice[1:].ravel())
        # After a time-out, the next advice is for another episode.
        usable = np.flatnonzero((lessons.terminated | ~lessons.ended)[:-1])
        for rate in _LESSON_RATES:
            _evaluate_teacher(coders, rng.permutation(usable), rate, *steps)
        for coder in self._coders:
            self._tiles_of(coders[0]).load_into(coder)
        self.lesson_steps = lessons.rewards.size

    def practise(self, share_done: Callable[[], float]) -> None:
        games, seed, world = self._games, self.course.seed_for(PRACTICE), self._teams[0].world
        hour = self.cycles // CYCLES_AN_HOUR
        while self.cycles // CYCLES_AN_HOUR == hour and share_done() < 1.0:
            games.batch.start(seed, self.finished)
            while not games.advance():
                pass
            # An episode with no decision counts as one, as in an environment, so that a budget is spent.
            self.steps += max(1, _end_episode(self._teams))
            self.finished, self.cycles = self.finished + 1, self.cycles + int(world.time)

    def pupil(self) -> Performer:
        """The keepers' mean, which has less noise than any one's and can play in any slot."""
        return replace(
            self._blank, weights=np.mean([self._tiles_of(coder).weights for coder in self._coders], axis=0)
        )

    def pack(self) -> Packed:
        return super().pack() | {"tiles": [self._tiles_of(coder).pack() for coder in self._coders]}

    def restore(self, shelf: Shelf, teacher: Callable[[], Policy | None]) -> None:
        super().restore(shelf, teacher)
        for part, coder in zip(shelf.parts("tiles", len(self._coders)), self._coders, strict=True):
            replace(
                self._blank, weights=part.array("weights", np.float32, self._blank.weights.shape)
            ).load_into(coder)

    def _tiles_of(self, coder: Coder) -> Tiles:
        shape = self._blank.weights.shape
        return replace(self._blank, weights=coder.weights[: np.prod(shape)].reshape(shape).copy())


@kernel
def _choose(coder: Coder, epsilon: float, chance: Stream) -> int:
    if happens(chance, epsilon):
        return pick(chance, coder.choices)
    chosen = best = best_choice(coder)
    ties = 1
    for choice in range(best + 1, coder.choices):
        if coder.values[choice] == coder.values[best]:
            ties += 1
            chosen = choice if pick(chance, ties) == 0 else chosen
    return chosen


@kernel
def _learn(team: _Team, keeper: _Keeper, later_value: float) -> None:
    """From the cycles since its last decision, and the value of what follows."""
    coder, trace = keeper.coder, 1.0
    error = team.world.time - keeper.time + later_value - keeper.value
    for decision in range(keeper.decisions, keeper.decisions - keeper.in_episode, -1):
        place, change = decision % _REMEMBERED, team.alpha / (coder.variables * TILINGS) * error * trace
        for variable in range(coder.variables):
            first = keeper.choices[place] * coder.tiles + keeper.firsts[place * MOST_FEATURES + variable]
            for tile in range(np.uint64(first), np.uint64(first + TILINGS)):
                coder.weights[tile] += np.float32(change) * np.float32(keeper.stamps[tile] == decision)
        trace *= team.trace_decay
        if trace < _LEAST_TRACE:
            break


@kernel
def _remember(keeper: _Keeper, chosen: int) -> None:
    keeper.decisions += 1
    keeper.in_episode += 1
    coder, place = keeper.coder, keeper.decisions % _REMEMBERED
    keeper.choices[place] = chosen
    for variable in range(coder.variables):
        keeper.firsts[place * MOST_FEATURES + variable] = coder.firsts[variable]
        for choice in range(coder.choices):
            first = choice * coder.tiles + coder.firsts[variable]
            for tile in range(np.uint64(first), np.uint64(first + TILINGS)):
                keeper.stamps[tile] = keeper.decisions * (choice == chosen)


@entry
def _decide(team: _Team, model: Model, mind: Mind, tracks: Tracks, action: Row) -> None:
    keeper = team.keepers[mind.me]
    code_beliefs(keeper.coder, model, mind, tracks)
    chosen = _choose(keeper.coder, team.epsilon, mind.chance)
    _learn(team, keeper, keeper.coder.values[chosen])
    _remember(keeper, chosen)
    keeper.time, keeper.value, action[0] = team.world.time, value_of(keeper.coder, chosen), chosen


@entry
def _end_episode(teams: Rows[_Team]) -> int:
    """Tell how many decisions it had. Nothing is learned from a time-out, since its sequel is unknown."""
    team, decisions = teams[0], 0
    for number in range(MAX_TEAM_SIZE):
        keeper = team.keepers[number]
        if team.world.ending != CUT_OFF:
            _learn(team, keeper, 0.0)
        decisions, keeper.in_episode = decisions + keeper.in_episode, 0
    return decisions


@kernel
def _shift(coder: Coder, choice: int, change: float) -> None:
    for variable in range(coder.variables):
        first = choice * coder.tiles + coder.firsts[variable]
        for tile in range(first, first + TILINGS):
            coder.weights[tile] += change / (coder.variables * TILINGS)


@entry
def _evaluate_teacher(
    coders: Rows[Coder],
    order: Indices,
    rate: float,
    rows: Table,
    played: Indices,
    rewards: Row,
    following: Table,
    terminated: NDArray[np.bool_],
    next_advice: Indices,
) -> None:
    coder = coders[0]
    for at in order:
        code_row(coder, following[at])
        target = rewards[at] + (0.0 if terminated[at] else coder.values[next_advice[at]])
        code_row(coder, rows[at])
        change = rate * (target - coder.values[played[at]])
        # Much of an error is the state's, so choices that are seldom tried take half of it too.
        for choice in range(coder.choices):
            _shift(coder, choice, change if choice == played[at] else 0.5 * change)
