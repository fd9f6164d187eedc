"""Minari datasets, for offline reinforcement learning."""

import errno
import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from keepaway.checks import InputError, needs_extra
from keepaway.envs.options import AGENT
from keepaway.observers.episode import Episode
from keepaway.observers.nearest import options_of_log, policies_in
from keepaway.observers.schema import Header
from keepaway.observers.steps import Stepper, Steps, lacks_commands
from keepaway.observers.writers.drafts import draft_folder
from keepaway.observers.writers.excerpt import Excerpt
from keepaway.policies.interface import MACRO
from keepaway.policies.sports import sport_of
from keepaway.sim.state import NOBODY

with needs_extra("minari"):
    import minari
    from minari.data_collector import EpisodeBuffer
    from minari.dataset.minari_dataset import DATASET_ID_RE, parse_dataset_id
    from minari.dataset.minari_storage import METADATA_FILE_NAME, MinariStorage
    from minari.namespace import create_namespace, list_local_namespaces
    from minari.storage.datasets_root_dir import get_dataset_path

    import_module("h5py")

_SPARE_BYTES = 32 << 20  # As much as HDF5 may hold back until the file is closed.


def locate(destination: object, path: Path) -> tuple[str, Path]:
    """A dataset's id and folder. Text in the form of an id, with a version, means Minari's own root."""
    if isinstance(destination, str) and _is_id(destination):
        return destination, get_dataset_path(destination)
    name = re.sub(r"[^-\w]", "_", path.resolve().name) or "keepaway"
    return name if _is_id(name) else f"{name}-v0", path


def _is_id(text: str) -> bool:
    found = DATASET_ID_RE.fullmatch(text)
    return bool(found and found["version"])


def write_dataset(
    excerpt: Excerpt, stepper: Stepper, by_agent: bool, dataset_id: str, folder: Path, overwrite: bool
) -> list[int]:
    """It holds the finished episodes, of which only one is in memory at a time. Give their lengths."""
    lengths: list[int] = []
    _check_folder(folder, overwrite)
    spec = None if by_agent else _env_spec(excerpt.header, stepper)
    nearest = next(parent for parent in (folder.absolute(), *folder.absolute().parents) if parent.is_dir())
    with draft_folder(nearest, folder) as draft:
        storage = MinariStorage.new(draft / "data", *_spaces(stepper, by_agent), env_spec=spec)
        storage.update_metadata(_metadata(excerpt.header, stepper, dataset_id))
        storage.update_episodes(_buffers(excerpt, stepper, by_agent, draft, lengths))
        if not lengths:
            raise InputError("there is no finished episode, with all its commands, to put in a dataset")
        _check_folder(folder, overwrite)
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / "data").exists():
            (folder / "data").replace(draft / "old")
        (draft / "data").replace(folder / "data")
    namespace = parse_dataset_id(dataset_id)[0]
    if namespace and namespace not in list_local_namespaces():
        create_namespace(namespace)
    return lengths


def _check_folder(folder: Path, overwrite: bool) -> None:
    if (folder / "data" / METADATA_FILE_NAME).exists():
        if not overwrite:
            raise InputError(f"{folder} holds a dataset already; name another, or ask to overwrite it")
    elif folder.exists() and not (folder.is_dir() and all(p.name.startswith(".") for p in folder.iterdir())):
        raise InputError(f"cannot write a dataset to {folder}: name a new or empty folder")


def _spaces(stepper: Stepper, by_agent: bool) -> tuple[Any, Any]:
    layout, agents = stepper.layout, stepper.agents
    if by_agent:
        return (
            spaces.Dict([(agent, layout.observation_space()) for agent in agents]),
            spaces.Dict([(agent, layout.action_space()) for agent in agents]),
        )
    players = 1 if layout.level == MACRO else len(agents)
    return layout.observation_space(players), layout.action_space(players)


