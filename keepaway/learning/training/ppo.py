"""PPO (Schulman et al. 2017) from stable-baselines3, on our VecEnv."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from keepaway.checks import InputError, needs_extra
from keepaway.learning.training.course import LESSONS, PRACTICE, Course, Learner, Settings, knob
from keepaway.learning.training.lessons import Classroom
from keepaway.learning.training.sparring import with_sparring
from keepaway.policies import Policy
from keepaway.policies.interface import LEVELS, MACRO
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Table
from keepaway.policies.learned.performer import Performer
from keepaway.policies.learned.trained.network import MOST_HIDDEN_LAYERS, MOST_UNITS, Network
from keepaway.policies.learned.trained.policy import Trained
from keepaway.sim.task import SOCCER

with needs_extra("train"):
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.logger import Logger
    from stable_baselines3.common.utils import ConstantSchedule

    from keepaway.learning.training.actor_critic import VALUE_SCALES, KeepawayPolicy
    from keepaway.learning.training.distilling import distil, take_over
    from keepaway.learning.training.guiding import GuidedEnv, OwnSteps

_LAST_SHARE_OF_RATE = 0.05
# A teacher with one style of kick has no opinion of the other, so its own is only just the likelier.
_OTHER_STYLE = 0.48
_MOST_ROWS = 4_000_000  # Of a rollout.
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


@dataclass(frozen=True)
class PpoSettings(Settings):
    """Those that stable-baselines3 has go by its names."""

    worlds: int = knob(512, 1, 16_384)
    n_steps: int = knob(32, 2, 4_096)
    minibatches: int = knob(8, 1, 1_024)
    n_epochs: int = knob(3, 1, 100)
    learning_rate: float = knob(1e-3, 0.0, 1.0)
    gamma: float = knob(1.0, 0.0, 1.0)
    gae_lambda: float = knob(0.85, 0.0, 1.0)
    clip_range: float = knob(0.2, 1e-6, 1.0)
    ent_coef: float = knob(0.003, 0.0, 1.0)
    layers: int = knob(2, 0, MOST_HIDDEN_LAYERS)
    units: int = knob(64, 1, MOST_UNITS)
    lesson_steps: int = knob(32_000, 1_000, 2_000_000)
    doubt: float = knob(0.03, 0.0, 1.0)
    sparring: float = knob(0.15, 0.0, 1.0)
    persistence: float = knob(1.0, 1.0, 1e4)
    guided_share: float = knob(0.3, 1e-6, 1.0)


# What differs where every player acts in every cycle.
_EACH_CYCLE = {"worlds": 256, "gamma": 0.99, "gae_lambda": 0.9, "ent_coef": 0.0}
_TUNED: dict[str, Mapping[str, float]] = {
    "skills": _EACH_CYCLE | {"learning_rate": 3e-4, "units": 128, "lesson_steps": 400_000, "doubt": 0.01},
    "commands": _EACH_CYCLE | {"learning_rate": 5e-5, "layers": 3, "units": 256, "lesson_steps": 800_000},
}
_SOCCER_ROWS = 256
_FOR_TAKERS_SKILLS = {
    "learning_rate": 1e-3,
    "units": 64,
    "lesson_steps": 100_000,
    "doubt": 0.3,
    "persistence": 10.0,
}


def settings_for(course: Course, given: Mapping[str, Any], steps: float) -> PpoSettings:
    """Unless they are given, lessons take no more steps than the budget is likely to have."""
    actions, least = course.options.actions, PpoSettings.lesson_steps
    tuned = {
        **_TUNED.get(actions, {}),
        **(_FOR_TAKERS_SKILLS if (course.team, actions) == ("takers", "skills") else {}),
    }
    if course.options.game == SOCCER:
        rows = _SOCCER_ROWS // (1 if actions == "macro" else len(course.numbers))
        tuned |= {"worlds": rows, "gamma": 0.99, "gae_lambda": 0.95}
    tuned["lesson_steps"] = max(least, int(min(tuned.get("lesson_steps", least), steps)))
    settings = PpoSettings.checked({**tuned, **given})
    if settings.gamma < 1.0 and LEVELS[actions] == MACRO and course.options.game != SOCCER:
        raise InputError(f"gamma must be 1 under {actions}: a discount for each step would favour long steps")
    if settings.worlds * settings.n_steps * len(course.numbers) > _MOST_ROWS:
        raise InputError(f"worlds times n_steps times the learners must be at most {_MOST_ROWS:,}")
    return settings


class Ppo(Learner):
    """A step is a row of the VecEnv, and a round an update."""

    most_rounds_unseen = 60

    def __init__(self, course: Course, settings: PpoSettings, jump: str | None) -> None:
        super().__init__(course)
        self._settings, self._jump, self._first_horizon = settings, jump, 0.0
        if LEVELS[course.options.actions] != MACRO:
            self.least_cycles_evaluated //= 4  # The network is then asked in every cycle.
        self._env = env = GuidedEnv(settings.worlds, course, with_sparring(course, settings.sparring))
        rollout, value_scale = env.num_envs * settings.n_steps, VALUE_SCALES[course.options.game]
        with self._seeded(LESSONS):
            self.model = PPO(
                KeepawayPolicy,
                env,
                batch_size=max(2, rollout // settings.minibatches),
                vf_coef=0.5 / value_scale**2,
                rollout_buffer_class=OwnSteps,
                policy_kwargs={
                    "net_arch": [settings.units] * settings.layers,
                    "persistence": 1.0 if course.options.actions == "commands" else settings.persistence,
                    "value_scale": value_scale,
                    "log_std_init": -3.5 if jump in ("distil", "dagger") else -0.5,
                    "optimizer_kwargs": {"eps": 1e-5, "fused": True},
                },
                device="cpu",
                **{name: getattr(settings, name) for name in _LIBRARYS_OWN},
            )
        self._policy = cast(KeepawayPolicy, self.model.policy)
        cast(OwnSteps, self.model.rollout_buffer).guided = env.guided
        env.seed(course.seed_for(PRACTICE, 0))

    def start_from(self, teacher: Policy | None) -> None:
        settings = self._settings
        with self._seeded(LESSONS, 1):
            if isinstance(teacher, Trained) and self._jump != "guide" and self.takes_over(teacher):
                layers, classroom = cast(Network, teacher.pupils[0]).layers, Classroom(self.course, teacher)
                self.lesson_steps = take_over(
                    self._policy, layers, classroom, settings.lesson_steps, settings.gamma
                )
                return
            if teacher and self._jump != "guide":
                classroom, dagger = Classroom(self.course, teacher), self._jump == "dagger"
                self.lesson_steps = distil(
                    self._policy,
                    classroom,
                    settings.lesson_steps,
                    dagger,
                    self._chances(teacher),
                    settings.gamma,
                )
                return
            seen: list[Any] = [self._env.reset()]
            for _ in range(settings.n_steps):
                seen.append(self._env.step(self._policy.predict(seen[-1])[0])[0])
            self._policy.standardise(np.concatenate(seen))
            self.lesson_steps = settings.n_steps * self._env.num_envs
        if teacher:
            self._env.follow(teacher)
            self._first_horizon = float(
                self.course.play(teacher, self.course.seed_for(LESSONS), 200).lengths.mean()
            )

    def _chances(self, teacher: Policy) -> Table:
        """An actor that was sure of the teacher's choice would never try another."""
        chances, doubt = np.eye(len(self._env.action_names), dtype=np.float32), self._settings.doubt
        if self.course.options.actions == "kicks" != teacher.actions:
            chances += _OTHER_STYLE * (np.roll(chances, len(chances) // 2, axis=1) - chances)
        return (1.0 - doubt) * chances + doubt / len(chances)

    def practise(self, share_done: Callable[[], float]) -> None:
        model, env, settings, share = self.model, self._env, self._settings, min(1.0, share_done())
        model.set_logger(Logger(None, []))
        model.lr_schedule = ConstantSchedule(
            settings.learning_rate * (1.0 - share * (1.0 - _LAST_SHARE_OF_RATE))
        )
        env.horizon = self._first_horizon * (1.0 - share / settings.guided_share)
        with self._seeded(PRACTICE, self.rounds):
            if model._last_obs is None:
                model.learn(0)  # It resets the worlds, and their counts with them.
            before = env.cycles_played
            try:
                model.learn(1, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]
            except ValueError:
                if all(parameter.isfinite().all() for parameter in self._policy.parameters()):
                    raise
                raise InputError("the network's weights overflowed: lower learning_rate") from None
            finally:
                # A user who goes on with the model finds its own rate and logging.
                model.lr_schedule, model._custom_logger = ConstantSchedule(settings.learning_rate), False
                env.horizon = 0.0
                env.guided.clear()
        self.steps += env.num_envs * settings.n_steps
        self.cycles += env.cycles_played - before
        self.notes = {name: float(value) for name, value in model.logger.name_to_value.items()}

    def pupil(self) -> Performer:
        options = self.course.options
        return Network(self.course.setting, options.observations, options.actions, self._policy.layers())

    def pack(self) -> Packed:
        tensors = {name: tensor.numpy() for name, tensor in self._policy.state_dict().items()}
        moments = [
            {name: state[name].numpy() for name in _MOMENTS}
            for state in self._policy.optimizer.state_dict()["state"].values()
        ]
        return super().pack() | {"tensors": tensors, "moments": moments, "horizon": self._first_horizon}

    def restore(self, shelf: Shelf, teacher: Callable[[], Policy | None]) -> None:
        """The episodes that were under way are not kept, so the worlds begin new ones."""
        super().restore(shelf, teacher)
        policy, part = self._policy, shelf.part("tensors")

        def tensor(part: Shelf, name: str, shape: Any) -> torch.Tensor:
            return torch.from_numpy(part.array(name, np.float32, shape))

        policy.load_state_dict(
            {name: tensor(part, name, own.shape) for name, own in policy.state_dict().items()}
        )
        parameters = [*policy.parameters()]
        for parameter, part in zip(
            parameters, shelf.parts("moments", len(parameters) * (self.rounds > 0)), strict=False
        ):
            shapes = (), parameter.shape, parameter.shape
            policy.optimizer.state[parameter] = {
                name: tensor(part, name, shape) for name, shape in zip(_MOMENTS, shapes, strict=True)
            }
        self._first_horizon = shelf.number("horizon", 0.0)
        if self._jump == "guide" and (guide := teacher()):
            self._env.follow(guide)
        self._env.seed(self.course.seed_for(PRACTICE, self.rounds))

    @contextmanager
    def _seeded(self, *purpose: int) -> Iterator[None]:
        """The library draws from global generators, and its sums depend on the threads. Both are put back."""
        seed, threads = self.course.seed_for(*purpose), torch.get_num_threads()
        generator: Any = np.random.mtrand._rand
        state = generator.get_state()
        try:
            with torch.random.fork_rng(devices=[]):
                torch.set_num_threads(1)
                torch.default_generator.manual_seed(seed)
                generator.seed(seed % 2**32)
                yield
        finally:
            torch.set_num_threads(threads)
            generator.set_state(state)


_LIBRARYS_OWN = ("n_steps", "n_epochs", "learning_rate", "gamma", "gae_lambda", "clip_range", "ent_coef")
