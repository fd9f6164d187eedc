"""From the options that name a team to who plays each slot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from os import PathLike
from pathlib import PurePath
from typing import Any

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.base_options import AGENT, Options, Players
from keepaway.policies.base import Script
from keepaway.policies.built_in import FromFile
from keepaway.policies.choices import SCRIPTS, SOCCER_SCRIPTS
from keepaway.policies.interface import (
    FILE_FORMS,
    LEARNED,
    LEVELS,
    MACRO,
    PEOPLE,
    UserPolicy,
    names_a_file,
    names_a_learned_policy,
    user_policy,
)
from keepaway.policies.learned.policy import Learned
from keepaway.policies.learned.reading import read_policy
from keepaway.policies.sports import Sizes, Sport
from keepaway.sim.state import LEFT, MAX_TEAM_SIZE, RIGHT
from keepaway.sim.task import KEEPAWAY, SOCCER


def check_players(raw: Mapping[str, Any], sport: Sport, sizes: Sizes, agents: bool) -> Players:
    """A file or class that fills several slots makes one object for all of them."""
    loaded = dict[Any, UserPolicy]()
    teams = (
        _team(
            sport, side, raw[sport.teams[side]], size, (*sport.scripts_for(side), *[AGENT] * agents), loaded
        )
        for side, size in zip((LEFT, RIGHT), sizes, strict=True)
    )
    return tuple(player for team in teams for player in team)


def _team(
    sport: Sport, side: int, given: object, count: int, choices: Sequence[str], loaded: dict[Any, UserPolicy]
) -> Players:
    team, role = sport.teams[side], sport.roles[side]
    if isinstance(given, Real) or (isinstance(given, str) and given.strip().isdigit()):
        raise InputError(
            f"{team} names who plays ({', '.join(choices)}), not how many: "
            f"team sizes go in task, such as 4v3, with up to {MAX_TEAM_SIZE} a side"
        )
    slots = list(given) if isinstance(given, list | tuple) else [given] * count
    if len(slots) != count:
        who = team if sport.name == KEEPAWAY else f"on the {team}"
        raise InputError(f"the task has {count} {who}, so give one policy or {count}, not {len(slots)}")

    def player(slot: object) -> str | UserPolicy:
        if isinstance(slot, FromFile):
            return slot.user
        slot = slot.name if isinstance(slot, Script) else str(slot) if isinstance(slot, PathLike) else slot
        if isinstance(slot, str) and slot == AGENT and AGENT not in choices:
            raise InputError(
                f"'agent' is an environment's caller, and here there is none: "
                f"choose from {', '.join(choices)}"
            )
        if isinstance(slot, str) and slot.startswith("<") and slot.endswith(">"):
            raise InputError(
                f"{slot} was a person or a Python object, which cannot be made again from its name"
            )
        if isinstance(slot, str) and slot in SOCCER_SCRIPTS and slot not in (*choices, *SCRIPTS):
            raise InputError(f"{slot} is a soccer team, so it needs the game {SOCCER}")
        if slot is None or (
            isinstance(slot, str) and not (names_a_file(slot) or names_a_learned_policy(slot))
        ):
            return checks.choice(
                f"{role} policy", slot, [*choices, *[LEARNED] * (role == "keeper"), *FILE_FORMS]
            )
        key = slot if isinstance(slot, str) else id(slot)
        if key not in loaded:
            found = read_policy(slot) if isinstance(slot, str) and names_a_learned_policy(slot) else slot
            loaded[key] = (
                UserPolicy(found.name, found.observations, found.actions, None, found, found.digest)
                if isinstance(found, Learned)
                else user_policy(found)
            )
        return loaded[key]

    return tuple(map(player, slots))


def check_combinations(options: Options) -> None:
    sport = options.sport
    for slot, player in enumerate(options.players):
        source, side = player if isinstance(player, UserPolicy) else options, options.side_of(slot)
        whose = f" ({player.name} has them)" if isinstance(player, UserPolicy) else ""
        if source.observations == "see" and options.vision == "true":
            raise InputError(
                f"observations='see'{whose} are percepts, and with vision='true' nothing is sensed"
            )
        if source.actions not in sport.levels:
            raise InputError(f"actions={source.actions!r}{whose} are not those of {sport.name}")
        if LEVELS[source.actions] == MACRO and not sport.decides(side) and player not in sport.scripts:
            raise InputError(
                f"actions={source.actions!r}{whose} are a keeper's, to hold or pass: "
                "a taker needs skills or commands"
            )


def with_pupils_seated(options: Options) -> Options:
    """Each slot of a learned policy's gets its pupil, made for this game."""
    players, ready = [*options.players], dict[Any, Any]()
    for slot, player in enumerate(players):
        if isinstance(player, UserPolicy) and player.learned_digest:
            key = id(player.player), options.side_of(slot)
            if key not in ready:
                ready[key] = player.player.for_game(options.setting(key[1]))
            number = slot if key[1] == LEFT else slot - options.sizes[0]
            players[slot] = replace(player, player=ready[key].pupil_of(number))
    return replace(options, players=tuple(players))


def team_labels(options: Options) -> tuple[str, str]:
    """For a scoreboard: who plays each side, without the folders of any file."""
    left, right = ("+".join(dict.fromkeys(map(_label, options.team(side)))) for side in (LEFT, RIGHT))
    return left, right or "nobody"


def _label(name: str) -> str:
    return "people" if name in PEOPLE else PurePath(name).name.strip("<>")
