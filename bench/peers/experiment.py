"""Trials, checkpoints and the choice of style: the baseline's side of a race."""

import time
from collections import Counter
from typing import cast

import numpy as np
from numpy.random import Generator

from peers import binary, coupled, linear, memory, whole
from peers.base import Array, Learner, Series, Task
from peers.measures import Measures
from peers.sources import UNSUPERVISED, Files, Gaussian, Grid, Source

Finals = list[dict[str, float]]  # for each series, its measures at the last checkpoint

# The first style of a rule stands in where it lacks the one asked for.
STYLES: dict[str, dict[str, type[Learner]]] = {
    "hebb": {"products": linear.Hebb},
    "delta": {"products": linear.Blocks, "loops": linear.Loops},
    "nlms": {"products": linear.Blocks, "loops": linear.Loops},
    "unsupervised_hebb": {"products": linear.Blocks, "loops": linear.Loops},
    "instar": {"products": linear.Instar, "loops": linear.Loops},
    "outstar": {"products": linear.Outstar},
    "perceptron": {"loops": linear.Loops},
    "oja": {"loops": linear.Loops},
    "bcm": {"loops": linear.Loops},
    "modified_hebb": {"products": binary.ModifiedHebb},
    "modified_delta": {"lists": binary.ModifiedDeltaLists, "loops": binary.ModifiedDeltaRows},
    "sanger": {"loops": coupled.Sanger},
    "kohonen": {"loops": coupled.Kohonen},
    "rls": {"products": coupled.RlsBlocks, "loops": coupled.RlsLoops, "sums": coupled.RlsSums},
    "pseudoinverse": {"qr": coupled.StreamingQr, "lstsq": coupled.Lstsq},
}


def section(task: Task) -> str:
    named = {key.split(".")[0] for key in task.settings}
    return next((name for name in ("gaussian", "data", "patterns") if name in named), "grid")


def styles(task: Task) -> list[str]:
    if section(task) == "patterns":
        return ["products"]
    rules = [series.rule for series in task.series]
    found = sorted({style for rule in rules for style in STYLES[rule]})
    tiny = rules == ["delta"] and section(task) == "gaussian" and task.optimum.size <= 64
    return [*found, "compiled"] if tiny else found


def learner(series: Series, style: str, start: Array, task: Task) -> Learner:
    known = STYLES[series.rule]
    return known.get(style, next(iter(known.values())))(series, start, task)


def starting_weights(rule: str, source: Source, rng: Generator) -> Array:
    if rule not in UNSUPERVISED:
        return np.zeros(source.shape)
    if rule == "kohonen":
        return source.inputs(rng, source.shape[0])
    rows = rng.standard_normal(source.shape)
    length = (3 * source.shape[1]) ** -0.5 if rule == "bcm" else 1  # so that y starts below 1
    return cast(Array, length * rows / np.linalg.norm(rows, axis=1, keepdims=True))


def trial(task: Task, style: str, source: Source, rng: Generator) -> Finals:
    networks = [learner(s, style, starting_weights(s.rule, source, rng), task) for s in task.series]
    measures, seen = Measures(task, source, rng), 0
    chunk = networks[0].chunk or min(max(2**20 // sum(source.shape), 256), 2**14)
    for stop in task.checkpoints:
        for x, t in source.stream(rng, stop - seen, chunk):
            for network in networks:
                network.learn(x, t, network.series.rates(seen, len(x)))
            seen += len(x)
        found = [measures.take(each.series.rule, each.weights(seen)) for each in networks]
    return found


def run(task: Task, style: str, trials: range) -> tuple[float, Finals]:
    """The seconds that these trials take, and their measures added up.

    Reading a file counts. Working out the grid's geometry does not.
    """
    kind, rng = section(task), np.random.default_rng(trials.start)
    start = time.perf_counter()
    source = {"grid": Grid, "gaussian": Gaussian, "data": Files}.get(kind, Source)(
        task, style != "loops"
    )
    if kind == "grid":
        start = time.perf_counter()
    totals: list[Counter[str]] = [Counter() for _ in task.series]
    if style == "compiled" and isinstance(source, Gaussian):
        schedule = task.series[0].number("rate", 1), task.series[0].number("anneal", np.inf)
        numbers = *schedule, source.correlation, source.noise
        sums = whole.delta_trials(
            rng, task.optimum, np.array(task.checkpoints), len(trials), numbers
        )
        return time.perf_counter() - start, [{"weight_error": sums[-1, 0]}]
    for _ in trials:
        found = (
            [memory.trial(task, rng, style == "dense")]
            if kind == "patterns"
            else trial(task, style, source, rng)
        )
        for total, measured in zip(totals, found, strict=True):
            total.update(measured)
    return time.perf_counter() - start, [dict(total) for total in totals]


def replay(task: Task, style: str, x: Array, t: Array, start: Array) -> Array:
    """The first series' weights after exactly these samples."""
    network = learner(task.series[0], style, start.copy(), task)
    network.learn(x, t, network.series.rates(0, len(x)))
    return network.weights(len(x))
