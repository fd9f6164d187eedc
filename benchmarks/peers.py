"""Time one peer simulator, three against two: `python benchmarks/peers.py NAME [BATCH]`.

The last line printed is JSON: `cycles` (steps of one world) and `seconds` (wall time, after warm-up).
Each peer gets its fastest set-up. speed.py pins the process to one core; on its own, JAX may use more.
"""

import argparse
import ctypes
import itertools
import json
import platform
import time
from collections.abc import Callable
from typing import Any

SECONDS = 2.0

Play = Callable[[], int]  # plays a little and returns how many cycles that was


def vmas_football(batch: int = 16384) -> Play:
    """Physics, observations and sparse rewards under random actions. Finished worlds are not reset."""
    import torch
    import vmas

    torch.set_num_threads(1)
    # The scripted team and the dense reward are on by default, and both slow VMAS down.
    options = {"n_blue_agents": 3, "n_red_agents": 2, "ai_red_agents": False, "dense_reward": False}
    with torch.inference_mode():
        env = vmas.make_env("football", num_envs=batch, device="cpu", seed=0, **options)
        actions = itertools.cycle([env.get_random_actions() for _ in range(16)])

    @torch.inference_mode()
    def play() -> int:
        env.step(next(actions))
        return batch

    return play


def robosoc2d_match() -> Play:
    """Whole matches between the built-in players, who read the true state, inside the C++ loop."""
    import robosoc2d

    seeds = itertools.count()

    def play() -> int:
        match = robosoc2d.build_simpleplayer_simulator([], 3, [], 2, "left", "right", next(seeds))
        robosoc2d.simulator_play_game(match)
        cycles = robosoc2d.simulator_get_game_state(match)[0].tick
        robosoc2d.simulator_delete(match)
        return cycles

    return play


def jaxmarl_tag(batch: int = 512) -> Play:
    """Physics, observations and rewards under random actions, one compiled call per batch of episodes."""
    import jax

    jax.config.update("jax_platforms", "cpu")
    import jaxmarl

    env = jaxmarl.make("MPE_simple_tag_v3", num_adversaries=3, num_good_agents=2)
    keys = jax.random.split(jax.random.key(0), (env.max_steps, batch))
    actions = {
        agent: jax.random.randint(jax.random.key(i), keys.shape, 0, env.action_space(agent).n)
        for i, agent in enumerate(env.agents)
    }

    def step(carry: Any, inputs: Any) -> tuple[Any, None]:
        # Episodes have a fixed length, so we can skip `step`, which computes a reset every cycle.
        obs, state, rewards, _, _ = jax.vmap(env.step_env)(inputs[0], carry[1], inputs[1])
        # Observations and rewards are carried, or XLA would drop them as dead code.
        return (obs, state, rewards), None

    @jax.jit
    def episodes(keys: Any, actions: Any) -> Any:
        obs, state = jax.vmap(env.reset)(keys[0])
        rewards = jax.vmap(env.rewards)(state)
        return jax.lax.scan(step, (obs, state, rewards), (keys, actions))[0]

    def play() -> int:
        jax.block_until_ready(episodes(keys, actions))
        return env.max_steps * batch

    return play


def mpe2_tag() -> Play:
    """Episodes under random actions through PettingZoo's parallel API, which has no batch."""
    from mpe2 import simple_tag_v4

    # Long episodes keep resets out of the figure.
    env = simple_tag_v4.parallel_env(num_adversaries=3, num_good=2, max_cycles=200)
    env.reset(seed=0)
    script = [{agent: env.action_space(agent).sample() for agent in env.agents} for _ in range(200)]

    def play() -> int:
        env.reset()
        for actions in script:
            env.step(actions)
        return len(script)

    return play


PEERS: dict[str, Callable[..., Play]] = {
    "vmas": vmas_football,
    "robosoc2d": robosoc2d_match,
    "jaxmarl": jaxmarl_tag,
    "mpe2": mpe2_tag,
}


def keep_freed_memory() -> None:
    """Stop glibc from returning large arrays to the OS: faulting them back in slows batched peers."""
    if platform.libc_ver()[0] == "glibc":
        m_trim_threshold, m_mmap_max = -1, -4  # from malloc.h
        libc = ctypes.CDLL(None)
        libc.mallopt(m_trim_threshold, -1)
        libc.mallopt(m_mmap_max, 0)


def measure(play: Play) -> dict[str, float]:
    for _ in range(3):  # compiles, and warms caches and allocators
        play()
    cycles, start = 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        cycles += play()
    return {"cycles": cycles, "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=PEERS)
    parser.add_argument("batch", type=int, nargs="?", help="worlds stepped at once (vmas and jaxmarl)")
    args = parser.parse_args()
    if args.batch is not None and (args.batch < 1 or args.name not in ("vmas", "jaxmarl")):
        parser.error("only vmas and jaxmarl take a batch, and it must be at least 1")
    peer = PEERS[args.name]
    keep_freed_memory()
    print(json.dumps(measure(peer(args.batch) if args.batch else peer())))


if __name__ == "__main__":
    main()
