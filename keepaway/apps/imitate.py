"""Learn a policy from traces and logs."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from typing import Any

from keepaway.apps.result import Stages, silently
from keepaway.apps.saving import policy_destination
from keepaway.learning.gathering import Data, sources_in
from keepaway.learning.methods import REACTIVE_METHODS, RULE_METHODS


def imitate(
    *data: Data,
    output: str | PathLike[str] | None = None,
    overwrite: bool = False,
    game: str | None = None,
    team: str | None = None,
    players: object = None,
    episodes: object = None,
    progress: Stages | None = None,
    **recipe: Any,
) -> Any:
    """Learn to play as the players in some traces or logs do. See docs/imitation.md and docs/rules.md.

    Args:
        output: an .npz to save the policy as. Rules can also be a .pl.
        game: "keepaway" or "soccer", to make sure that the data is of that.
        team: "keepers", "takers", "left", "right", or a team's name.
        players: numbers from 0, or names. By default the people who played, or else the whole team.
        episodes: "A:B" or a slice, counted from 0 through all the data.
        recipe: method, level, representation, parameters, history, time, calculi, beliefs, per_player, seed,
            and for rules and cases, settings and background.
    """
    # Each family is imported only when it is used, since scikit-learn alone takes a second.
    progress, whom = progress or silently, {"team": team, "players": players, "episodes": episodes}
    learn: Callable[..., Any]
    if (method := str(recipe.get("method"))) in REACTIVE_METHODS:
        from keepaway.apps.reacting import Reaction
        from keepaway.learning.reactive.study import Study

        learn = partial(Reaction, study=Study.checked(recipe))
    else:
        from keepaway.apps.cloning import clone_of
        from keepaway.learning.recipe import Recipe

        learn = partial(clone_of, recipe=Recipe.checked(recipe))
    if output is not None:
        policy_destination(output, overwrite, method in RULE_METHODS)
    progress("Reading", 0.0)
    policy = learn(sources_in(data), whom, game=game, progress=progress)
    if output is not None:
        policy.save(output, overwrite)
    return policy
