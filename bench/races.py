"""One experiment, run by hebbsim and then by the fastest baseline, which must agree with it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from peers import experiment
from peers.base import Series, Settings, Task
from peers.sources import BINARY, UNSUPERVISED
from program import JobError
from session import Outcome, Session, require_same

REPLAYED_SAMPLES = 300

# The sides draw different random numbers. They agree within a factor of 2, or within this much.
SLACK = {
    "weight_error": 1e-9,
    "train_error": 1e-9,
    "bit_error": 0.01,
    "quantization_error": 0.0,
    "alignment": 0.3,
    "weight_norm": 0.0,
}


def check_finals(series: dict[str, Any], theirs: dict[str, float]) -> None:
    metric = next(name for name in SLACK if name in theirs and name in series["final"])
    low, high = sorted((series["final"][metric], theirs[metric]))
    if not high <= max(2 * low, low + SLACK[metric]):
        raise JobError(
            f"{series['rule']} ends with {metric} {series['final'][metric]:.3g}, "
            f"and the baseline with {theirs[metric]:.3g}"
        )


def check_weights(session: Session, task: Task, style: str) -> None:
    """Gives the baseline the very samples that hebbsim draws, and compares every weight."""
    program, series = session.program, task.series[0]
    settings = {key: value for key, value in task.settings.items() if "sweep." not in key}
    settings |= {"grid.values": "binary"} if series.rule in BINARY else {}
    x, t, start = program.samples(settings, REPLAYED_SAMPLES)
    settings |= {"run.samples": len(x), "run.trials": 1, "run.checkpoints": 1}
    start[:] = 0
    if series.rule in UNSUPERVISED:
        start += np.random.default_rng(0).normal(0, x.shape[1] ** -0.5, start.shape)
        np.save(program.folder / "start.npy", start)
        settings["run.initial_weights"] = "start.npy"
    results = program.run(series.rule, settings)
    task = replace(task, series=[Series(series.rule, results.series()[0]["parameters"])])
    x = 2 * x - 1 if BINARY.get(series.rule) == -1 else x
    theirs = session.pool.call(experiment.replay, task, style, x, t, start)
    require_same(f"{series.rule}'s weights", results.array(f"{series.rule}/weights"), theirs)


@dataclass(frozen=True)
class Race:
    """The baseline is timed warm, with no imports or compiling. It uses hebbsim's parameters."""

    rules: str
    settings: Settings
    style: str = ""  # the only one that may be used, if there is such

    def __call__(self, session: Session) -> Outcome:
        settings = session.scaled({"run.trials": 1, "run.checkpoints": 1, **self.settings})
        results = session.program.run(self.rules, settings)
        whole = Task(settings, [], results.checkpoints(), settings["run.trials"])
        groups: dict[object, list[dict[str, Any]]] = {}  # those that can share their samples
        for series in results.series():
            groups.setdefault(BINARY.get(series["rule"]), []).append(series)
        generated = experiment.section(whole) in ("grid", "gaussian")
        if generated:
            whole = replace(whole, optimum=session.program.samples(settings, 1)[2])

        total, forms = 0.0, []
        for group in groups.values():
            task = replace(whole, series=[Series(s["rule"], s["parameters"]) for s in group])
            form = session.pool.fastest_form(task, self.style)
            seconds, finals = session.pool.run(task, form)
            for series, theirs in zip(group, finals, strict=True):
                check_finals(series, theirs)
            if generated:
                check_weights(session, task, form.style)
            total += seconds
            forms.append(str(form))
        return Outcome(results.seconds, total, " + ".join(forms))
