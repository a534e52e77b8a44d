"""Every job, with the ratio that it should reach."""

import files
import library
import overheads
from files import FileRace
from overheads import Doubling
from peers.base import Settings
from races import Race
from session import Job

FOUR = "hebb,delta,modified_hebb,modified_delta"
KNOWN = {"modified_hebb.u": "known"}


def run(samples: int, trials: int = 1, checkpoints: int = 1) -> Settings:
    return {"run.samples": samples, "run.trials": trials, "run.checkpoints": checkpoints}


def grid(side: int, **more: float) -> Settings:
    shapes = {"input": f"{side}x{side}", "output": f"{side}x{side}"}
    return {f"grid.{key}": value for key, value in {**shapes, **more}.items()}


def gaussian(inputs: int, outputs: int, **more: float) -> Settings:
    values = {"inputs": inputs, "outputs": outputs, **more}
    return {f"gaussian.{key}": value for key, value in values.items()}


def memory(shape: str, patterns: int, trials: int, checkpoints: int) -> Settings:
    stored = {"patterns.shape": shape, "patterns.random": patterns, "patterns.zero_diagonal": True}
    recall = {"recall.flip": 25, "recall.steps": 20, "recall.probes": 1000}
    return stored | recall | {"run.trials": trials, "run.checkpoints": checkpoints}


def race(rules: str, what: str, settings: Settings, goal: float = 2) -> Job:
    return Job(what, goal, Race(rules, settings))


def on_default_grid(rule: str, samples: int, goal: float = 2) -> Job:
    return race(rule, "256 to 256 on the grid", run(samples), goal)


NOISY = grid(16, noise=0.1)
TINY = gaussian(3, 1, noise=0.1) | run(300, 10_000, 10)

