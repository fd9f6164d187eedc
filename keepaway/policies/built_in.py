"""Policies as objects for a user's own loop."""

from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from keepaway import checks
from keepaway.jit import entry
from keepaway.players.egocentric import belief_scales, players_in, read_beliefs
from keepaway.players.features import feature_count
from keepaway.players.mind import Mind, Track, Tracks
from keepaway.players.model import Model, make_model
from keepaway.players.skills import BALL_LOST, SEARCH, size_up, skills_by_name
from keepaway.policies.base import Policy, Script, seated_on
from keepaway.policies.choices import KEEPER_POLICIES, RANDOM, SCRIPTS, SOCCER_SCRIPTS, choose
from keepaway.policies.interface import (
    FILE_FORMS,
    LEARNED,
    names_a_file,
    names_a_learned_policy,
    user_policy,
)
from keepaway.policies.learned.reading import moved, read_policy
from keepaway.policies.roles import CHASERS, taker_skill
from keepaway.policies.sports import sport_of
from keepaway.records import Rows, zeros
from keepaway.sim.chance import Stream
from keepaway.sim.params import Params, filled, resolve
from keepaway.sim.state import LEFT, RIGHT
from keepaway.sim.task import (
    GAMES,
    KEEPAWAY,
    SIDES,
    SOCCER,
    USUAL_TASKS,
    check_region,
    sides_by_role,
    team_sizes,
)


class KeeperScript(Script):
    observations, actions = "features", "macro"

    def act(self, obs: NDArray[np.float32], mask: Any, rng: np.random.Generator) -> Any:
        usual = (obs.shape[1] + 5) // 6  # The benchmark's tasks have one keeper more than takers.
        keepers, takers = (
            team_sizes(self.env_options["task"]) if "task" in self.env_options else (usual, usual - 1)
        )
        if takers < 1 or obs.shape[1] != feature_count(keepers, keepers + takers):
            raise self._misfit(obs)
        script, choices = SCRIPTS.index(self.name), np.zeros(len(obs), np.int64)
        streams = zeros(Stream, len(obs))
        if script == RANDOM:
            streams["counter"] = rng.random(len(obs)) * 2.0**53
        _choose_for_rows(script, obs, keepers, sum(self._region(keepers + takers)), streams, choices)
        return choices


class TakerScript(Script):
    observations, actions = "belief", "skills"

    def __init__(self, name: str, seed: int | None, options: dict[str, Any]) -> None:
        super().__init__(name, seed, options)
        self._models: dict[int, Any] = {}

    def act(self, obs: NDArray[np.float32], mask: Any, rng: np.random.Generator) -> Any:
        width, players = obs.shape[1], players_in(obs.shape[1])
        if width not in self._models:
            models = zeros(Model, 1)
            region = dict(zip(SIDES, self._region(max(2, players)), strict=True))
            models[0] = make_model(filled(Params, resolve(region)))
            if players < 2 or width != len(belief_scales(models[0], players)):
                raise self._misfit(obs)
            self._models[width] = models
        minds, skills = zeros(Mind, len(obs)), np.zeros(len(obs), np.int64)
        _take_for_rows(
            SCRIPTS.index(self.name), self._models[width], obs, minds, zeros(Track, players), skills
        )
        keepers = (players - minds["team_size"]).tolist()
        offered = {count: list(skills_by_name(count).values()) for count in set(keepers)}
        return np.array(
            [offered[count].index(skill) for count, skill in zip(keepers, skills.tolist(), strict=True)]
        )


