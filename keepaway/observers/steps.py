"""An episode as the steps of an environment. See docs/convert.md."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.layout import Layout
from keepaway.envs.options import AGENT
from keepaway.observers.frames import Frames
from keepaway.observers.nearest import acting_params, policies_in, team_sizes_in
from keepaway.observers.rebuilding import Chosen, Table, believed_rows, percept_rows, sent_rows
from keepaway.observers.schema import Header, Member
from keepaway.players.egocentric import belief_width
from keepaway.players.model import Model, make_model
from keepaway.policies.interface import COMMANDS, FEATURES, LEVELS, MACRO, QSR, SEE, VIEWS
from keepaway.policies.learned.relational.relations_view import relation_rows
from keepaway.policies.sports import sport_of
from keepaway.records import zeros
from keepaway.sim.params import Params, filled, resolve
from keepaway.sim.state import LEFT, NOBODY
from keepaway.sim.task import KEEPAWAY

_FOR_LOGS = {"actions": "commands", "observations": "belief"}


@dataclass(frozen=True, eq=False, repr=False)
class Steps:
    """T steps, as `reset` and `step` of the parallel environment give and take them.

    Attributes:
        observations: by agent, (T + 1, features). Action t answers observation t.
        actions: by agent, (T,) choices or (T, columns) of commands. A macro action that is ignored is 0.
        rewards: by agent, (T,). In soccer they are goals, without any shaping.
        cycles: (T + 1,), the cycle of each observation.
        decides: under macro actions, the agent who must act in each step, or None if nobody.
        terminated, truncated: the flags of the last step.
    """

    observations: dict[str, Table]
    actions: dict[str, NDArray[Any]]
    rewards: dict[str, NDArray[np.float64]]
    cycles: NDArray[np.int64]
    decides: tuple[str | None, ...] | None
    terminated: bool
    truncated: bool
    feature_names: tuple[str, ...]
    action_names: tuple[str, ...]

    @property
    def agents(self) -> tuple[str, ...]:
        return tuple(self.observations)

    def __len__(self) -> int:
        return len(self.cycles) - 1

    def __repr__(self) -> str:
        return f"<Steps: {len(self):,} of {', '.join(self.agents)}>"


class Stepper:
    """Turns the episodes of one trace into `Steps`, in the spaces of `layout`."""

    def __init__(
        self,
        header: Header,
        actions: str | None,
        observations: str | None,
        agents: Sequence[str] | str | None,
    ) -> None:
        if header.game != KEEPAWAY and not header.options:
            raise InputError(f"steps are those of a simulation or a keepaway log, and this is {header.game}")
        sport = sport_of(header.game)
        if header.source not in ("simulation", "rcg"):
            raise InputError(f"an .{header.source} has no positions to observe; use the game's .rcg")
        self._recorded = recorded = header.options or _FOR_LOGS
        self.actions = checks.choice(
            "actions", recorded["actions"] if actions is None else actions, sport.levels
        )
        self.observations = checks.choice(
            "observations", recorded["observations"] if observations is None else observations, VIEWS
        )
        if not header.options and (self.actions != "commands" or self.observations == "see"):
            raise InputError(
                "a game log has no decisions, skills or percepts: "
                "use actions='commands', with observations='belief', 'features' or 'qsr'"
            )
        keepers = [player for player in header.players if Member.named(player).side == LEFT]
        if not (header.options or 0 < len(keepers) < len(header.players)):
            raise InputError("steps need both keepers and takers, and this game lacks a team")
        self._callers = [name for name, by in policies_in(header).items() if by == AGENT]
        self.agents = _checked_agents(
            header.players, (self._callers or keepers) if agents is None else agents
        )
        if LEVELS[self.actions] == MACRO and not all(
            sport.decides(Member.named(one).side) for one in self.agents
        ):
            raise InputError(
                "macro actions are a keeper's, to hold or pass: a taker needs skills or commands"
            )
        self._models = _models_for(json.dumps(acting_params(header)))
        self.sizes = team_sizes_in(header)
        self.layout = Layout(sport, self._models[0], self.sizes, self.observations, self.actions)

    def steps(self, frames: Frames, length: int, ending: str | None, terminated: bool) -> Steps:
        """`frames` are those of one episode."""
        if lacks_commands(frames):
            raise InputError("the .rcl has lost some of this episode's commands, so its steps are not known")
        cycles, final = frames["cycle"].astype(np.int64), frames["final"]
        is_macro, last = self.layout.level == MACRO, len(frames) - 1
        if is_macro:
            rows, deciders = self._decisions(frames)
            if ending and not len(rows):
                rows, deciders = np.array([last]), np.array([NOBODY])
        else:
            rows, deciders = np.flatnonzero(~final), np.zeros(0, np.intp)
        if not (final[-1] or terminated) and len(rows):
            # What came of the last action is not known, and a learner would need it.
            rows, last, length = rows[:-1], rows[-1], cycles[rows[-1]]
        shown, deciders = np.append(rows, last), deciders[: len(rows)]
        times = np.append(cycles[rows], length)
        earned = np.append(cycles[0], times[1:])
        if frames.header.game != KEEPAWAY:
            earned = (frames["left_score"] - frames["right_score"])[np.append(0, shown[1:])]
        pay = np.diff(earned).astype(np.float64)

        actions = {}
        for index, agent in enumerate(self.agents):
            acts = deciders == index if is_macro else np.ones(len(rows), bool)
            given = self._actions(frames, rows[acts], agent)
            actions[agent] = np.zeros((len(rows), *given.shape[1:]), given.dtype)
            actions[agent][acts] = given
        return Steps(
            observations={agent: self._observations(frames, shown, agent) for agent in self.agents},
            actions=actions,
            rewards={agent: pay if Member.named(agent).side == LEFT else -pay for agent in self.agents},
            cycles=times,
            decides=tuple([*self.agents, None][index] for index in deciders) if is_macro else None,
            terminated=terminated,
            truncated=not terminated,
            feature_names=self.layout.feature_names,
            action_names=self.layout.action_names,
        )

    def _decisions(self, frames: Frames) -> tuple[Chosen, Chosen]:
        """The frame and the agent of each. Two keepers who must decide in one cycle take a step each."""
        for agent in self.agents:
            _skills(frames, np.flatnonzero(~frames["final"]), agent)
        rows, deciders = np.nonzero(frames.stack([f"{agent}_decision" for agent in self.agents]) >= 0)
        return rows, deciders

    def _observations(self, frames: Frames, rows: Chosen, agent: str) -> Table:
        layout = self.layout
        if agent in self._callers and self._recorded["observations"] == self.observations:
            shown = frames.stack([f"{agent}_observes_{name}" for name in layout.feature_names])[rows]
            if not np.isnan(shown).any():  # Under macro actions nothing is shown between steps.
                return shown
        if layout.view == FEATURES:
            return believed_rows(self._models, frames, rows, agent, True, len(layout.feature_names))
        players, end = sum(self.sizes), len(layout.feature_names) - layout.match_width
        beliefs = believed_rows(
            self._models, frames, rows, agent, False, belief_width(players) + layout.match_width
        )
        if layout.view == SEE:
            percepts = percept_rows(
                frames, rows, agent, layout.feature_names[:end], layout.feature_scales[:end]
            )
            return np.hstack([percepts, beliefs[:, belief_width(players) :]])
        return relation_rows(self._models, players, beliefs) if layout.view == QSR else beliefs

    def _actions(self, frames: Frames, rows: Chosen, agent: str) -> NDArray[Any]:
        layout = self.layout
        was_given = agent in self._callers and self._recorded["actions"] == self.actions
        if layout.level == COMMANDS:
            if was_given:
                return frames.stack([f"{agent}_action_{name}" for name in layout.action_names])[rows]
            return sent_rows(self._models, frames, rows, agent)
        if self.actions == "kicks" and not was_given:
            raise InputError(f"{agent} was not an agent who chose kicks, so use actions='macro'")
        if was_given or layout.level == MACRO:
            return frames[f"{agent}_{'action' if was_given else 'decision'}"][rows].astype(np.int64)
        skills, places = np.unique(_skills(frames, rows, agent), return_inverse=True)
        if strange := sorted(set(skills.tolist()) - set(layout.action_names)):
            raise InputError(
                f"no action stands for the skill {strange[0]} of {agent}; use actions='commands'"
            )
        return np.array([*map(layout.action_names.index, skills)], np.int64)[places]


def lacks_commands(frames: Frames) -> bool:
    return frames.header.source == "rcg" and bool(np.isnan(frames.each("argument_1")).any())


@lru_cache(maxsize=8)
def _models_for(params: str) -> Any:
    models = zeros(Model, 1)
    models[0] = make_model(filled(Params, resolve(json.loads(params))))
    return models


def _checked_agents(players: Sequence[str], agents: object) -> tuple[str, ...]:
    names = [agents] if isinstance(agents, str) else agents
    if not isinstance(names, Sequence) or not names:
        raise InputError(f"agents must name one or more of {', '.join(players)}, not {agents!r}")
    chosen = {checks.choice("agent", name, players) for name in names}
    return tuple(player for player in players if player in chosen)


def _skills(frames: Frames, rows: Chosen, agent: str) -> NDArray[np.str_]:
    skills = frames[f"{agent}_skill"][rows]
    if (skills == "").any():
        raise InputError(f"{agent} gave commands itself, and chose no skills; use actions='commands'")
    return skills
