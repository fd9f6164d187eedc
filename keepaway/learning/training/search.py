"""Direct search for the weights of tactics, by CMA-ES (Hansen and Ostermeier 2001)."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from cmaes import CMA
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from keepaway.learning.training.course import PRACTICE, Course, Learner, Played, Settings, knob
from keepaway.learning.training.lessons import Classroom
from keepaway.learning.training.sparring import with_sparring
from keepaway.policies import Policy
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Indices, Table
from keepaway.policies.learned.performer import Performer
from keepaway.policies.learned.trained.policy import Trained
from keepaway.policies.learned.trained.tactics import Tactics, weight_names
from keepaway.sim.state import LEFT

Point = NDArray[np.float64]

# With these, keepers get open much as the benchmark's do.
_USUAL_WEIGHTS = {"near_mates": -3.0, "near_takers": -3.0, "blocked": -3.0}
_LESSON_STEPS, _WEIGHT_PENALTY = 20_000, 2e-4
# Takers tire later on, and a search must not come to count on that.
_LONGEST_TRIAL = 1_000
_STATE = ("_mean", "_C", "_p_sigma", "_pc")  # The library can save itself only by pickle.


@dataclass(frozen=True)
class SearchSettings(Settings):
    population: int = knob(32, 4, 10_000)
    sigma: float = knob(0.5, 1e-6, 100.0)
    episodes: int = knob(40, 1, 1_000_000)
    sparring: float = knob(0.5, 0.0, 1.0)


def settings_for(course: Course, given: Mapping[str, Any], steps: float) -> SearchSettings:
    # Takers who only chase play alike under all small changes, so theirs start larger.
    return SearchSettings.checked({"sigma": 2.0, **given} if course.team == "takers" else given)


class Search(Learner):
    """A step is a cycle, and a round a generation."""

    most_rounds_unseen = 6

    def __init__(self, course: Course, settings: SearchSettings) -> None:
        super().__init__(course)
        self._settings, self._groups = settings, weight_names(course.setting.side)
        self._begin_at(
            np.array([_USUAL_WEIGHTS.get(name, 0.0) for own in self._groups.values() for name in own])
        )

    def start_from(self, teacher: Policy | None) -> None:
        if teacher is None:
            return
        if isinstance(teacher, Trained) and isinstance(own := teacher.pupils[0], Tactics):
            self._begin_at(np.concatenate([own.weights[group] for group in self._groups], dtype=np.float64))
            return
        setting, point = self.course.setting, self._strategy.mean.copy()
        level = "macro" if setting.side == LEFT else "skills"
        lessons = Classroom(self.course, teacher, actions=level).give(_LESSON_STEPS)
        # A taker who marks a keeper is taken to cut its lane.
        ranks = [name.partition("_")[2] for name in setting.action_names(level)]
        as_option = np.array([int(rank) if rank.isdigit() else 0 for rank in ranks])
        options = self._tactics(point).options_in(lessons.flat("beliefs"))
        chosen = as_option[lessons.flat("advice")]
        point[: options.shape[2]] = _fit_choices(options, np.where(chosen > options.shape[1], 0, chosen))
        self._begin_at(point)
        self.lesson_steps = len(options)

    def practise(self, share_done: Callable[[], float]) -> None:
        course, strategy = self.course, self._strategy
        seed = course.seed_for(PRACTICE, self.rounds)
        strategy.reseed_rng(seed % 2**32)
        points = [strategy.ask() for _ in range(strategy.population_size)]
        longest = min(course.options.max_cycles, _LONGEST_TRIAL)

        sparring = with_sparring(course, 1.0) if self._settings.sparring else {}
        shares = [1.0 - self._settings.sparring, self._settings.sparring] if sparring else [1.0]

        def try_out(point: Point) -> list[Played]:
            policy, episodes = course.policy_of(self._tactics(point), "<Candidate>"), self._settings.episodes
            return [
                course.play(policy, seed, episodes, threads=1, max_cycles=longest, **opponents)
                for opponents in ({}, sparring)[: len(shares)]
            ]

        # A user's object need not be fit for threads.
        pool = ThreadPoolExecutor(1 if course.has_guests else course.threads)
        try:
            trials = [*pool.map(try_out, points)]
        finally:
            pool.shutdown(cancel_futures=True)
        cycles = np.array([[each.lengths.sum() for each in trial] for trial in trials])
        losses = np.array([[len(each.lengths) - each.ends["cut_off"] for each in trial] for trial in trials])
        # Cycles for each lost ball still tell policies apart when most episodes are cut off.
        costs = -course.setting.side * (np.log(cycles / (losses + 0.5)) * shares).sum(axis=1)
        strategy.tell([*zip(points, costs.tolist(), strict=True)])
        self.steps = self.cycles = self.cycles + int(cycles.sum())
        self.notes = {"search/sigma": float(strategy._sigma)}

    def pupil(self) -> Performer:
        return self._tactics(self._strategy.mean)

    def pack(self) -> Packed:
        arrays = {name.strip("_"): getattr(self._strategy, name) for name in _STATE}
        return super().pack() | arrays | {"sigma": float(self._strategy._sigma)}

    def restore(self, shelf: Shelf, teacher: Callable[[], Policy | None]) -> None:
        super().restore(shelf, teacher)
        strategy = self._strategy
        for name in _STATE:
            setattr(strategy, name, shelf.array(name.strip("_"), np.float64, getattr(strategy, name).shape))
        strategy._sigma, strategy._g = shelf.number("sigma", 0.0), self.rounds

    def _begin_at(self, point: Point) -> None:
        self._strategy = CMA(point, self._settings.sigma, population_size=self._settings.population)

    def _tactics(self, point: Point) -> Tactics:
        ends = np.cumsum([*map(len, self._groups.values())])
        parts = np.split(point.clip(-1e6, 1e6).astype(np.float32), ends[:-1])
        return Tactics(self.course.setting, dict(zip(self._groups, parts, strict=True)))


def _fit_choices(options: Table, chosen: Indices) -> Point:
    """A conditional logit, in which choice 0 scores 0 and choice k is the k-th of a row's options."""
    padded, rows = np.pad(options, ((0, 0), (1, 0), (0, 0))).astype(np.float64), np.arange(len(chosen))
    target = padded[rows, chosen].mean(axis=0)

    def cost(weights: Point) -> tuple[float, Any]:
        logs = log_softmax(np.einsum("rof,f->ro", padded, weights), axis=1)
        slope = np.einsum("ro,rof->f", np.exp(logs), padded) / len(rows) - target
        penalty = _WEIGHT_PENALTY * weights
        return float(penalty @ weights - logs[rows, chosen].mean()), slope + 2.0 * penalty

    return np.asarray(minimize(cost, np.zeros(padded.shape[2]), jac=True, method="L-BFGS-B").x)
