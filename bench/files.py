"""Jobs on users' own files: loading, fitting, memory, and applying a model."""

import io
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from peers.base import Array, Settings
from races import Race
from session import Outcome, Session, require_same

ROWS, SIDE = 20_000, 256
ONCE: Settings = {"run.trials": 1, "run.checkpoints": 1}

# Linux counts a parent's memory as its child's, so a small process has to start hebbsim.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
open("peak.txt", "w").write(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))
"""


def arrays(session: Session, inputs: int = SIDE, outputs: int = SIDE) -> Settings:
    """Writes a noisy linear map's inputs and targets, unless they are there."""
    x, t = (session.program.folder / f"{name}-{inputs}-{outputs}.npy" for name in "xt")
    if not t.exists():
        rng, rows = np.random.default_rng(0), session.sized(ROWS, 2000)
        values = rng.standard_normal((rows, inputs))
        np.save(x, values)
        mapped = values @ rng.normal(0, inputs**-0.5, (inputs, outputs))
        np.save(t, mapped + rng.normal(0, 0.1, mapped.shape))
    return {"data.inputs": str(x), "data.targets": str(t), "run.samples": ROWS}


def table(session: Session, columns: int) -> Path:
    """Formatting numbers is slow, so the same thousand rows repeat."""
    path = session.program.folder / f"table-{columns}.csv"
    if not path.exists():
        rows = io.StringIO()
        np.savetxt(rows, np.random.default_rng(0).standard_normal((1000, columns)), "%.6g", ",")
        header = ",".join(f"c{k}" for k in range(columns))
        path.write_text(f"{header}\n{rows.getvalue() * session.sized(ROWS // 1000)}")
    return path


@dataclass(frozen=True)
class FileRace:
    rule: str
    settings: Settings
    shape: tuple[int, int] = (SIDE, SIDE)
    style: str = ""

    def __call__(self, session: Session) -> Outcome:
        return Race(self.rule, arrays(session, *self.shape) | self.settings, self.style)(session)


def read_table(path: Path) -> tuple[float, Array]:
    """The time is the reading's alone. The weights are the Hebb rule's for the last column."""
    start = time.perf_counter()
    frame = pd.read_csv(path, dtype=np.float64)
    seconds, values = time.perf_counter() - start, frame.to_numpy()
    x, t = values[:, :-1], values[:, -1:]
    return seconds, t.T @ x / (x * x).sum(axis=0)


def loading(session: Session) -> Outcome:
    path = table(session, 2 * SIDE)
    results = session.program.run(
        "hebb", {**ONCE, "data.inputs": path, "data.target_columns": 2 * SIDE}
    )
    theirs, weights = session.pool.call(read_table, path)
    require_same("the weights", results.array("hebb/weights"), weights)
    speed = path.stat().st_size / results.seconds / 1e6
    return Outcome(results.seconds, theirs, f"pandas.read_csv alone; hebbsim {speed:.0f} MB/s")


def file_against_grid(session: Session) -> Outcome:
    settings = {**ONCE, "run.samples": session.sized(5 * ROWS)}
    ours = session.program.run("delta", arrays(session) | settings).seconds
    return Outcome(ours, session.program.run("delta", settings).seconds, "the same on the grid")


def peak_memory(session: Session) -> Outcome:
    program, path = session.program, table(session, 2 * SIDE)
    settings = {**ONCE, "data.inputs": path, "data.target_columns": f"{SIDE + 1}-{2 * SIDE}"}
    launcher = [sys.executable, "-S", "-c", PEAK_MEMORY, program.path]
    results = program.run("delta,pseudoinverse", settings | {"data.epochs": 1}, launcher=launcher)
    peak = int((program.folder / "peak.txt").read_text()) * 1024
    data = 8 * 2 * SIDE * results.checkpoints()[-1]
    return Outcome(peak / 1e6, 2 * data / 1e6, "twice the data as float64", "MB")


def apply_weights(weights: Path, rows: Path, output: Path) -> float:
    start = time.perf_counter()
    w = np.load(weights)
    if rows.suffix == ".npy":
        np.save(output, np.load(rows, mmap_mode="r") @ w.T)
    else:
        x = pd.read_csv(rows, dtype=np.float64, usecols=range(w.shape[1])).to_numpy()
        pd.DataFrame(x @ w.T).to_csv(output, index=False)
    return time.perf_counter() - start


def applying(session: Session, settings: Settings) -> Outcome:
    program, rows = session.program, Path(settings["data.inputs"])
    model = program.run("hebb", {**settings, **ONCE, "run.samples": 1000}).folder / "hebb"
    mine, other = (model.with_name(name + rows.suffix) for name in ("ours", "theirs"))
    ours = program.time(program.path, "apply", model, rows, "-o", mine)
    theirs = session.pool.call(apply_weights, model / "weights.npy", rows, other)
    read = np.load if rows.suffix == ".npy" else pd.read_csv
    require_same("the predictions", np.asarray(read(mine)), np.asarray(read(other)))
    return Outcome(ours, theirs, "NumPy" if rows.suffix == ".npy" else "pandas and NumPy")


def apply_to_array(session: Session) -> Outcome:
    return applying(session, arrays(session))


def apply_to_table(session: Session) -> Outcome:
    return applying(session, {"data.inputs": table(session, 136), "data.target_columns": "129-136"})
