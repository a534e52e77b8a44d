"""Runs baselines in processes of their own, in each of the ways that Python can use the cores."""

import multiprocessing
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numba
import threadpoolctl

from peers import experiment
from peers.base import Task

Result = TypeVar("Result")

PILOT_SHARE = 12
SPIN_SECONDS = 0.1  # for which the idle threads of BLAS and Numba go on taking a core


class Form(NamedTuple):
    """A style, and who gets the cores: "BLAS", "Numba", or "trials" in a process each."""

    style: str
    threads: str

    def limits(self, cores: int) -> tuple[int, int]:
        return cores if self.threads == "BLAS" else 1, cores if self.threads == "Numba" else 1

    def __str__(self) -> str:
        return f"{self.style}, cores to {self.threads}"


def set_threads(blas: int, loops: int) -> None:
    threadpoolctl.threadpool_limits(blas, "blas")
    numba.set_num_threads(loops)


def shrunk(task: Task, trials: int, samples: int) -> Task:
    samples = min(max(samples, 64), task.checkpoints[-1])
    early = [count for count in task.checkpoints if count < samples]
    early = early[: (len(task.checkpoints) * samples - 1) // task.checkpoints[-1]]
    return replace(task, trials=trials, checkpoints=[*early, samples])


class Pool:
    def __init__(self, cores: int) -> None:
        # NumPy's temporaries are then reused, and not mapped afresh each time.
        os.environ.update(MALLOC_MMAP_MAX_="0", MALLOC_TRIM_THRESHOLD_=str(2**30))
        self.cores = cores
        self.workers = [self.new_worker() for _ in range(cores)]
        self.warmed: set[object] = set()

    @staticmethod
    def new_worker() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))

    def restart(self) -> None:
        self.close()
        self.workers = [self.new_worker() for _ in self.workers]

    def close(self) -> None:
        for worker in self.workers:
            worker.shutdown(cancel_futures=True)

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Calls a function in a worker, with the cores given to BLAS."""
        self.workers[0].submit(set_threads, self.cores, 1).result()
        result = self.workers[0].submit(function, *arguments).result()
        time.sleep(SPIN_SECONDS)
        return result

    def warm(self, worker: ProcessPoolExecutor, task: Task, style: str) -> None:
        """Has the worker compile or load the loops that the task needs, if it has not yet."""
        kinds = {(each.rule, each.parameters.get("u")): each for each in task.series}
        key = worker, style, experiment.section(task), *kinds
        if key not in self.warmed:
            brief = replace(shrunk(task, 1, 0), series=list(kinds.values()))
            worker.submit(experiment.run, brief, style, range(1)).result()
            self.warmed.add(key)

    def run(self, task: Task, form: Form) -> tuple[float, experiment.Finals]:
        """The seconds that the task takes, and its measures as means over the trials."""
        count = min(self.cores, task.trials) if form.threads == "trials" else 1
        for worker in self.workers[:count]:
            worker.submit(set_threads, *form.limits(self.cores)).result()
            self.warm(worker, task, form.style)
        pending = [
            worker.submit(experiment.run, task, form.style, range(k, task.trials, count))
            for k, worker in enumerate(self.workers[:count])
        ]
        seconds, sums = zip(*(each.result() for each in pending), strict=True)
        time.sleep(SPIN_SECONDS if form.threads == "BLAS" else 0)
        means = [
            {name: sum(part[name] for part in parts) / task.trials for name in parts[0]}
            for parts in zip(*sums, strict=True)
        ]
        return max(seconds), means

    def fastest_form(self, task: Task, style: str = "") -> Form:
        """Tries every form on a small part of the task."""
        ways = ["trials", "Numba", "BLAS"] if task.trials > 1 else ["Numba", "BLAS"]
        styles = [style] if style else experiment.styles(task)
        trials = min(task.trials, max(self.cores, task.trials // PILOT_SHARE))
        pilot = shrunk(task, trials, task.checkpoints[-1] * task.trials // (trials * PILOT_SHARE))
        seconds: dict[Form, float] = {}
        for threads in ways:
            forms = [Form(each, threads) for each in styles]
            seconds |= {form: self.run(pilot, form)[0] for form in forms}
            hopeless = 2 * self.cores * min(seconds.values())  # whoever gets the cores
            if threads == ways[0]:
                styles = [form.style for form in forms if seconds[form] < hopeless]
        return min(seconds, key=lambda form: seconds[form])
