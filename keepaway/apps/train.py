"""Improve on a teacher, or learn from nothing, by reinforcement learning."""

import logging
import time
from os import PathLike
from typing import Any

from keepaway import __version__, checks
from keepaway.apps.coaching import Coach
from keepaway.apps.logbook import Logbook, Place
from keepaway.apps.planning import USUAL_BUDGET, Budget, Plan
from keepaway.apps.result import Stages, silently
from keepaway.apps.run import check_threads
from keepaway.apps.saving import save_policy
from keepaway.checks import InputError
from keepaway.learning.gathering import sources_in
from keepaway.learning.training.curve import AXES, LENGTH
from keepaway.policies.learned.trained.policy import Trained

_LEAST_SHARE_KEPT = 0.7


class Training(Trained):
    """The best policy of a training run, and how the run went.

    Attributes:
        curve: its evaluations, of which `kept` is this policy's.
        length, teacher_length: on episodes that neither practice nor the choice of the best has seen.
        goal_difference, teacher_goal_difference: likewise, in soccer.
    """

    def __init__(self, coach: Coach) -> None:
        best = coach.best
        super().__init__(best.pupils, best.players, best.origin)
        self.curve, self.kept, self._coach, self.teacher = (
            [*coach.curve],
            coach.kept,
            coach,
            coach.baseline[0],
        )
        self._measure, self._figures = coach.plan.course.measure, (coach.test(best), coach.baseline[1])
        vars(self).update(
            zip((self._measure.name, f"teacher_{self._measure.name}"), self._figures, strict=True)
        )
        self._course = (
            coach.plan.as_json()
            | coach.points()
            | {name: getattr(coach.learner, name) for name in ("steps", "lesson_steps", "cycles")}
        )

    @property
    def model(self) -> Any:
        """The stable-baselines3 PPO as training left it, with its environment."""
        if not hasattr(learner := self._coach.learner, "model"):
            raise AttributeError(f"only ppo has a model, and this was trained by {self.origin['method']}")
        return learner.model

    def latest(self) -> "Training":
        """The policy as the learner is now, also after `model` has learned more."""
        self._coach.evaluate(keep=True)
        return Training(self._coach)

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        save_policy(self, path, overwrite)

    def summary(self) -> dict[str, Any]:
        """What `keepaway train --json` prints."""
        (own, teacher), measure = self._figures, self._measure
        facts = {"policy": self.name, "hash": self.digest, measure.key: own.mean, "ci95": own.ci95}
        facts |= {
            "teacher": self.teacher,
            f"teacher_{measure.name}": teacher.mean,
            "teacher_ci95": teacher.ci95,
        }
        return facts | {"seconds": 60 * self.curve[-1].minutes, "version": __version__} | self._course

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no learner."""
        return {name: value for name, value in vars(self).items() if name != "_coach"}


def train(
    *start: Any,
    output: Place = None,
    steps: int | None = None,
    minutes: float | None = None,
    hours: float | None = None,
    plot: Place = None,
    tensorboard: Place = None,
    resume: bool = False,
    overwrite: bool = False,
    threads: int | None = None,
    progress: Stages | None = None,
    **options: Any,
) -> Training:
    """Learn by playing. See docs/training.md.

    Args:
        start: a policy, by its name or file or as an object, or else traces and logs.
        output: an .npz that has the best policy so far. The checkpoint and the plot go beside it.
        steps, minutes, hours: one of them is the budget, by default 10 minutes. Hours are simulated ones.
        resume: go on from the checkpoint. What is left out is as it was. The budget is the whole run's.
        options: method, jump, team, settings and seed, and those of the environments (docs/options.md).
    """
    began, progress = time.monotonic(), progress or silently
    budget, threads = Budget.of({"steps": steps, "minutes": minutes, "hours": hours}), check_threads(threads)
    sources = [source for source in sources_in(start) if source is not None]
    given = {name: value for name, value in options.items() if value is not None}
    resume, overwrite = checks.switch("resume", resume), checks.switch("overwrite", overwrite)
    logbook = Logbook(output, plot, tensorboard, overwrite, resume)
    if resume:
        coach = _resumed(logbook, sources, given, budget, threads, began, progress)
    else:
        budget = budget or USUAL_BUDGET
        coach = Coach(Plan.checked(sources, given, threads, budget.likely_steps), budget, began)
    logbook.open(coach.plan)
    try:
        if not resume:
            _begin(coach, progress)
        logbook.enter(coach)
        coach.go_on(lambda: logbook.enter(coach), lambda: progress(_status(coach), coach.share_done()))
    finally:
        logbook.close(coach)
    progress("Testing on new episodes", 1.0)
    result = Training(coach)
    result.name = result.name if output is None else str(output)
    return result


def _begin(coach: Coach, progress: Stages) -> None:
    plan = coach.plan
    progress("Preparing", 0.0)
    policy = plan.start.policy(plan.course, plan.taught_level, progress)
    script = plan.course.options.sport.scripts[0]
    coach.baseline = ", ".join(plan.start.names) or script, coach.test(policy or script)
    teacher = (
        policy
        if coach.learner.takes_over(policy)
        else plan.start.teacher(plan.course, plan.taught_level, progress)
    )
    if teacher:
        progress("Taking lessons", 0.0)
    coach.learner.start_from(teacher)
    coach.evaluate()
    own, (name, usual) = coach.curve[0].mean, coach.baseline
    if (
        teacher
        and plan.course.measure == LENGTH
        and plan.jump != "guide"
        and (own / usual.mean) ** plan.course.setting.side < _LEAST_SHARE_KEPT
    ):
        logging.getLogger("keepaway").warning(
            f"Episodes last {own:.0f} cycles with the learner and {usual.mean:.0f} with {name}: "
            "its actions cannot copy all that this teacher does, or its lessons were too few."
        )


def _status(coach: Coach) -> str:
    now, measure = coach.curve[-1], coach.plan.course.measure
    best = measure.show(coach.kept.mean)
    return f"Training: {measure.show(now.mean)} {measure.unit} at {now.steps:,} steps, best {best}"


def _resumed(
    logbook: Logbook,
    sources: list[Any],
    given: dict[str, Any],
    budget: Budget | None,
    threads: int,
    began: float,
    progress: Stages,
) -> Coach:
    try:
        shelf = logbook.read_checkpoint()
        plan = Plan.resumed(shelf.part("plan"), sources, given, threads)
        part = shelf.part("budget")
        budget = budget or Budget.of({unit: part.value(unit) for unit in AXES if unit in part})
        coach = Coach(plan, budget or USUAL_BUDGET, began)
        coach.restore(shelf, lambda: plan.start.teacher(plan.course, plan.taught_level, progress))
    except InputError as error:
        raise InputError(
            f"cannot resume{f' {logbook.checkpoint}' * bool(logbook.checkpoint)}: {error}"
        ) from None
    if coach.share_done() >= 1.0:
        unit = coach.budget.unit
        spent = getattr(coach.curve[-1], unit)
        logging.getLogger("keepaway").warning(
            f"The run has had its budget, with {round(spent, 2):,} {unit}. Give a larger one to go on."
        )
    return coach
