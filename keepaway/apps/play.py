"""People play keepers or soccer players, by keyboard or gamepad, in real time."""

from dataclasses import replace
from os import PathLike
from typing import Any

from pygame import Event

from keepaway import checks
from keepaway.apps.controls import Devices
from keepaway.apps.people import MAX_PEOPLE, CommandControls, MacroControls, Person
from keepaway.apps.recording import recording
from keepaway.apps.result import Progress, Result
from keepaway.apps.run import check_episodes, check_headless
from keepaway.apps.showing import Show
from keepaway.envs.options import Options, game_in
from keepaway.policies.interface import user_policy
from keepaway.render.scene import CYCLES_PER_SECOND, Scene
from keepaway.render.window import Hints, Window, require_display
from keepaway.sim.state import LEFT
from keepaway.sim.task import SOCCER

_CONTROLS: dict[str, type[MacroControls | CommandControls]] = {
    "macro": MacroControls,
    "commands": CommandControls,
}


def play(
    *,
    people: int = 1,
    actions: str | None = None,
    episodes: int | None = None,
    seed: int = 0,
    video: str | PathLike[str] | None = None,
    overlay: str | None = None,
    record: str | PathLike[str] | None = None,
    percepts: bool = False,
    overwrite: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Open a window in which people play. Closing it gives the episodes finished so far.

    Args:
        people: one to three. They play the first keepers, or in soccer the last of the left team.
        actions: "macro" to choose when to pass and to whom, or "commands" to turn, dash and kick.
            The first is usual in keepaway, and the second in soccer.
        episodes: as for `run`.
        seed, video, overlay, record, percepts, overwrite, progress: as for `run`.
        options: as for `run`. `keepers` or `left` plays the other slots.
    """
    is_soccer = game_in(options) == SOCCER
    actions = ("commands" if is_soccer else "macro") if actions is None else actions
    controls = _CONTROLS[checks.choice("actions for play", actions, _CONTROLS)]
    checked = check_headless(options | {"actions": actions})
    size = checked.sizes[0]
    people = checks.whole_number("people", people, 1, min(MAX_PEOPLE, size))
    episodes, seed = check_episodes(episodes, checked), checks.seed(seed)
    require_display()  # SDL knows the names of keys only once its video has started.
    game = _Game(
        checked,
        [controls(n, size - 1 - n if is_soccer else n, checked) for n in range(people)],
        video,
        overlay,
    )
    with recording(game.options, record, percepts, overwrite) as taping:
        return game.play(seed, episodes, progress, taping)


class _Game(Show):
    def __init__(
        self, options: Options, people: list[Person], video: str | PathLike[str] | None, overlay: str | None
    ) -> None:
        policies = {person.slot: user_policy(person) for person in people}
        players = tuple(policies.get(slot, player) for slot, player in enumerate(options.players))
        super().__init__(replace(options, players=players), True, video, overlay)
        self._people = people
        self._names = {slot: f"P{n + 1}" if len(people) > 1 else "You" for n, slot in enumerate(policies)}
        self._devices = Devices([person.controller for person in people])

    def _start(self, seed: int, number: int) -> None:
        super()._start(seed, number)
        for person in self._people:
            person.forget()

    def _step(self) -> None:
        for person in self._people:
            person.prepare(self._games.batch)
        super()._step()

    def _scene(self) -> Scene:
        """Name the people, and show the keys of whichever is nearest the ball."""
        scene = super()._scene()
        ball = scene.ball
        assert ball is not None
        nearest = min(self._people, key=lambda person: abs(scene.players[person.slot].pos - ball))
        players = (
            player._replace(label=self._names.get(slot, ""), key=nearest.pass_keys.get(slot, ""))
            for slot, player in enumerate(scene.players)
        )
        return replace(scene, players=tuple(players))

    def _cycles_for(self, scene: Scene) -> int:
        """People need a moment to find their keeper, who starts in another corner each time."""
        return CYCLES_PER_SECOND if scene.time == 0 else super()._cycles_for(scene)

    def _window(self, *rows: Hints) -> Window:
        named, role = zip(self._names.values(), self._people, strict=True), self.options.sport.roles[LEFT]
        return super()._window(
            *([("", f"{name} ({role} {person.slot})"), *person.hints()] for name, person in named), *rows
        )

    def _hear(self, event: Event) -> Scene | None:
        self._devices.handle(event)
        return super()._hear(event)
