"""The rules whose units learn each by themselves, from a net input."""

import numpy as np

from peers.base import TILE, Array, Learner, Series, Task, prange, threaded

BLOCK = 32
LOOPED = ("delta", "nlms", "perceptron", "instar", "oja", "bcm", "unsupervised_hebb")
DELTA, NLMS, PERCEPTRON, INSTAR, OJA, BCM, UNSUPERVISED_HEBB = range(len(LOOPED))


@threaded
def learn_rows(rule: int, w: Array, x: Array, t: Array, g: Array, theta: Array, p: float) -> None:
    """`p` is the rule's one parameter: tau for BCM, and decay for the Hebb rule."""
    for first in range(0, len(x), TILE):
        for i in prange(len(w)):
            row = w[i]
            for s in range(first, min(first + TILE, len(x))):
                sample, net, keep = x[s], 0.0, 1.0
                if rule != INSTAR:
                    for j in range(len(row)):
                        net += row[j] * sample[j]
                if rule <= NLMS:
                    gain = g[s] * (t[s, i] - net)
                elif rule == PERCEPTRON:
                    gain = g[s] * (t[s, i] - (net >= 0))
                elif rule == INSTAR:
                    gain, keep = g[s] * t[s, i], 1 - g[s] * t[s, i]
                elif rule == OJA:
                    gain, keep = g[s] * net, 1 - g[s] * net * net
                elif rule == BCM:
                    gain = g[s] * net * (net - theta[i])
                    theta[i] += (net * net - theta[i]) / p
                else:
                    gain, keep = g[s] * net, 1 - p
                if gain != 0 or keep != 1:
                    for j in range(len(row)):
                        row[j] = keep * row[j] + gain * sample[j]


def normalised(series: Series, x: Array, rates: Array) -> Array:
    if series.rule != "nlms":
        return rates
    norms: Array = np.einsum("ij,ij->i", x, x)
    return rates / (series.number("epsilon", 0) + norms)


class Loops(Learner):
    def __init__(self, series: Series, start: Array, task: Task) -> None:
        super().__init__(series, start, task)
        self.theta = np.zeros(len(start))

    def learn(self, x: Array, t: Array, rates: Array) -> None:
        rule, rates = LOOPED.index(self.series.rule), normalised(self.series, x, rates)
        parameter = self.series.number("tau" if rule == BCM else "decay", 0)
        learn_rows(rule, self.w, x, t, rates, self.theta, parameter)


class Hebb(Learner):
    """For inputs whose mean square is 1."""

    def learn(self, x: Array, t: Array, rates: Array) -> None:
        self.w += t.T @ x

    def weights(self, seen: int) -> Array:
        return self.w / seen


class Blocks(Learner):
    """Where the gains are linear in the net inputs, a block's gains solve a triangular system."""

    def learn(self, x: Array, t: Array, rates: Array) -> None:
        rates, corrects = normalised(self.series, x, rates), self.series.rule != "unsupervised_hebb"
        for first in range(0, len(x), BLOCK):
            rows = slice(first, first + BLOCK)
            net, earlier = x[rows] @ self.w.T, np.tril(x[rows] @ x[rows].T, -1)
            coupling = np.diag(1 / rates[rows]) + (earlier if corrects else -earlier)
            self.w += (np.linalg.inv(coupling) @ (t[rows] - net if corrects else net)).T @ x[rows]


@threaded
def lasting_shares(gates: Array, rates: Array) -> tuple[Array, Array]:
    """For each column: what all the samples keep, and what lasts of each sample's step."""
    kept, lasting = np.ones(gates.shape[1]), np.empty(gates.shape)
    for part in prange((gates.shape[1] + 63) // 64):
        for s in range(len(gates) - 1, -1, -1):
            columns = slice(64 * part, 64 * part + 64)
            gate, share, keep = gates[s, columns], lasting[s, columns], kept[columns]
            for j in range(len(keep)):
                share[j] = rates[s] * gate[j] * keep[j]
                keep[j] = keep[j] - share[j] if abs(keep[j]) > 1e-200 else 0.0
    return kept, lasting


class Instar(Learner):
    def learn(self, x: Array, t: Array, rates: Array) -> None:
        kept, lasting = lasting_shares(t, rates)
        self.w = kept[:, None] * self.w + lasting.T @ x


class Outstar(Learner):
    def learn(self, x: Array, t: Array, rates: Array) -> None:
        kept, lasting = lasting_shares(x, rates)
        self.w = kept * self.w + t.T @ lasting
