"""Associative memories of random patterns, with the probes batched into matrix products."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from peers.base import Array, Task, prange, threaded

Recall = Callable[[Array], Array]


@threaded
def storkey(w: Array, patterns: Array) -> None:
    """One pass over the weights stores a pattern, and finds the next one's local fields."""
    n = len(w)
    fields, coming = np.zeros(n), np.zeros(n)
    for s in range(-1, len(patterns)):
        x, after = patterns[max(s, 0)], patterns[min(s + 1, len(patterns) - 1)]
        step = 1 / n if s >= 0 else 0.0
        for i in prange(n):
            row, total = w[i], 0.0
            for j in range(n):
                row[j] += step * ((x[i] - fields[i]) * x[j] - x[i] * fields[j] + 2 * row[j])
                total += row[j] * after[j]
            coming[i] = total - row[i] * after[i]
            row[i] = 0.0
        for i in range(n):
            fields[i] = coming[i]


def through_factor(factor: Array, dense: bool) -> Recall:
    """Net inputs for the weights F'F with no diagonal, as two thin products where that is less."""
    if not dense and 2 * len(factor) < factor.shape[1]:
        diagonal = (factor * factor).sum(axis=0)
        return lambda states: (states @ factor.T) @ factor - diagonal * states
    weights = factor.T @ factor
    np.fill_diagonal(weights, 0)
    return lambda states: states @ weights


def settle(net: Recall, states: Array, steps: int) -> None:
    moving = np.arange(len(states))
    for _ in range(steps):
        before = states[moving]
        after = np.copysign(1, net(before))
        states[moving] = after
        moving = moving[(after != before).any(axis=1)]
        if not len(moving):
            return


def probe(net: Recall, patterns: Array, task: Task, rng: Generator) -> dict[str, float]:
    n, flips = patterns.shape[1], task.settings["recall.flip"]
    wanted = patterns[np.arange(task.settings.get("recall.probes", 1000)) % len(patterns)]
    flipped = rng.random(wanted.shape, np.float32).argpartition(flips, axis=1)[:, :flips]
    states = wanted.copy()
    states[np.arange(len(states))[:, None], flipped] *= -1
    settle(net, states, task.settings["recall.steps"])
    wrong = np.count_nonzero(states != wanted, axis=1)
    spurious = (states[wrong > 0] @ patterns.T).max(axis=1) < n
    return {
        "bit_error": float(wrong.mean()) / n,
        "recall_rate": float((wrong == 0).mean()),
        "spurious_rate": float(spurious.sum()) / len(states),
    }


def trial(task: Task, rng: Generator, dense: bool) -> dict[str, float]:
    """The Hebb rule's sums are whole numbers, so single precision is exact for it."""
    rule = task.series[0].rule
    columns, rows = map(int, task.settings["patterns.shape"].split("x"))
    bits = rng.integers(0, 2, (task.checkpoints[-1], columns * rows), np.int8)
    patterns = (2 * bits - 1).astype(np.float32 if rule == "hebb" else np.float64)
    weights = np.zeros((columns * rows, columns * rows if rule == "storkey" else 0))
    for seen, stop in zip([0, *task.checkpoints], task.checkpoints, strict=False):
        stored = patterns[:stop]
        if rule == "storkey":
            storkey(weights, stored[seen:])
            found = probe(lambda states: states @ weights, stored, task, rng)
        else:
            factor = stored if rule == "hebb" else np.linalg.qr(stored.T)[0].T
            found = probe(through_factor(factor, dense), stored, task, rng)
    return found