def _metadata(header: Header, stepper: Stepper, dataset_id: str) -> dict[str, Any]:
    policies = policies_in(header)
    return {
        "dataset_id": dataset_id,
        "minari_version": minari.__version__,
        "algorithm_name": ", ".join(dict.fromkeys(policies.get(name, "unknown") for name in stepper.agents)),
        "description": "{}v{}".format(*stepper.sizes) + f" {header.game}, from {header.source}.",
        "requirements": ["keepaway"],
        "keepaway": {
            "agents": stepper.agents,
            "actions": stepper.actions,
            "observations": stepper.observations,
            "feature_names": stepper.layout.feature_names,
            "action_names": stepper.layout.action_names,
            "header": asdict(header),
        },
    }


def _env_spec(header: Header, stepper: Stepper) -> EnvSpec | None:
    """None if a user's policy played beside the agents: a dataset must not run code from a file."""
    options = dict(header.options or options_of_log(header, "true"))
    sport = sport_of(header.game)
    played = policies_in(replace(header, options=options)).items()
    policies = [AGENT if player in stepper.agents else policy for player, policy in played]
    if any(
        name not in stepper.agents and by not in sport.scripts
        for name, by in zip(header.players, policies, strict=True)
    ):
        return None
    left = stepper.sizes[0]
    options |= dict(zip(sport.teams.values(), (policies[:left], policies[left:]), strict=True))
    options |= {"shaping": None} if "shaping" in options else {}
    options |= {"actions": stepper.actions, "observations": stepper.observations}
    return replace(gymnasium.spec(f"keepaway/{header.game.title()}-v0"), kwargs=options)


def _buffers(
    excerpt: Excerpt, stepper: Stepper, by_agent: bool, folder: Path, lengths: list[int]
) -> Iterator[EpisodeBuffer]:
    for episode in excerpt:
        if episode.ending and not lacks_commands(episode):
            steps = stepper.steps(episode, episode.length, episode.ending, episode.terminated)
            if len(steps):
                _check_room(folder, steps)
                lengths.append(episode.length)
                yield _buffer(episode, steps, by_agent)


def _check_room(folder: Path, steps: Steps) -> None:
    """HDF5 crashes the process when a write fails, so it must never meet a full disk."""
    size = sum(values.nbytes for each in (steps.observations, steps.actions) for values in each.values())
    if shutil.disk_usage(folder).free < 3 * size + _SPARE_BYTES:
        raise OSError(errno.ENOSPC, "the disk is full")


def _buffer(episode: Episode, steps: Steps, by_agent: bool) -> EpisodeBuffer:
    infos: dict[str, Any] = {"cycle": steps.cycles}
    if steps.decides:
        places = [steps.agents.index(agent) if agent else NOBODY for agent in steps.decides]
        infos["decides"] = np.array([*places, NOBODY])
    rewards: Any = np.stack([*steps.rewards.values()], axis=1)
    observations, actions = (
        (steps.observations, steps.actions) if by_agent else _as_one(steps, infos.get("decides"))
    )
    is_last = np.arange(len(steps)) == len(steps) - 1
    flags: Any = is_last & steps.terminated, is_last & steps.truncated
    return EpisodeBuffer(
        seed=episode.seed,
        options=None if episode.number is None else {"episode": episode.number},
        observations=observations,
        actions=actions,
        rewards=rewards if by_agent else rewards[:, 0],
        terminations=flags[0],
        truncations=flags[1],
        infos=infos,
    )


def _as_one(steps: Steps, decides: Any) -> tuple[Any, Any]:
    """The Gymnasium environment's view: whichever keeper must decide, or else all agents end to end."""
    observations, actions = (
        np.stack([*each.values()], axis=1) for each in (steps.observations, steps.actions)
    )
    if decides is not None:
        rows, shown = np.arange(len(decides)), np.append(decides[:-1], decides[-2]).clip(0)
        return observations[rows, shown], actions[rows[:-1], shown[:-1]]
    is_one_choice = actions.shape[1:] == (1,)
    return observations.reshape(len(steps) + 1, -1), actions[:, 0] if is_one_choice else actions.reshape(
        len(steps), -1
    )