JOBS = {
    "figure1": race(FOUR, "four rules, 4 trials", run(12_000, 4, 30) | KNOWN, 3),
    "small": race(FOUR, "four rules, 25 to 25, 100 trials", grid(5) | run(4000, 100, 10) | KNOWN),
    "large": race(FOUR, "four rules, 1600 to 1600", grid(40) | run(1200) | KNOWN),
    "hebb": on_default_grid("hebb", 150_000),
    "delta": on_default_grid("delta", 80_000, 3),
    "modified_hebb": on_default_grid("modified_hebb", 200_000),
    "modified_hebb-known": race("modified_hebb", "with u known", run(100_000) | KNOWN, 3),
    "modified_delta": on_default_grid("modified_delta", 50_000, 2.5),
    "modified_delta-sparse": race(
        "modified_delta", "5% of cells on", grid(16, occupancy=0.05) | run(150_000)
    ),
    "modified_delta-dense": race(
        "modified_delta", "90% of cells on", grid(16, occupancy=0.9) | run(30_000)
    ),
    "nlms": on_default_grid("nlms", 60_000),
    "perceptron": on_default_grid("perceptron", 60_000),
    "instar": on_default_grid("instar", 100_000),
    "outstar": on_default_grid("outstar", 100_000),
    "unsupervised_hebb": on_default_grid("unsupervised_hebb", 60_000),
    "oja": on_default_grid("oja", 60_000, 2.5),
    "bcm": on_default_grid("bcm", 60_000),
    "sanger": on_default_grid("sanger", 30_000),
    "sanger-small": race("sanger", "32 to 4, Gaussian", gaussian(32, 4) | run(250_000, 8, 30)),
    "kohonen": on_default_grid("kohonen", 60_000),
    "kohonen-small": race("kohonen", "3 to 50, Gaussian", gaussian(3, 50) | run(500_000, 8, 30)),
    "rls": race("rls", "256 to 256 on the grid", NOISY | run(80_000)),
    "rls-small": race("rls", "8 to 1, Gaussian", gaussian(8, 1, noise=0.1) | run(400_000, 16, 30)),
    "rls-forgetting": race(
        "rls", "forgetting 0.999", NOISY | run(30_000) | {"rls.forgetting": 0.999}
    ),
    "pseudoinverse": Job(
        "on the grid, 30 checkpoints", 1, Race("pseudoinverse", NOISY | run(20_000, 1, 30), "qr")
    ),
    "pseudoinverse-lstsq": Job(
        "a file of 20,000 rows",
        1,
        FileRace("pseudoinverse", {"data.shuffle": False}, style="lstsq"),
    ),
    "recall-500": race("hebb", "capacity at 500 pixels", memory("25x20", 100, 8, 10)),
    "recall-2000": race("hebb", "capacity at 2000 pixels", memory("50x40", 280, 1, 4)),
    "recall-2000-dense": Job(
        "the same, with the weights formed",
        2,
        Race("hebb", memory("50x40", 280, 1, 4), style="dense"),
    ),
    "recall-storkey": race("storkey", "capacity at 500 pixels", memory("25x20", 150, 4, 6)),
    "recall-pseudoinverse": race(
        "pseudoinverse", "capacity at 500 pixels", memory("25x20", 250, 6, 6)
    ),
    "shape-3": race("delta", "3 to 3, Gaussian", gaussian(3, 3) | run(10_000_000)),
    "shape-4000": race("delta", "4000 to 64, Gaussian", gaussian(4000, 64) | run(8000)),
    "shape-one-output": race(
        "delta", "300 to 1, Gaussian", gaussian(300, 1, noise=0.1) | run(200_000)
    ),
    "shape-fan-out": race(
        "delta", "5 to 3001, Gaussian", gaussian(5, 3001, noise=0.1) | run(40_000)
    ),
    "shape-odd": race(
        "delta", "37 to 53, Gaussian", gaussian(37, 53, noise=0.1) | run(60_000, 7, 30)
    ),
    "trials": race("delta", "10,000 trials, 3 to 1", TINY),
    "checkpoints": race(
        "delta", "300 checkpoints", NOISY | run(15_000, 2, 300) | {"run.spacing": "linear"}
    ),
    "sweep": race(
        "delta",
        "20 rates, 64 to 64",
        grid(8, noise=0.1) | run(20_000, 2, 30) | {"sweep.delta.rate": "0.001:0.02:0.001"},
    ),
    "sweep-1000": Job("1000 combinations", 1 / 1.2, overheads.sweep_against_trials),
    "file-delta": Job("4 shuffled epochs", 2, FileRace("delta", {"run.samples": 80_000})),
    "file-small": Job("20 to 3, 8 trials", 2, FileRace("delta", run(600_000, 8, 30), (20, 3))),
    "file-grid": Job("delta on a file", 1 / 1.3, files.file_against_grid),
    "file-text": Job("20,000 rows of 512 numbers", 1, files.loading),
    "file-memory": Job("peak memory on that text", 1, files.peak_memory),
    "apply-array": Job("256 to 256, .npy to .npy", 2, files.apply_to_array),
    "apply-table": Job("128 to 8, CSV to CSV", 2, files.apply_to_table),
    "library": Job("delta, 256 to 256, from memory", 2, library.against_baseline),
    "peak-updates": Job("delta's updates alone", 0.75, library.updates_against_peak),
    "peak-job": Job("delta's whole job", 0.55, library.job_against_peak),
    "plugin": Job("Oja's rule typed into the scaffold", 1 / 1.1, overheads.typed_rule),
    "start-up": Job("a trivial run", 1, overheads.start_up),
    "report": Job("the time that figures add", 1, overheads.figures),
    "saving": Job("the time spent saving state", 1, overheads.saving),
    "threads-large": Job("one large trial", 1.85, Doubling("delta", run(120_000))),
    "threads-tiny": Job("10,000 tiny trials", 1.85, Doubling("delta", TINY)),
    "mpi": Job(
        "a sweep on two ranks",
        1.8,
        Doubling("delta", run(12_000, 4, 5) | {"sweep.grid.rotation": "10:40:10"}, ranks=True),
    ),
}
