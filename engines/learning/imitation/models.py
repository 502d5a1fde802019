"""Four classic classifiers, each fitted by scikit-learn and then put in one common form."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge, SGDClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from engines.evaluation import tables
from engines.weights import Weights
from games.compiler import Array

HIDDEN_UNITS, CENTRES, EPOCHS = 31, 127, 8
CLUSTERED = 5000
"""How many of the positions, which come shuffled, are used to place the centres."""
STEPS = 2048
"""How finely a unit's activation function is tabulated."""


@dataclass(frozen=True)
class Model:
    """Its output, which is positive if the mover should win, is a linear part plus hidden units."""

    linear: Array
    constant: float
    inputs: Array | None = None
    """By feature and unit."""
    biases: Array | None = None
    activation: Callable[[Array], Array] = np.positive
    outputs: Array | None = None

    def __call__(self, features: Array) -> Array:
        output = features @ self.linear + self.constant
        if self.inputs is None:
            return output
        return output + self.activation(features @ self.inputs + self.biases) @ self.outputs

    def pack(self, points: float, stages: int) -> Weights:
        """Make an evaluator worth `points` for an output of 1. Each unit becomes a table."""
        common = {
            "linear": points * self.linear,
            "constants": np.full(stages, points * self.constant),
        }
        if self.inputs is None:
            return tables.pack(**common)
        steps = np.maximum(abs(self.inputs).sum(axis=0), 1e-9) / STEPS
        digits = np.rint(self.inputs / steps).astype(int)
        lowest, size = digits.clip(max=0).sum(axis=0), abs(digits).sum(axis=0).max() + 1
        sums = (lowest + np.arange(size)[:, None]) * steps + self.biases
        entries = points * (self.activation(sums) * self.outputs).T.reshape(1, -1)
        offsets = size * np.arange(len(steps))
        return tables.pack(
            **common, digits=digits, starts=-lowest, offsets=offsets, entries=entries
        )


def perceptron(features: Array, wins: Array, seed: int) -> Model:
    """The averaged perceptron: where no line separates the classes, the last one is a poor one."""
    fitted = SGDClassifier(
        loss="perceptron",
        penalty=None,
        learning_rate="constant",
        eta0=1,
        average=True,
        max_iter=EPOCHS,
        tol=None,
        random_state=seed,
    ).fit(features, wins)
    return Model(fitted.coef_[0], fitted.intercept_[0])


def svm(features: Array, wins: Array, seed: int) -> Model:
    """A linear support vector machine (SVM): the line with the widest margin."""
    fitted = LinearSVC(C=0.01, dual=False, tol=0.01, random_state=seed).fit(features, wins)
    return Model(fitted.coef_[0], fitted.intercept_[0])


def mlp(features: Array, wins: Array, seed: int) -> Model:
    """A multilayer perceptron (MLP), by backpropagation."""
    fitted = MLPClassifier(
        (HIDDEN_UNITS,),
        alpha=2,
        batch_size=min(512, len(wins)),
        learning_rate_init=0.003,
        max_iter=EPOCHS,
        random_state=seed,
    ).fit(features, wins)
    (inputs, outputs), (biases, constant) = fitted.coefs_, fitted.intercepts_
    linear = np.zeros(len(inputs))
    return Model(linear, constant[0], inputs, biases, lambda sums: sums.clip(min=0), outputs[:, 0])


def rbf(features: Array, wins: Array, seed: int) -> Model:
    """A radial basis function (RBF) network: Gaussian units around k-means centres."""
    clustered = features[:CLUSTERED].toarray()
    count = min(CENTRES, len(clustered))
    clusters = KMeans(count, max_iter=EPOCHS, random_state=seed).fit(clustered)
    centres, width = clusters.cluster_centers_, 2 * clusters.inertia_ / len(clustered) or 1
    # Between 0 and 1 alone, the squared distance to a centre is linear in the features.
    inputs, biases = (2 * centres.T - 1) / width, -(centres**2).sum(axis=1) / width
    # The units only have to explain what a straight line cannot.
    line = Ridge().fit(features, signs := 2.0 * wins - 1)
    units = Ridge().fit(np.exp(features @ inputs + biases), signs - line.predict(features))
    return Model(
        line.coef_, line.intercept_ + units.intercept_, inputs, biases, np.exp, units.coef_
    )


MODELS = {model.__name__: model for model in (perceptron, mlp, svm, rbf)}
