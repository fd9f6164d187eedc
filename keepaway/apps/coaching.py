"""The course of a training run: rounds of practice, evaluations between them, and the best policy so far."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from keepaway.apps.estimates import Estimate, estimate
from keepaway.apps.planning import Budget, Plan
from keepaway.learning.training.course import TEST, VALIDATION
from keepaway.learning.training.curve import CYCLES_AN_HOUR, Point
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.reading import unpack_policy
from keepaway.policies.learned.trained.policy import Trained
from keepaway.sim.endings import FULL_TIME

_FIRST_ROUNDS = 10  # Each is evaluated. Later ones are the further apart, the later they are.
# The cycles that an evaluation aims at: a share of those practised since the last, within limits.
_EVALUATED_SHARE, _MOST_CYCLES_EVALUATED = 0.15, 1_500_000
_EPISODES = 20, 4_000


class Coach:
    """All but the minutes follow from the rounds, so that one seed and budget of steps give one result.

    Attributes:
        baseline: the name of the teacher, or of the script that plays if there is none, and its figure.
    """

    best: Trained
    kept: Point
    baseline: tuple[str, Estimate]

    def __init__(self, plan: Plan, budget: Budget, began: float) -> None:
        self.plan, self.budget, self.learner, self.curve = plan, budget, plan.learner(), list[Point]()
        self._began, self._seen = began, (0, 0)

    @property
    def minutes(self) -> float:
        return (time.monotonic() - self._began) / 60

    def share_done(self) -> float:
        return self.budget.share(self.learner, self.minutes)

    def go_on(self, evaluated: Callable[[], None], practised: Callable[[], None]) -> None:
        learner = self.learner
        while self.share_done() < 1.0 or (self.budget.amount and not learner.rounds):
            learner.practise(self.share_done)
            learner.rounds += 1
            last = self.curve[-1].rounds
            gap = 1 if last < _FIRST_ROUNDS else min(last // 5, learner.most_rounds_unseen)
            if learner.rounds >= last + gap or self.share_done() >= 1.0:
                self.evaluate()
                evaluated()
            practised()
        if learner.rounds > self.curve[-1].rounds:
            self.evaluate()
            evaluated()

    def latest(self) -> Trained:
        plan, learner = self.plan, self.learner
        options, own = plan.course.options, plan.as_json()
        origin = {name: own[name] for name in ("method", "jump", "settings", "seed")}
        # A policy is passed on to others, who need not learn where its files were kept.
        others = options.team(-plan.course.setting.side)
        origin |= {"start": _bare(plan.start.names), "opponents": _bare(others)}
        if len(plan.course.numbers) < plan.course.setting.team_size:
            origin["team"] = _bare(options.team(plan.course.setting.side))
        origin |= {name: getattr(learner, name) for name in ("steps", "lesson_steps", "cycles")}
        return plan.course.policy_of(learner.pupil(), **origin)

    def evaluate(self, keep: bool = False) -> None:
        """With `keep`, the policy is kept whether it is the best or not."""
        learner, policy, (episodes, cycles) = self.learner, self.latest(), self._seen
        self._seen = learner.finished, learner.cycles
        practised = learner.cycles - cycles
        wanted = min(
            max(_EVALUATED_SHARE * practised, learner.least_cycles_evaluated), _MOST_CYCLES_EVALUATED
        )
        length = self._figure(policy, VALIDATION, wanted)
        practice = practised / (learner.finished - episodes) if learner.finished > episodes else None
        hours = learner.cycles / CYCLES_AN_HOUR
        point = Point(
            learner.rounds, learner.steps, hours, self.minutes, length.mean, length.ci95 or 0.0, practice
        )
        if keep or not self.curve or self._worth(point) > self._worth(self.kept):
            self.best, self.kept = policy, point
        self.curve.append(point)

    def test(self, policy: object) -> Estimate:
        """On episodes that neither practice nor the choice of the best has seen."""
        return self._figure(
            policy, TEST, min(4 * self.learner.least_cycles_evaluated, _MOST_CYCLES_EVALUATED)
        )

    def points(self) -> dict[str, Any]:
        measure = self.plan.course.measure
        return {"curve": [point.as_json(measure) for point in self.curve], "kept": self.kept.as_json(measure)}

    def pack(self) -> Packed:
        name, length = self.baseline
        points = self.points()
        parts = {"learner": self.learner.pack(), "best": self.best.pack()}
        return points | parts | {"baseline": {"name": name, "mean": length.mean, "ci95": length.ci95}}

    def restore(self, shelf: Shelf, teacher: Callable[[], Any]) -> None:
        key = self.plan.course.measure.key
        *self.curve, self.kept = (_point(part, key) for part in (*shelf.parts("curve"), shelf.part("kept")))
        best, baseline = unpack_policy(shelf.part("best"), "<Trained>"), shelf.part("baseline")
        shelf.require(self.curve and isinstance(best, Trained), "curve or best is not that of a training run")
        assert isinstance(best, Trained)
        self.best, length = best, Estimate(baseline.number("mean"), baseline.number("ci95"))
        self.baseline = str(baseline.plain("name")), length
        self.learner.restore(shelf.part("learner"), teacher)
        self._seen = self.learner.finished, self.learner.cycles
        self._began -= 60 * self.curve[-1].minutes

    def _worth(self, point: Point) -> float:
        """The cautious end of its interval, since evaluations differ in size."""
        return self.plan.course.sign * point.mean - point.ci95

    def _figure(self, policy: object, purpose: int, cycles: float) -> Estimate:
        """A few episodes first tell how many can be afforded."""
        course, (least, most) = self.plan.course, _EPISODES
        seed, probes = course.seed_for(purpose), 2 if FULL_TIME in course.options.endings else least
        episodes = min(max(least, round(cycles / course.play(policy, seed + 1, probes).lengths.mean())), most)
        return estimate(course.play(policy, seed, episodes).figures(course.setting.side))


def _bare(names: Any) -> list[str]:
    return [Path(name).name for name in names]


def _point(shelf: Shelf, key: str) -> Point:
    counts = (shelf.whole_number(name, 0, 2**62) for name in Point._fields[:2])
    figures = (
        shelf.number(key) if name == "mean" else shelf.number(name, 0.0) for name in Point._fields[2:-1]
    )
    return Point(*counts, *figures, shelf.number("practice_length") if "practice_length" in shelf else None)  # type: ignore[call-arg]
