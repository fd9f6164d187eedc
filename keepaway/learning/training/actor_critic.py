"""The torch side of a network: stable-baselines3's policy with our scales, and its copy as plain arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from keepaway.checks import needs_extra
from keepaway.policies.learned.parts import Table
from keepaway.policies.learned.trained.network import Layer
from keepaway.sim.task import KEEPAWAY, SOCCER

with needs_extra("train"):
    import torch
    from stable_baselines3.common.policies import ActorCriticPolicy
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
    from torch import nn

# Rewards stay in cycles or goals, so that the model can go on learning in our environments, unwrapped.
VALUE_SCALES = {KEEPAWAY: 100.0, SOCCER: 1.0}
_LEAST_SPREAD = 0.02


class Standardised(BaseFeaturesExtractor):
    means: torch.Tensor
    spreads: torch.Tensor

    def __init__(self, observation_space: Any) -> None:
        (width,) = observation_space.shape
        super().__init__(observation_space, width)
        self.register_buffer("means", torch.zeros(width))
        self.register_buffer("spreads", torch.ones(width))

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return (observations - self.means) / self.spreads


class _Scaled(nn.Module):
    def __init__(self, scale: float) -> None:
        super().__init__()
        self._scale = scale

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return values * self._scale


class KeepawayPolicy(ActorCriticPolicy):
    features_extractor: Standardised
    value_net: nn.Module  # type: ignore[assignment]

    def __init__(
        self,
        *arguments: Any,
        persistence: float = 1.0,
        value_scale: float = VALUE_SCALES[KEEPAWAY],
        **options: Any,
    ) -> None:
        """`persistence` is the mean number of steps for which a row keeps the chance that it explores by."""
        options |= {"features_extractor_class": Standardised, "activation_fn": nn.ReLU}
        super().__init__(*arguments, **options)
        self.value_net, self.value_scale = nn.Sequential(self.value_net, _Scaled(value_scale)), value_scale
        self._persistence, self._noise = persistence, torch.zeros(0)

    def forward(self, obs: torch.Tensor, deterministic: bool = False) -> tuple[Any, Any, Any]:
        """One cycle's run toward a lane is undone by the next. Only a longer one shows what it is worth."""
        if deterministic or self._persistence <= 1.0:
            return super().forward(obs, deterministic)
        logs = self.outputs(obs).log_softmax(dim=1)
        fresh = -torch.empty_like(logs).exponential_().log()  # Gumbel's, by which the largest is a fair draw.
        keeps = torch.rand(len(logs), 1) > 1.0 / self._persistence
        self._noise = torch.where(keeps, self._noise, fresh) if self._noise.shape == logs.shape else fresh
        actions = (logs + self._noise).argmax(dim=1)
        return actions, self.predict_values(obs), logs.gather(1, actions[:, None])[:, 0]

    def standardise(self, observations: Table) -> None:
        self.features_extractor.means[:] = torch.from_numpy(observations.mean(axis=0, dtype=np.float64))
        spreads = observations.std(axis=0, dtype=np.float64).clip(_LEAST_SPREAD)
        self.features_extractor.spreads[:] = torch.from_numpy(spreads)

    def outputs(self, observations: torch.Tensor) -> torch.Tensor:
        """The logits of choices, or the means of commands."""
        latent = self.mlp_extractor.forward_actor(self.features_extractor(observations))
        outputs: torch.Tensor = self.action_net(latent)
        return outputs

    def take_layers(self, layers: Sequence[Layer]) -> None:
        """Undo `layers`."""
        (weights, biases), extractor = layers[0], self.features_extractor
        first = weights * _array(extractor.spreads)[:, None], biases + _array(extractor.means) @ weights
        with torch.no_grad():
            for part, (weights, biases) in zip(self._linear(), (first, *layers[1:]), strict=True):
                part.weight[:], part.bias[:] = torch.from_numpy(weights.T), torch.from_numpy(biases)

    def _linear(self) -> list[nn.Linear]:
        return [
            part for part in (*self.mlp_extractor.policy_net, self.action_net) if isinstance(part, nn.Linear)
        ]

    def layers(self) -> list[Layer]:
        """The actor's, with the standardising folded into the first."""
        layers = [(_array(part.weight).T.copy(), _array(part.bias)) for part in self._linear()]
        weights = layers[0][0] / _array(self.features_extractor.spreads)[:, None]
        return [(weights, layers[0][1] - _array(self.features_extractor.means) @ weights), *layers[1:]]


def _array(tensor: torch.Tensor) -> Table:
    return np.array(tensor.detach().cpu().numpy())
