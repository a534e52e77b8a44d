"""Van Dam's rules for binary samples."""

import numpy as np

from peers.base import TILE, Array, Indices, Learner, Series, Task, by_rows, prange, threaded

NEARLY_ONE = 1 - 1e-12  # so that a factor can be divided out of the product
PANEL = 64


@threaded
def noisy_or_rows(w: Array, x: Array, t: Array, rates: Array) -> None:
    for first in range(0, len(x), TILE):
        for i in prange(len(w)):
            row = w[i]
            for s in range(first, min(first + TILE, len(x))):
                sample, off = x[s], 1.0
                for j in range(len(row)):
                    off *= 1 - row[j] * sample[j]
                gain = 2 * rates[s] * (t[s, i] - 1 + off) * off
                for j in range(len(row)):
                    row[j] = min(max(row[j] + gain * sample[j] / (1 - row[j]), 0.0), NEARLY_ONE)


@threaded
def noisy_or_lists(w: Array, x: Array, t: Array, rates: Array) -> None:
    """Visits only the inputs that are on, with a panel of units in each vector."""
    active, counts = np.empty((len(x), x.shape[1] + 1), np.uint32), np.zeros(len(x), np.int64)
    for s in prange(len(x)):
        count = 0
        for j in range(x.shape[1]):
            active[s, count] = j
            count += x[s, j] != 0
        counts[s] = count
    for part in prange((len(w) + PANEL - 1) // PANEL):
        units = slice(part * PANEL, (part + 1) * PANEL)
        panel = np.ascontiguousarray(w[units].T)
        gain = np.empty(panel.shape[1])
        for s in range(len(x)):
            gain[:] = 1.0
            for j in active[s, : counts[s]]:
                for i in range(len(gain)):
                    gain[i] *= 1 - panel[j, i]
            for i in range(len(gain)):
                gain[i] *= 2 * rates[s] * (t[s, part * PANEL + i] - 1 + gain[i])
            for j in active[s, : counts[s]]:
                for i in range(len(gain)):
                    moved = panel[j, i] + gain[i] / (1 - panel[j, i])
                    panel[j, i] = min(max(moved, 0.0), NEARLY_ONE)
        w[units] = panel.T


class ModifiedDeltaRows(Learner):
    def learn(self, x: Array, t: Array, rates: Array) -> None:
        noisy_or_rows(self.w, x, t, rates)


class ModifiedDeltaLists(Learner):
    def learn(self, x: Array, t: Array, rates: Array) -> None:
        noisy_or_lists(self.w, x, t, rates)


@threaded
def modulate(
    x: Array, t: Array, starts: Indices, columns: Indices, areas: Array, w: Array, on: float
) -> Array:
    """Each target over its modulation. The few overlapping weights get their correction in w."""
    gains = np.empty((len(starts) - 1, len(x)))
    for first in range(0, len(x), TILE):
        for i in prange(len(starts) - 1):
            for s in range(first, min(first + TILE, len(x))):
                off = 1.0
                for k in range(starts[i], starts[i + 1]):
                    off *= 1 - areas[k] * x[s, columns[k]]
                gains[i, s] = gain = (2 * t[s, i] - 1) / off
                for k in range(starts[i], starts[i + 1]):
                    w[i, columns[k]] -= gain * areas[k] * x[s, columns[k]] * on
    return gains


class ModifiedHebb(Learner):
    """With u known, or with its mean. Single precision counts exactly, and twice as fast."""

    def __init__(self, series: Series, start: Array, task: Task) -> None:
        super().__init__(series, start, task)
        self.known = series.parameters["u"] == "known"
        self.sparse = by_rows(task.optimum if self.known else start[:0])
        self.p = float(task.settings.get("grid.occupancy", 0.5))
        self.inputs_on, self.targets_on = np.zeros(start.shape[1]), np.zeros((len(start), 1))

    def learn(self, x: Array, t: Array, rates: Array) -> None:
        if self.known:
            self.w += modulate(x, t, *self.sparse, self.w, 1 - self.p) @ (x - self.p)
            return
        x, t, ones = x.astype(np.float32), t.astype(np.float32), np.ones(len(x), np.float32)
        self.w += t.T @ x
        self.inputs_on += ones @ x
        self.targets_on[:, 0] += ones @ t

    def weights(self, seen: int) -> Array:
        if self.known:
            return self.w / (2 * self.p * (1 - self.p) * seen)
        with np.errstate(all="ignore"):
            without = (self.targets_on - self.w) / (seen - self.inputs_on)
            power: Array = (self.w / self.inputs_on - without) / (1 - without)
        power[~np.isfinite(power)] = 0
        return power
