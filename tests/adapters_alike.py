"""Every kind of environment behind one face, so that a test can be written once for all of them."""

from typing import NamedTuple

import gymnasium
import numpy as np

from keepaway.envs import keepaway_v0
from keepaway.envs.sb3 import make_vec_env

ID = "keepaway:keepaway/Keepaway-v0"

MACRO = {}
SKILLS = {"actions": "skills", "observations": "belief", "takers": "agent"}
COMMANDS = {
    "actions": "commands",
    "observations": "see",
    "keepers": ["agent", "hand", "agent"],
    "vision": "cone",
}


class Step(NamedTuple):
    observation: list  # The deciding keeper's under macro actions, and otherwise all agents' end to end.
    reward: float  # The first agent's.
    terminated: bool
    truncated: bool
    ending: str | None


class Parallel:
    def __init__(self, **options):
        self.env = keepaway_v0.parallel_env(**options)
        self.shown = self.env.possible_agents[:1]

    def reset(self, seed):
        return self.observation(*self.env.reset(seed=seed))

    def observation(self, observations, infos):
        info = infos[self.env.possible_agents[0]]
        self.shown = [info["decides"] or self.shown[0]] if "decides" in info else self.env.possible_agents
        return np.concatenate([observations[agent] for agent in self.shown]).tolist()

    def step(self, actions):
        observations, *results, infos = self.env.step(actions)
        first = self.env.possible_agents[0]
        return Step(
            self.observation(observations, infos), *(r[first] for r in results), infos[first].get("ending")
        )


class AEC(Parallel):
    def __init__(self, **options):
        self.env = keepaway_v0.env(**options)
        self.shown = self.env.possible_agents[:1]

    def reset(self, seed):
        self.env.reset(seed=seed)
        return self.observe()

    def observe(self):
        return self.observation({agent: self.env.observe(agent) for agent in self.env.agents}, self.env.infos)

    def step(self, actions):
        for agent in self.env.possible_agents:
            self.env.step(actions[agent])
        _, *results, info = self.env.last()
        return Step(self.observe(), *results, info.get("ending"))


class Single:
    def __init__(self, **options):
        self.env = gymnasium.make(ID, **options).unwrapped

    def reset(self, seed):
        return self.env.reset(seed=seed)[0].tolist()

    def step(self, actions):
        observation, *results, info = self.env.step(actions)
        return Step(observation.tolist(), *results, info.get("ending"))


class Vector:
    """The first of three worlds."""

    def __init__(self, **options):
        self.env = gymnasium.make_vec(ID, 3, autoreset_mode="SameStep", **options)

    def reset(self, seed):
        return self.env.reset(seed=seed)[0][0].tolist()

    def step(self, actions):
        observations, rewards, terminated, truncated, infos = self.env.step(actions)
        ended = terminated[0] or truncated[0]
        observation = (infos["final_obs"] if ended else observations)[0].tolist()
        ending = infos["final_info"]["ending"][0] if ended else None
        return Step(observation, rewards[0], terminated[0], truncated[0], ending)


class Sb3:
    """The rows of the first of three worlds."""

    def __init__(self, **options):
        self.env = make_vec_env(3, **options)
        self.rows = self.env.num_envs // 3

    def reset(self, seed):
        self.env.seed(seed)
        return self.env.reset()[: self.rows].ravel().tolist()

    def step(self, actions):
        observations, rewards, dones, infos = self.env.step(actions)
        shown = [infos[row].get("terminal_observation", observations[row]) for row in range(self.rows)]
        truncated = infos[0].get("TimeLimit.truncated", False)
        return Step(
            np.ravel(shown).tolist(),
            rewards[0],
            dones[0] and not truncated,
            truncated,
            infos[0].get("ending"),
        )


KINDS = (Parallel, AEC, Single, Vector, Sb3)


def finish(player, keepers="hand", takers="hand"):
    """Play the scripts' actions to the end of the episode."""
    steps = []
    while not (steps and steps[-1].ending):
        steps.append(player.step(player.env.scripted_actions(keepers, takers)))
    return steps
