"""What a teacher looks for in the team-mate that it passes to."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from keepaway.learning.examples import Examples
from keepaway.policies.learned.anchored.aims import MERITS, NO_AIMS
from keepaway.policies.learned.anchored.egocentric import Egocentric
from keepaway.policies.learned.anchored.surroundings import ON_BALL
from keepaway.policies.learned.parts import Indices

_LEAST_PASSES = 5
_ROUNDS, _LEFT_OUT = 3, 0.08


def find_taste(examples: Examples, decisions: Indices) -> tuple[float, ...]:
    """Weights by which the chosen team-mate comes out ahead of each other one.

    Passes are few, and this lets those to the nearest team-mate teach about those to the farthest.
    """
    passes, mates = decisions > 0, examples.setting.team_size - 1
    if mates < 2 or passes.sum() < _LEAST_PASSES:
        return NO_AIMS.taste
    shown = Egocentric(examples.setting, NO_AIMS, ON_BALL)
    columns = [[shown.columns.names.index(f"mate_{n + 1}_{merit}") for merit in MERITS] for n in range(mates)]
    merits, chosen = shown.rows(examples.beliefs[passes])[:, columns], decisions[passes] - 1
    leads = (merits[np.arange(len(merits)), chosen, None] - merits)[np.arange(mates) != chosen[:, None]]
    spreads = np.maximum(np.sqrt(np.square(leads).mean(axis=0)), 0.1)
    # Room and distance often go together, and would otherwise get large weights that cancel.
    model = LogisticRegression(C=0.1, fit_intercept=False, solver="newton-cholesky")
    # Passes that went astray, or were misread, must not bend the weights. So the least likely are left out.
    scaled = kept = leads.astype(np.float64) / spreads
    for _ in range(_ROUNDS):
        model.fit(np.vstack([kept, -kept]), np.repeat([1, 0], len(kept)))
        fits = scaled @ model.coef_[0]
        kept = scaled[fits >= min(0.0, np.quantile(fits, _LEFT_OUT))]
    # A teacher may go by one merit alone, which those weights would only come near.
    tastes = np.vstack([np.eye(len(MERITS)), -np.eye(len(MERITS)), model.coef_]) / spreads
    return tuple(tastes[(leads @ tastes.T > 0).sum(axis=0).argmax()].tolist())
