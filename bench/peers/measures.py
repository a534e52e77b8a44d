"""What is measured at each checkpoint. hebbsim also finds bias, variance and theory."""

import numpy as np
from numpy.random import Generator

from peers.base import Array, Task
from peers.sources import UNSUPERVISED, Files, Gaussian, Source

TEST_SAMPLES = 1000


class Measures:
    """For one trial. Second moments stand in for the rows wherever they are cheaper."""

    def __init__(self, task: Task, source: Source, rng: Generator) -> None:
        self.source = source
        self.x = source.x if isinstance(source, Files) else source.inputs(rng, TEST_SAMPLES)
        if source.rule == "perceptron":
            x, t = source.draw(rng, TEST_SAMPLES)
            self.signs, self.wanted = x.astype(np.float32), t > 0
        rows, n = self.x.shape
        saving = len(task.checkpoints) * len(task.series) * source.shape[0] * (rows - n)
        pays = source.rule not in UNSUPERVISED and 2 * saving > rows * n
        self.moments = self.x.T @ self.x if pays else None
        if pays and isinstance(source, Files):
            self.cross, self.total = source.t.T @ self.x, np.vdot(source.t, source.t)

    def energy(self, w: Array) -> float:
        if self.moments is not None:
            return float(np.vdot(w @ self.moments, w))
        y = self.x @ w.T
        return float(np.vdot(y, y))

    def train_error(self, w: Array, t: Array) -> float:
        if self.moments is not None:
            return float(self.energy(w) - 2 * np.vdot(w, self.cross) + self.total)
        miss = self.x @ w.T - t
        return float(np.vdot(miss, miss))

    def unsupervised(self, rule: str, w: Array) -> dict[str, float]:
        squares = np.einsum("ij,ij->i", w, w)
        found = {"weight_norm": float(np.sqrt(squares).mean())}
        if rule == "kohonen":
            nearest = (squares - 2 * self.x @ w.T).min(axis=1).mean()
            found["quantization_error"] = float(nearest + np.vdot(self.x, self.x) / len(self.x))
        elif rule != "bcm" and isinstance(self.source, Gaussian):
            wanted = self.source.components[: len(w) if rule == "sanger" else 1]
            found["alignment"] = float((abs((w * wanted).sum(axis=1)) / np.sqrt(squares)).mean())
        return found

    def take(self, rule: str, w: Array) -> dict[str, float]:
        if rule in UNSUPERVISED:
            return self.unsupervised(rule, w)
        if isinstance(self.source, Files):
            return {"train_error": self.train_error(w, self.source.t)}
        miss = w - self.source.optimum
        found = {"weight_error": float(np.vdot(miss, miss)), "test_error": self.energy(miss)}
        if rule == "perceptron":  # its weights are whole numbers, so single precision is exact
            right = (self.signs @ w.T.astype(np.float32) >= 0) == self.wanted
            found["accuracy"] = np.count_nonzero(right) / right.size
        return found
