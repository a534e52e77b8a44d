"""What all the baselines share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Function = TypeVar("Function", bound=Callable[..., Any])
Settings = dict[str, Any]

TILE = 200  # samples that every row learns before the next are read, to stay in cache
prange: Callable[[int], range] = numba.prange


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(fastmath=True, error_model="numpy", cache=True)(function))


def threaded(function: Function) -> Function:
    options = {"fastmath": True, "error_model": "numpy", "cache": True, "parallel": True}
    return cast(Function, numba.njit(**options)(function))


@dataclass(frozen=True)
class Series:
    """A rule, with the parameters that hebbsim reports having used."""

    rule: str
    parameters: Settings

    def number(self, name: str, otherwise: float) -> float:
        value = self.parameters.get(name)
        return float(value) if isinstance(value, int | float) else otherwise

    def rates(self, seen: int, count: int) -> Array:
        steps = np.arange(seen, seen + count, dtype=np.float64)
        return self.number("rate", 1) / (1 + steps / self.number("anneal", np.inf))


@dataclass(frozen=True)
class Task:
    """Some series that see the same samples."""

    settings: Settings
    series: list[Series]
    checkpoints: list[int]
    trials: int
    optimum: Array = field(default_factory=lambda: np.zeros((0, 0)))


class Learner:
    """One network. Subclasses learn from rows of inputs and targets."""

    chunk = 0  # the samples that it likes at once, if not the usual number

    def __init__(self, series: Series, start: Array, task: Task) -> None:
        self.series, self.w, self.task = series, start, task

    def learn(self, x: Array, t: Array, rates: Array) -> None:
        raise NotImplementedError

    def weights(self, seen: int) -> Array:
        return self.w


def by_rows(matrix: Array) -> tuple[Indices, Indices, Array]:
    """Where each row starts among the entries that are not 0, their columns, and their values."""
    rows, columns = np.nonzero(matrix)
    starts = np.searchsorted(rows, np.arange(len(matrix) + 1))
    return starts, np.ascontiguousarray(columns), matrix[rows, columns]
