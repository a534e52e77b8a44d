"""The delta rule on a few Gaussian inputs, where it pays to compile the whole experiment."""

import numpy as np
from numpy.random import Generator

from peers.base import Array, Indices, compiled


@compiled
def draw(rng: Generator, x: Array, correlation: float) -> None:
    fresh = np.sqrt(1 - correlation**2)
    x[0] = rng.standard_normal()
    for j in range(1, len(x)):
        x[j] = correlation * x[j - 1] + fresh * rng.standard_normal()


@compiled
def delta_trials(
    rng: Generator,
    optimum: Array,
    checkpoints: Indices,
    trials: int,
    numbers: tuple[float, float, float, float],
) -> Array:
    """The sums over trials of weight error, test error and pairs' products, at each checkpoint."""
    rate, anneal, correlation, noise = numbers
    m, n = optimum.shape
    sums, x = np.zeros((len(checkpoints), 3)), np.empty(n)
    partner = np.zeros((len(checkpoints), m, n))
    for _ in range(trials):
        w, moments, seen = np.zeros((m, n)), np.zeros((n, n)), 0
        for _ in range(1000):
            draw(rng, x, correlation)
            for j in range(n):
                for k in range(n):
                    moments[j, k] += x[j] * x[k]
        for c, stop in enumerate(checkpoints):
            for s in range(seen, stop):
                draw(rng, x, correlation)
                for i in range(m):
                    error = noise * rng.standard_normal() if noise else 0.0
                    for j in range(n):
                        error += (optimum[i, j] - w[i, j]) * x[j]
                    for j in range(n):
                        w[i, j] += rate / (1 + s / anneal) * error * x[j]
            seen, miss = stop, w - optimum
            for i in range(m):
                for j in range(n):
                    sums[c, 0] += miss[i, j] ** 2
                    for k in range(n):
                        sums[c, 1] += miss[i, j] * moments[j, k] * miss[i, k]
                    sums[c, 2] += miss[i, j] * partner[c, i, j]
                    partner[c, i, j] = miss[i, j]
    return sums
