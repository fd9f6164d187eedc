"""Say what a clone has learned."""

from dataclasses import asdict
from functools import partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from keepaway import __version__, checks
from keepaway.apps.cloning import team_of
from keepaway.apps.compare import check_plot_format
from keepaway.apps.reacting import Listing, lessons_for
from keepaway.apps.result import Stages, silently
from keepaway.apps.run import run
from keepaway.checks import InputError, printable
from keepaway.learning.examples import Examples
from keepaway.learning.explaining.findings import Portrait, portraits_of
from keepaway.learning.explaining.panel import Panel
from keepaway.learning.explaining.text import portrait_lines
from keepaway.learning.gathering import Data, Gathering, sources_in
from keepaway.policies import Policy, load_policy
from keepaway.policies.interface import names_a_learned_policy
from keepaway.policies.learned.actors import Recovering
from keepaway.policies.learned.anchored.surroundings import RACING
from keepaway.policies.learned.clone import Clone
from keepaway.policies.learned.pupil import Pupil
from keepaway.policies.learned.reactive.policy import Reactive
from keepaway.sim.params import resolve
from keepaway.sim.task import SIDES

_DEEPEST = 6
_EPISODES, _SLOW_EPISODES, _SIMULATING_EPISODES, _MOST_CYCLES = 150, 60, 20, 300
_LEAST_EPISODES, _WORK_TIMES_EPISODES = 8, 200_000_000


class Explanation:
    """The outcome of `explain`. `str` gives its text, and `result[name]` reads the fields of `report()`."""

    def __init__(self, portraits: list[Portrait], about: dict[str, Any]) -> None:
        self.portraits, self._about = portraits, about

    def report(self) -> dict[str, Any]:
        return self._about | {"players": [*map(asdict, self.portraits)], "version": __version__}

    def __getitem__(self, name: str) -> Any:
        return self.report()[name]

    def __repr__(self) -> str:
        return f"<Explanation of {printable(self._about['policy'])}>"

    def __str__(self) -> str:
        return "\n".join([*self._header(self._about["policy"]), *portrait_lines(self.portraits)])

    def save_plot(self, path: str | PathLike[str]) -> None:
        """Draw the trees, the features that matter, the moves and the places."""
        from keepaway.learning.explaining.picture import draw  # It imports matplotlib.

        check_plot_format(Path(path))
        title, subtitle = self._header(Path(self._about["policy"]).name)
        figure = draw(title, subtitle, self.portraits, self._about["region"])
        figure.savefig(path, dpi=figure.dpi)

    def _header(self, name: str) -> tuple[str, str]:
        about = self._about
        how = f"{about['method']} on {about['representation']} features"
        source = ", ".join(Path(each).name for each in about["data"]) or "its own play"
        episodes = f"{about['episodes']:,} episode{'s' * (about['episodes'] > 1)}"
        return (
            printable(f"{name}: {about['task']} {about['role']}{'s' * about['role'].endswith('er')}, {how}"),
            printable(f"Seen in {about['states']:,} states, from {episodes} of {source}"),
        )


def explain(
    policy: Any,
    *data: Data,
    team: str | None = None,
    players: object = None,
    episodes: object = None,
    depth: int = 3,
    seed: int = 0,
    progress: Stages | None = None,
) -> Any:
    """Describe a clone's choices as small trees, with the features that matter. See docs/explain.md.

    Args:
        policy: a clone, rules or cases, or a file of one. Rules are given as Prolog and in words.
        data: traces or logs with the states to ask it about. With none, it plays its own game.
        team, players, episodes: as for `score`.
        depth: the most tests on the way to a move.
        seed: settles its play, the rows that are sampled, and rebuilt beliefs.
    """
    depth, seed = checks.whole_number("depth", depth, 1, _DEEPEST), checks.seed(seed)
    clone, sources, progress = _as_clone(policy), sources_in(data), progress or silently
    if not data and (team is not None or episodes is not None):
        raise InputError("team and episodes pick from a trace or a log, so give one or leave them out")
    if isinstance(clone, Reactive):
        whom = {"team": team, "players": players, "episodes": episodes}
        return Listing(clone, lessons_for(clone, sources, whom, seed) if data else None)
    watched = (
        team or clone.setting.team,
        (clone.watched if data else clone.players or None) if players is None else players,
    )
    if data:
        progress("Reading", 0.0)
        gathering = Gathering(sources, *watched, episodes)
        examples = gathering.resensed(seed) if clone.origin["beliefs"] == "rebuilt" else gathering.examples
    else:
        examples = _own_play(clone, *watched, seed, progress)
    copy = clone.for_game(examples.setting, seed)
    portraits = portraits_of(copy, examples, depth, seed, partial(progress, "Studying its choices"))
    about = {
        "policy": clone.name,
        "hash": clone.digest,
        "task": clone.setting.task,
        "role": clone.setting.role,
    }
    about |= {name: clone.origin["recipe"][name] for name in ("method", "representation")}
    about |= {"level": "decision" if clone.actions == "macro" else "command"}
    states = {"data": gathering.names if data else [], "states": len(examples)}
    states |= {"episodes": len(set(examples.episodes.tolist())), "depth": depth, "seed": seed}
    region = [resolve(examples.setting.params)[side] for side in SIDES]
    return Explanation(portraits, about | states | {"region": region})


def _as_clone(policy: Any) -> Clone | Reactive:
    """A file of Python is refused by its name, without being run."""
    is_name = isinstance(policy, str | PathLike)
    found = load_policy(policy) if is_name and names_a_learned_policy(str(policy)) else policy
    if isinstance(found, Clone | Reactive):
        return found
    name = policy if is_name else policy.name if isinstance(policy, Policy) else f"<{type(policy).__name__}>"
    raise InputError(
        f"only clones can be explained, and {printable(str(name))} is not one: "
        "give an .npz from `keepaway imitate`"
    )


def _affordable_episodes(pupil: Pupil) -> int:
    if pupil.is_compiled:
        return _EPISODES
    most = _SIMULATING_EPISODES if isinstance(pupil.actor, Recovering) else _SLOW_EPISODES
    return max(_LEAST_EPISODES, min(most, _WORK_TIMES_EPISODES // (1 + Panel(pupil, RACING).work)))


def _own_play(clone: Clone, team: str, players: object, seed: int, progress: Stages) -> Examples:
    with TemporaryDirectory(prefix="keepaway-") as folder:
        run(
            episodes=min(map(_affordable_episodes, clone.pupils)),
            seed=seed,
            threads=1,
            max_cycles=_MOST_CYCLES,
            record=folder,
            progress=lambda done, total: progress("Playing", done / total),
            **clone.origin["game"],
            **team_of(clone.for_game(clone.setting)),
        )
        return Gathering([folder], team, players).examples
