"""Policies as users write them."""

import numpy as np


class Hand:
    """The benchmark's rule for 3v2, from its description."""

    observations, actions = "features", "macro"

    def act(self, obs, mask, rng):
        metres, degrees = 40 * obs.astype(float), 180 * obs.astype(float)
        scores = np.c_[np.full(len(obs), 90), 4 * metres[:, 9:11] + degrees[:, 11:13]]
        return np.where(metres[:, 3] > 5.001, 0, scores.argmax(axis=1))


class Coin:
    """Any possible action."""

    observations, actions = "features", "macro"

    def act(self, obs, mask, rng):
        return (rng.random(mask.shape) * mask).argmax(axis=1)


class Chaser:
    """Turns to the ball and runs at it."""

    observations, actions = "belief", "commands"

    def act(self, obs, mask, rng):
        angle, commands = obs[:, 16], np.zeros((len(obs), 9))
        commands[:, 1], commands[:, 3], commands[:, 5] = np.abs(angle) > 0.08, 1, angle
        return commands
