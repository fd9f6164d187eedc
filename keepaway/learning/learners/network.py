"""The feed-forward networks of Young and Hawes (2013), with and without PCA, by scikit-learn."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.neural_network import MLPClassifier

from keepaway.learning.learners.preparing import fit_scaling, library_seed, stratified_sample
from keepaway.policies.learned.classifiers.inputs import Coding, Scaling, in_chunks
from keepaway.policies.learned.classifiers.network import Network
from keepaway.policies.learned.classifiers.sums import IMPOSSIBLE
from keepaway.policies.learned.parts import Columns, Indices, Table

UNITS = 64
_BATCH = 256
_LEARNING_RATE = 3e-3
_PENALTY = 0.03
# Training ends at the first of these.
_MOST_PASSES, _MOST_ROWS_SHOWN, _MOST_VALUES_SHOWN = 200, 1_500_000, 1_500_000_000
_VALUES_A_CALL = 2**23
_VARIANCE_KEPT, _MOST_COMPONENTS, _PCA_VALUES = 0.95, 128, 2**25


def fit_network(
    rows: NDArray[Any], labels: Indices, classes: int, columns: Columns, seed: int, *, pca: bool = False
) -> Network:
    rng, width = np.random.default_rng(seed), len(columns.number_names)
    reader = Coding(columns) if columns.values else fit_scaling(rows)
    as_numbers = reader if isinstance(reader, Scaling) else columns.as_numbers
    known = np.unique(labels)
    output_weights, output_biases = np.zeros((UNITS, classes)), np.full(classes, IMPOSSIBLE)
    output_biases[known] = 0
    if len(known) == 1:
        return _network(reader, np.zeros((width, UNITS)), np.zeros(UNITS), output_weights, output_biases)
    if pca:
        sample = stratified_sample(labels, _PCA_VALUES // width, rng)
        centre, axes = principal_axes(as_numbers(rows[sample]), rng)
        projected = in_chunks(lambda part: (as_numbers(part) - centre) @ axes, rows, width)
        model = train(projected, labels, np.asarray, rng)
        weights = axes @ model.coefs_[0]
        biases = model.intercepts_[0] - centre @ weights
    else:
        model = train(rows, labels, as_numbers, rng)
        weights, biases = model.coefs_[0], model.intercepts_[0]
    # Of two classes only the second has an output, and the first keeps the score 0.
    scored = known[-model.n_outputs_ :]
    output_weights[:, scored], output_biases[scored] = model.coefs_[1], model.intercepts_[1]
    return _network(reader, weights, biases, output_weights, output_biases)


def principal_axes(numbers: Table, rng: np.random.Generator) -> tuple[Table, Table]:
    """The centre, and (inputs, components)."""
    most = min(_MOST_COMPONENTS, *numbers.shape)
    with np.errstate(invalid="ignore", divide="ignore"):  # Constant rows have no variance to share out.
        analysis = PCA(most, random_state=library_seed(rng)).fit(numbers)
    kept = 1 + np.count_nonzero(np.cumsum(analysis.explained_variance_ratio_) < _VARIANCE_KEPT)
    return analysis.mean_, analysis.components_[:kept].T


def train(
    rows: NDArray[Any], labels: Indices, as_numbers: Callable[[Any], Table], rng: np.random.Generator
) -> MLPClassifier:
    """A part of the rows at a time, since all of them as numbers could take gigabytes."""
    width, known, batch = as_numbers(rows[:1]).shape[1], np.unique(labels), min(_BATCH, len(rows))
    shown = min(_MOST_PASSES * len(rows), _MOST_ROWS_SHOWN, _MOST_VALUES_SHOWN // width)
    order = np.concatenate([rng.permutation(len(rows)) for _ in range(-(-shown // len(rows)))])
    order = order[: shown - shown % batch]
    step = batch * max(1, _VALUES_A_CALL // (batch * (width + len(known))))
    model = MLPClassifier(
        (UNITS,),
        alpha=_PENALTY,
        batch_size=batch,
        learning_rate_init=_LEARNING_RATE,
        shuffle=False,
        random_state=library_seed(rng),
    )
    with warnings.catch_warnings():
        # scikit-learn catches Ctrl-C, warns, and would let the next part begin.
        warnings.filterwarnings("error", "Training interrupted")
        warnings.filterwarnings("ignore", "The number of unique classes")
        try:
            for part in np.split(order, range(step, len(order), step)):
                model.partial_fit(as_numbers(rows[part]), labels[part], classes=known)
        except UserWarning as warning:
            raise warning.__context__ or warning from None
    return model


def _network(reader: Scaling | Coding, *layers: NDArray[Any]) -> Network:
    return Network(reader, *(np.ascontiguousarray(layer, np.float32) for layer in layers))
