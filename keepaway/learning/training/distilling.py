"""Put a teacher into the actor, and then teach the critic what that actor's play is worth."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch
from torch.nn import functional

from keepaway.learning.training.actor_critic import KeepawayPolicy
from keepaway.learning.training.lessons import Actions, Classroom, Lessons
from keepaway.learning.training.translating import used_columns
from keepaway.players.command_box import kind_columns
from keepaway.policies.learned.parts import Table
from keepaway.policies.learned.trained.network import Layer

_ROUNDS = 4  # The last is the actor's own play, whoever played the others.
_STEPS_AN_UPDATE, _LEAST_UPDATES = 200, 400
_BATCH, _RATE = 512, 3e-3
_DECAY_TIMES_UPDATES = 300.0  # Without it, a few thousand passes are learned by heart.
_CRITIC_SWEEPS, _CRITIC_UPDATES, _CRITIC_LAMBDA = 12, 40, 0.9


def distil(
    policy: KeepawayPolicy, classroom: Classroom, steps: int, dagger: bool, chances: Table, gamma: float
) -> int:
    """Tell the steps that it took.

    Args:
        dagger: the actor plays from the second round on, and the teacher only advises (Ross et al. 2011).
        chances: for each choice of the teacher's, those that the actor is to give all choices.
    """

    def own_choice(observations: Table, advice: Actions) -> Actions:
        return policy.predict(observations)[0]

    lessons, targets = [classroom.give(steps // _ROUNDS)], torch.from_numpy(chances)
    updates = steps // _STEPS_AN_UPDATE + min(steps // 20, _LEAST_UPDATES)
    policy.standardise(lessons[0].flat("observations"))
    for done in range(1, _ROUNDS):
        if dagger or done == _ROUNDS - 1:
            _fit_actor(policy, lessons, updates if dagger else 3 * updates, targets)
            lessons.append(classroom.give(steps // _ROUNDS, own_choice))
        else:
            lessons.append(classroom.give(steps // _ROUNDS))
    if dagger:
        _fit_actor(policy, lessons, updates, targets)
    _fit_critic(policy, lessons, gamma)
    return sum(each.rewards.size for each in lessons)


def take_over(
    policy: KeepawayPolicy, layers: Sequence[Layer], classroom: Classroom, steps: int, gamma: float
) -> int:
    """A policy file has no critic, so that alone takes lessons."""
    lessons = classroom.give(steps)
    policy.standardise(lessons.flat("observations"))
    policy.take_layers(layers)
    _fit_critic(policy, [lessons], gamma)
    return lessons.rewards.size


def _fit_actor(policy: KeepawayPolicy, lessons: list[Lessons], updates: int, targets: torch.Tensor) -> None:
    observations, advice = (
        np.concatenate([each.flat(name) for each in lessons]) for name in ("observations", "advice")
    )
    shown, wanted = torch.from_numpy(observations), torch.from_numpy(advice)
    used = torch.from_numpy(used_columns(advice)) if advice.ndim == 2 else None

    def loss(rows: torch.Tensor) -> torch.Tensor:
        outputs = policy.outputs(shown[rows])
        if used is None:
            return functional.cross_entropy(outputs, targets[wanted[rows]])
        # The kind is the largest of some outputs, and these must stay within the range of an action.
        picks = kind_columns(advice.shape[1])
        kinds = functional.cross_entropy(8.0 * outputs[:, picks], wanted[rows][:, picks].argmax(dim=1))
        beyond = (outputs[:, picks].abs() - 0.9).relu().mean()
        # A median, since the mean of holding and passing does neither.
        misses = functional.smooth_l1_loss(outputs, wanted[rows], reduction="none", beta=0.01) * used[rows]
        return kinds + beyond + 10.0 * misses.sum(dim=1).mean()

    parameters = [*policy.mlp_extractor.policy_net.parameters(), *policy.action_net.parameters()]
    _descend(parameters, loss, len(shown), updates, _DECAY_TIMES_UPDATES / max(updates, _LEAST_UPDATES))


def _fit_critic(policy: KeepawayPolicy, lessons: list[Lessons], gamma: float) -> None:
    """Fitted value iteration, which gets more from few steps than their noisy returns would give."""
    joined = Lessons(*map(np.concatenate, zip(*lessons, strict=True)))
    shown, following = (torch.from_numpy(joined.flat(name)) for name in ("observations", "following"))
    parameters = [*policy.mlp_extractor.value_net.parameters(), *policy.value_net.parameters()]
    loss_rate = (joined.terminated.sum() + 1) / joined.rewards.size
    values = np.full_like(joined.rewards, joined.rewards.mean() / (1.0 - gamma + gamma * loss_rate))
    for _ in range(_CRITIC_SWEEPS):
        returns = torch.from_numpy(joined.returns(values, gamma, _CRITIC_LAMBDA))

        def loss(rows: torch.Tensor, returns: torch.Tensor = returns) -> torch.Tensor:
            return (
                functional.mse_loss(policy.predict_values(shown[rows])[:, 0], returns[rows])
                / policy.value_scale**2
            )

        _descend(parameters, loss, len(shown), _CRITIC_UPDATES)
        with torch.no_grad():
            values = policy.predict_values(following).numpy()


def _descend(
    parameters: Iterable[torch.Tensor],
    loss: Callable[[torch.Tensor], torch.Tensor],
    rows: int,
    updates: int,
    decay: float = 0.0,
) -> None:
    optimiser = torch.optim.AdamW(parameters, weight_decay=decay, fused=True)
    for update in range(updates):
        optimiser.param_groups[0]["lr"] = _RATE * min(1.0, 2.0 * (1.0 - update / updates))
        optimiser.zero_grad()
        loss(torch.randint(rows, (_BATCH,))).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
