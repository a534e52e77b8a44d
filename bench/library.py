"""libhebbsim and the baseline, each learning from the same arrays in memory."""

import ctypes
import time
from pathlib import Path

import numpy as np

import machine
from peers import experiment
from peers.base import Array, Series, Task
from pool import Form, set_threads
from program import JobError
from session import Outcome, Session, require_same

SIDE, ROWS, PASSES = 256, 4096, 12
RATE = 0.002


class Samples(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_size_t) for name in ("count", "inputs", "outputs")),
        *((name, ctypes.c_void_p) for name in ("x", "t")),
    )


class Error(ctypes.Structure):
    _fields_ = (("status", ctypes.c_int), ("message", ctypes.c_char * 1024))


def arrays() -> tuple[Array, Array]:
    x, t = np.random.default_rng(0).standard_normal((2, ROWS, SIDE))
    return x, t


def by_library(build: Path, passes: int) -> tuple[float, Array]:
    library = ctypes.CDLL(str(build / ".libs/libhebbsim.so"))
    library.hebb_network_new.restype = ctypes.c_void_p
    library.hebb_network_train.restype = library.hebb_network_weights.restype = ctypes.c_bool
    (x, t), weights, error = arrays(), np.empty((SIDE, SIDE)), Error()
    samples = ctypes.byref(Samples(ROWS, SIDE, SIDE, x.ctypes.data, t.ctypes.data))
    settings = (ctypes.c_char_p * 2)(f"rate={RATE}".encode(), None)
    rule, report = bytes(build / "plugins/delta.so"), ctypes.byref(error)
    network = ctypes.c_void_p(library.hebb_network_new(rule, samples, settings, report))
    start = time.perf_counter()
    done = (
        network
        and all(library.hebb_network_train(network, samples, report) for _ in range(passes))
        and library.hebb_network_weights(network, ctypes.c_void_p(weights.ctypes.data), report)
    )
    seconds = time.perf_counter() - start
    library.hebb_network_free(network)
    if not done:
        raise JobError(error.message.decode())
    return seconds, weights


def by_baseline(form: Form, cores: int, passes: int) -> tuple[float, Array]:
    set_threads(*form.limits(cores))
    (x, t), series = arrays(), Series("delta", {"rate": RATE})
    network = experiment.learner(series, form.style, np.zeros((SIDE, SIDE)), Task({}, [], [], 1))
    start = time.perf_counter()
    for _ in range(passes):
        network.learn(x, t, series.rates(0, ROWS))
    return time.perf_counter() - start, network.w


def against_baseline(session: Session) -> Outcome:
    pool, passes = session.pool, session.sized(PASSES)
    ours, weights = pool.call(by_library, session.program.path.parent, passes)
    forms = [Form("products", "BLAS"), Form("loops", "Numba")]
    form = min(forms, key=lambda f: min(pool.call(by_baseline, f, pool.cores, 1)[0] for _ in "12"))
    theirs, expected = pool.call(by_baseline, form, pool.cores, passes)
    require_same("the weights", weights, expected)
    return Outcome(ours, theirs, str(form))


def at_peak(session: Session, ours: float, samples: int) -> Outcome:
    """The delta rule needs two multiply-adds a weight."""
    peak = machine.peak(session.program.folder, session.avx2)
    return Outcome(ours, 4 * SIDE * SIDE * samples / peak, f"a peak of {peak / 1e9:.0f} GFLOP/s")


def updates_against_peak(session: Session) -> Outcome:
    passes = session.sized(2 * PASSES)
    ours = session.pool.call(by_library, session.program.path.parent, passes)[0]
    return at_peak(session, ours, passes * ROWS)


def job_against_peak(session: Session) -> Outcome:
    samples = session.sized(200_000)
    settings = {"run.samples": samples, "run.trials": 1, "run.checkpoints": 1}
    return at_peak(session, session.program.run("delta", settings).seconds, samples)
