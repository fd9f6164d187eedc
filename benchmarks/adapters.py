"""Time our environments: all in a table, or one with `ADAPTER WORLDS [OPTIONS_AS_JSON]`.

The caller replays what the `hand` players did under the same seed, so that the game is real keepaway and
resets come as often as they do in it. With "random_actions": true it gives random ones instead.
One timing is printed as JSON: `cycles` and `steps` (of one world each), and `seconds`.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from keepaway.envs import keepaway_v0

ID = "keepaway:keepaway/Keepaway-v0"
SECONDS = 2.0

Step = Callable[[Any], Any]  # takes the actions, resets what ends, and gives the first agent's rewards


def gymnasium_vector(worlds: int, options: dict[str, Any]) -> tuple[Any, Step]:
    env = gymnasium.make_vec(ID, worlds, **options)
    return env, lambda actions: env.step(actions)[1]


def sb3_vec_env(worlds: int, options: dict[str, Any]) -> tuple[Any, Step]:
    from keepaway.envs.sb3 import make_vec_env

    env = make_vec_env(worlds, **options)
    return env, lambda actions: env.step(actions)[1][:: env.num_envs // worlds]


def gymnasium_single(worlds: int, options: dict[str, Any]) -> tuple[Any, Step]:
    env = gymnasium.make(ID, **options)

    def step(action: Any) -> float:
        _, reward, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
        return reward

    return env, step


def parallel(worlds: int, options: dict[str, Any]) -> tuple[Any, Step]:
    env = keepaway_v0.parallel_env(**options)

    def step(actions: Any) -> float:
        rewards = env.step(actions)[1]
        if not env.agents:
            env.reset()
        return rewards[env.possible_agents[0]]

    return env, step


def aec(worlds: int, options: dict[str, Any]) -> tuple[Any, Step]:
    env = keepaway_v0.env(**options)

    def step(actions: Any) -> float:
        for agent in env.agent_iter(len(actions)):
            env.last()
            env.step(actions[agent])
        _, reward, terminated, truncated, _ = env.last()
        if terminated or truncated:
            env.reset()
        return reward

    return env, step


def frames(worlds: int, options: dict[str, Any]) -> tuple[Any, Step]:
    """A step of the parallel environment with its `rgb_array` picture."""
    env, step = parallel(worlds, options | {"render_mode": "rgb_array"})
    return env, lambda actions: (step(actions), env.render())[0]


ADAPTERS = {
    "vector": gymnasium_vector,
    "sb3": sb3_vec_env,
    "single": gymnasium_single,
    "parallel": parallel,
    "aec": aec,
    "frames": frames,
}

COMMANDS, SKILLS = {"actions": "commands", "takers": "agent"}, {"actions": "skills", "takers": "agent"}
TABLE = [
    *(("vector", worlds, COMMANDS) for worlds in (1, 16, 512, 16384)),
    ("vector", 512, COMMANDS | {"observations": "belief"}),
    ("vector", 512, COMMANDS | {"observations": "see"}),
    ("vector", 512, COMMANDS | {"vision": "cone"}),
    ("vector", 512, COMMANDS | {"task": "5v4"}),
    ("vector", 512, COMMANDS | {"task": "11v11"}),
    ("vector", 512, SKILLS | {"observations": "belief"}),
    ("vector", 512, {}),
    ("vector", 512, {"takers": "press"}),
    ("vector", 512, {"task": "5v4"}),
    *(("sb3", worlds, options) for worlds in (16, 512) for options in (COMMANDS, {})),
    *((adapter, 1, options) for adapter in ("single", "parallel", "aec") for options in (COMMANDS, {})),
    ("frames", 1, COMMANDS),
    ("frames", 1, COMMANDS | {"task": "5v4", "vision": "cone", "overlay": "keeper_0"}),
]


def random_actions(env: Any) -> Any:
    if hasattr(env, "possible_agents"):
        return {agent: env.action_space(agent).sample() for agent in env.possible_agents}
    if hasattr(env, "step_wait"):
        return gymnasium.vector.utils.batch_space(env.action_space, env.num_envs).sample()
    return env.action_space.sample()


def measure(adapter: str, worlds: int, options: dict[str, Any]) -> dict[str, float]:
    choose = random_actions if options.pop("random_actions", False) else lambda env: env.scripted_actions()
    env, step = ADAPTERS[adapter](worlds, options)

    def reset() -> None:
        (env.seed(0), env.reset()) if adapter == "sb3" else env.reset(seed=0)

    reset()
    script, cycles, steps = [], 0.0, 0
    for _ in range(500 if adapter == "frames" else min(max(500, 5000 // worlds), 2_000_000 // worlds)):
        script.append(choose(env.unwrapped))
        paid = step(script[-1])
        # A world that Gymnasium spends a step on resetting is paid nothing, and is not counted.
        cycles, steps = cycles + np.abs(paid).sum(), steps + int(np.count_nonzero(paid))
    rounds, start = 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        reset()
        for actions in script:
            step(actions)
        rounds += 1
    return {"cycles": rounds * float(cycles), "steps": rounds * steps, "seconds": seconds}


def print_table() -> None:
    print("| Adapter | Worlds | Options | Steps a second | Cycles a second |\n|---|--:|---|--:|--:|")
    for adapter, worlds, options in TABLE:
        timing = measure(adapter, worlds, dict(options))
        steps, cycles = (
            f"{round(timing[unit] / timing['seconds'], -2):,.0f}" for unit in ("steps", "cycles")
        )
        print(f"| {adapter} | {worlds:,} | {', '.join(map(str, options.values()))} | {steps} | {cycles} |")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print_table()
    else:
        name, count, *rest = sys.argv[1:]
        print(json.dumps(measure(name, int(count), json.loads(rest[0]) if rest else {})))
