"""The grid, Gaussian inputs and files, as streams of samples."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.random import Generator

from peers.base import Array, Indices, Task, by_rows, compiled, prange, threaded

Samples = tuple[Array, Array]

# The rules that get binary samples from the grid, and the value of an input that is off.
BINARY = {"modified_hebb": 0, "modified_delta": 0, "outstar": 0, "perceptron": -1, "instar": -1}
UNSUPERVISED = {"unsupervised_hebb", "oja", "sanger", "bcm", "kohonen"}


@threaded
def sparse_targets(x: Array, starts: Indices, columns: Indices, areas: Array) -> Array:
    t = np.empty((len(x), len(starts) - 1))
    for s in prange(len(x)):
        for i in range(len(starts) - 1):
            total = 0.0
            for k in range(starts[i], starts[i + 1]):
                total += areas[k] * x[s, columns[k]]
            t[s, i] = total
    return t


@threaded
def scatter(draws: Indices, bar: int, edges: Indices, cells: Indices, t: Array, off: int) -> Array:
    """A draw below `bar` occupies its cell, and its place among the edges picks the output."""
    x = np.empty(draws.shape)
    for s in prange(len(draws)):
        for j in range(draws.shape[1]):
            x[s, j] = 1.0 if draws[s, j] < bar else off
        for j in range(draws.shape[1]):
            passed = 0
            for k in range(edges.shape[1]):
                passed += draws[s, j] >= edges[j, k]
            t[s, cells[j, passed]] = 1.0
    return x


@compiled
def correlate(x: Array, correlation: float) -> None:
    fresh = np.sqrt(1 - correlation**2)
    for row in x:
        for j in range(1, len(row)):
            row[j] = correlation * row[j - 1] + fresh * row[j]


class Source:
    """Samples from a linear map of random inputs."""

    def __init__(self, task: Task, dense: bool) -> None:
        self.settings, self.optimum, self.dense = task.settings, task.optimum, dense
        self.shape: tuple[int, ...] = task.optimum.shape
        self.rule = task.series[0].rule
        self.noise = float(
            self.settings.get("grid.noise") or self.settings.get("gaussian.noise", 0)
        )

    def inputs(self, rng: Generator, count: int) -> Array:
        raise NotImplementedError

    def targets(self, x: Array) -> Array:
        return x @ self.optimum.T

    def draw(self, rng: Generator, count: int) -> Samples:
        x = self.inputs(rng, count)
        if self.rule in UNSUPERVISED:
            return x, x
        t = self.targets(x)
        if self.noise:
            t += rng.normal(0, self.noise, t.shape)
        return x, t

    def stream(self, rng: Generator, count: int, chunk: int) -> Iterator[Samples]:
        for first in range(0, count, chunk):
            yield self.draw(rng, min(chunk, count - first))


class Grid(Source):
    def __init__(self, task: Task, dense: bool) -> None:
        super().__init__(task, dense)
        self.sparse = by_rows(self.optimum)
        if self.rule in BINARY:
            self.divide_cells()

    def divide_cells(self) -> None:
        self.bar = int(self.settings.get("grid.occupancy", 0.5) * 2**32)
        outputs, inputs = self.shape
        width = np.count_nonzero(self.optimum, axis=0).max()
        self.edges = np.zeros((inputs, width), np.uint32)
        self.cells = np.full((inputs, width + 1), outputs, np.int32)  # a spare output takes misses
        for j, areas in enumerate(self.optimum.T):
            hit = np.flatnonzero(areas)
            self.cells[j, : len(hit)] = hit
            self.edges[j] = np.cumsum(np.pad(areas[hit], (0, width - len(hit)))) * self.bar

    def inputs(self, rng: Generator, count: int) -> Array:
        return rng.uniform(-(3**0.5), 3**0.5, (count, self.shape[1]))

    def targets(self, x: Array) -> Array:
        small = self.dense and self.optimum.size <= 2**17
        return super().targets(x) if small else sparse_targets(x, *self.sparse)

    def draw(self, rng: Generator, count: int) -> Samples:
        if self.rule not in BINARY:
            return super().draw(rng, count)
        size = count * self.shape[1]
        draws = rng.bit_generator.random_raw(size // 2 + 1).view(np.uint32)[:size]
        t = np.zeros((count, self.shape[0] + 1))
        x = scatter(
            draws.reshape(count, -1), self.bar, self.edges, self.cells, t, BINARY[self.rule]
        )
        return x, t[:, :-1]


class Gaussian(Source):
    @property
    def correlation(self) -> float:
        return float(self.settings.get("gaussian.correlation", 0.5))

    @cached_property
    def components(self) -> Array:
        """As rows, the strongest first."""
        index = np.arange(self.shape[1])
        covariance = self.correlation ** abs(index[:, None] - index)
        return np.linalg.eigh(covariance)[1].T[::-1]

    def inputs(self, rng: Generator, count: int) -> Array:
        x = rng.standard_normal((count, self.shape[1]))
        correlate(x, self.correlation)
        return x


class Files(Source):
    def __init__(self, task: Task, dense: bool) -> None:
        super().__init__(task, dense)
        self.x: Array = np.load(self.settings["data.inputs"])
        self.t: Array = np.load(self.settings["data.targets"])
        self.shape = self.t.shape[1], self.x.shape[1]
        self.next, self.order = 0, np.arange(len(self.x))

    def stream(self, rng: Generator, count: int, chunk: int) -> Iterator[Samples]:
        shuffle = self.settings.get("data.shuffle", True)
        while count:
            if shuffle and self.next == 0:
                rng.shuffle(self.order)
            rows = slice(self.next, min(self.next + min(chunk, count), len(self.x)))
            chosen = self.order[rows] if shuffle else rows
            self.next, count = rows.stop % len(self.x), count - (rows.stop - rows.start)
            yield self.x[chosen], self.t[chosen]
