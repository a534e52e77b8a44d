"""What a job is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from peers.base import Array, Settings
from pool import Pool
from program import JobError, Program


@dataclass(frozen=True)
class Session:
    program: Program
    pool: Pool
    scale: float
    avx2: bool

    def sized(self, count: int, least: int = 1) -> int:
        return max(round(count * self.scale), min(count, least))

    def scaled(self, settings: Settings) -> Settings:
        """Scales the trials where there are many, and else their length."""
        if settings.get("run.trials", 1) >= 100:
            return {**settings, "run.trials": self.sized(settings["run.trials"], 20)}
        if "recall.probes" in settings:
            return {**settings, "recall.probes": self.sized(settings["recall.probes"], 300)}
        return {**settings, "run.samples": self.sized(settings["run.samples"], 300)}


@dataclass(frozen=True)
class Outcome:
    """Two costs. Less is better, so the ratio is how many times better hebbsim did."""

    ours: float
    theirs: float
    against: str
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


@dataclass(frozen=True)
class Job:
    what: str
    goal: float
    measure: Callable[[Session], Outcome]


def require_same(what: str, ours: Array, theirs: Array, tolerance: float = 1e-6) -> None:
    gap = np.abs(ours - theirs).max() / np.abs(theirs).max()
    if not gap <= tolerance:
        raise JobError(f"{what} differ by {gap:.1e} of the largest")
