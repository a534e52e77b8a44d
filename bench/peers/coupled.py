"""The rules whose units depend on each other, or on a shared matrix."""

import numpy as np
import scipy.linalg

from peers.base import Array, Learner, Series, Task, compiled

BLOCK = 96


@compiled
def sanger(w: Array, x: Array, rates: Array) -> None:
    residue = np.empty(w.shape[1])
    for s in range(len(x)):
        sample = x[s]
        for j in range(len(sample)):
            residue[j] = sample[j]
        for i in range(len(w)):
            row, y = w[i], 0.0
            for j in range(len(row)):
                y += row[j] * sample[j]
            gain = rates[s] * y
            for j in range(len(row)):
                residue[j] -= y * row[j]
                row[j] += gain * residue[j]


@compiled
def kohonen(w: Array, x: Array, rates: Array) -> None:
    for s in range(len(x)):
        winner, best = 0, 1e300
        for i in range(len(w)):
            distance = 0.0
            for j in range(w.shape[1]):
                distance += (x[s, j] - w[i, j]) ** 2
            if distance < best:
                winner, best = i, distance
        for j in range(w.shape[1]):
            w[winner, j] += rates[s] * (x[s, j] - w[winner, j])


@compiled
def rls(w: Array, p: Array, x: Array, t: Array, forgetting: float) -> None:
    px = np.empty(len(p))
    for s in range(len(x)):
        spread = forgetting
        for i in range(len(p)):
            total = 0.0
            for j in range(len(p)):
                total += p[i, j] * x[s, j]
            px[i] = total
            spread += total * x[s, i]
        share, growth = 1 / spread, 1 / forgetting
        for i in range(len(p)):
            for j in range(len(p)):
                p[i, j] = (p[i, j] - px[i] * px[j] * share) * growth
        for i in range(len(w)):
            error = t[s, i]
            for j in range(len(p)):
                error -= w[i, j] * x[s, j]
            for j in range(len(p)):
                w[i, j] += error * share * px[j]
        if s % 256 == 0:
            p[:] = (p + p.T) / 2


class Sanger(Learner):
    def learn(self, x: Array, t: Array, rates: Array) -> None:
        sanger(self.w, x, rates)


class Kohonen(Learner):
    def learn(self, x: Array, t: Array, rates: Array) -> None:
        kohonen(self.w, x, rates)


class RlsLoops(Learner):
    def __init__(self, series: Series, start: Array, task: Task) -> None:
        super().__init__(series, start, task)
        self.p: Array = np.eye(start.shape[1]) / series.number("ridge", 1)
        self.forgetting = series.number("forgetting", 1)

    def learn(self, x: Array, t: Array, rates: Array) -> None:
        rls(self.w, self.p, x, t, self.forgetting)


class RlsBlocks(RlsLoops):
    """By the Woodbury identity."""

    def learn(self, x: Array, t: Array, rates: Array) -> None:
        for first in range(0, len(x), BLOCK):
            rows = slice(first, first + BLOCK)
            xp = x[rows] @ self.p
            faded = self.forgetting ** np.arange(1, len(xp) + 1)
            inverse = np.linalg.inv(np.linalg.cholesky(xp @ x[rows].T + np.diag(faded)))
            roots = inverse @ xp
            self.w += (inverse @ (t[rows] - x[rows] @ self.w.T)).T @ roots
            self.p = (self.p - roots.T @ roots) / faded[-1]


class RlsSums(Learner):
    """No recursion at all: the weighted normal equations, solved at each checkpoint."""

    def __init__(self, series: Series, start: Array, task: Task) -> None:
        super().__init__(series, start * series.number("ridge", 1), task)
        self.moments: Array = np.eye(start.shape[1]) * series.number("ridge", 1)

    def learn(self, x: Array, t: Array, rates: Array) -> None:
        forgetting = self.series.number("forgetting", 1)
        if forgetting < 1:
            shares = forgetting ** (np.arange(len(x))[::-1, None] / 2)
            x, t = shares * x, shares * t
        self.moments = forgetting ** len(x) * self.moments + x.T @ x
        self.w = forgetting ** len(x) * self.w + t.T @ x

    def weights(self, seen: int) -> Array:
        return np.linalg.solve(self.moments, self.w.T).T


class Lstsq(Learner):
    """Keeps every sample. Like the next, it never forms the normal equations."""

    chunk = 2**40
    x: Array | None = None

    def learn(self, x: Array, t: Array, rates: Array) -> None:
        self.t: Array = t if self.x is None else np.vstack([self.t, t])
        self.x = x if self.x is None else np.vstack([self.x, x])

    def weights(self, seen: int) -> Array:
        assert self.x is not None
        return np.linalg.lstsq(self.x, self.t)[0].T


class StreamingQr(Lstsq):
    """Keeps the triangular factor in the place of the samples."""

    chunk = 4096

    def learn(self, x: Array, t: Array, rates: Array) -> None:
        super().learn(x, t, rates)
        product, self.x = scipy.linalg.qr_multiply(self.x, self.t.T)
        self.t = product.T

    def weights(self, seen: int) -> Array:
        if seen < self.w.shape[1]:
            return super().weights(seen)
        solution: Array = scipy.linalg.solve_triangular(self.x, self.t, check_finite=False)
        return solution.T