class FromFile(Policy):
    """A user's `my_file.py:Name`, or object."""

    def __init__(self, given: object, seed: int | None, options: dict[str, Any]) -> None:
        self.user = user_policy(given)
        self.observations, self.actions = self.user.observations, self.user.actions
        super().__init__(self.user.name, seed, options)
        self._met: set[int] = set()

    def act(self, obs: NDArray[np.float32], mask: Any, rng: np.random.Generator) -> Any:
        return self.user.act(obs, mask, rng, np.arange(len(obs)))

    def reset(self, rows: ArrayLike) -> None:
        numbers = np.array(rows, ndmin=1)
        self._met.update(numbers.tolist())
        if self.user.remembers:
            self.user.reset(numbers)

    def _act_for(self, obs: NDArray[np.float32], mask: Any, rows: NDArray[Any]) -> Any:
        if new := [row for row in rows.tolist() if row not in self._met]:
            self.reset(new)
        if mask is None:
            game = self.env_options.get("game", KEEPAWAY)
            sizes = team_sizes(self.env_options.get("task", USUAL_TASKS[game]), game)
            mask = np.ones((len(obs), len(sport_of(game).action_names(self.actions, sizes))), np.int8)
        return np.asarray(self.user.act(obs, mask, self._rng, rows))


@entry
def _choose_for_rows(
    script: int, rows: NDArray[np.float32], keepers: int, metres: float, streams: Rows[Stream], choices: Any
) -> None:
    for at in range(len(rows)):
        choices[at] = choose(script, rows[at], keepers, metres, streams[at])


@entry
def _take_for_rows(
    script: int,
    models: Rows[Model],
    rows: NDArray[np.float32],
    minds: Rows[Mind],
    tracks: Tracks,
    skills: Any,
) -> None:
    model = models[0]
    for at in range(len(rows)):
        mind = minds[at]
        read_beliefs(model, rows[at], mind, tracks)
        situation = size_up(model, mind, tracks)
        skills[at] = (
            SEARCH if situation == BALL_LOST else taker_skill(model, mind, tracks, situation, script, CHASERS)
        )


def load_policy(
    name: str | PathLike[str], *, role: str | None = None, seed: int | None = None, **options: Any
) -> Policy:
    """Get a built-in policy by its name, a learned one from its .npz, or a user's as `my_file.py:Name`.

    Args:
        role: "taker" for the `hand` taker. By default a name is a keeper's if there is such a keeper.
            In soccer, "left" or "right".
        seed: settles the policy's chance when it is called.
        options: `task` and `region`, by which a policy reads scaled observations, soccer's `scenario`,
            and `game` where the name does not tell it. They join `env_options`.
    """
    for option in options:
        checks.choice("option", option, ("game", "scenario", "task", "region"))
    name = str(name)
    learned = read_policy(name) if names_a_learned_policy(name) else None
    is_soccer = (
        role in sides_by_role(SOCCER)
        or "scenario" in options
        or (name in SOCCER_SCRIPTS and name not in SCRIPTS)
    )
    usual = learned.setting.game if learned else SOCCER if is_soccer else KEEPAWAY
    sport = sport_of(checks.choice("game", options.pop("game", usual), GAMES))
    sides = sides_by_role(sport.name)
    side = None if role is None else sides[checks.choice("role", role, sides)]
    sizes = team_sizes(options.get("task", "3v2"), sport.name)
    players = sum(sizes)
    if sport.name == SOCCER and not learned and (not sizes[1] or "region" in options):
        options.setdefault("scenario", "half_field")
    check_region(checks.plain(options.get("region")), {}, players)
    if learned:
        return moved(learned, sport.name, options, side, seed)
    options = seated_on(sport, side or LEFT) | ({"game": SOCCER} if sport.name == SOCCER else {}) | options
    if names_a_file(name):
        return FromFile(name, seed, options)
    names = sport.scripts if side is None else sport.scripts_for(side)
    checks.choice(
        "policy", name, [*names, *[LEARNED] * (sport.name == KEEPAWAY and side != RIGHT), *FILE_FORMS]
    )
    if sport.name == SOCCER:
        from keepaway.policies.soccer.scripts import soccer_script  # Keepaway starts sooner without it.

        return soccer_script(name, seed, options)
    if side == RIGHT or name not in KEEPER_POLICIES:
        return TakerScript(name, seed, seated_on(sport, RIGHT) | options)
    return KeeperScript(name, seed, options)
