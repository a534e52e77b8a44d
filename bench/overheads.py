"""hebbsim against itself: what threads and ranks give, and what its conveniences cost."""

import re
from dataclasses import dataclass
from pathlib import Path

from peers.base import Settings
from program import JobError, Results
from session import Outcome, Session, require_same

START_UP_SECONDS, FIGURES_SECONDS, SAVING_SHARE = 0.03, 1.0, 0.02
TRIVIAL: Settings = {"grid.input": "2x2", "grid.output": "2x2", "run.samples": 10, "run.trials": 1}


def curves(results: Results) -> bytes:
    return (results.folder / "curves.csv").read_bytes()


@dataclass(frozen=True)
class Doubling:
    """Two threads against one, or two MPI ranks against one. The results must be the same."""

    rules: str
    settings: Settings
    ranks: bool = False

    def run(self, session: Session, count: int) -> tuple[float, bytes]:
        program, settings = session.program, session.scaled(self.settings)
        launcher = ["mpirun", "-n", count, f"{program.path}-mpi"] if self.ranks else []
        if self.ranks and not Path(f"{program.path}-mpi").exists():
            raise JobError("this job needs hebbsim-mpi, which is built where there is MPI")
        threads = 1 if self.ranks else count
        results = program.run(self.rules, settings, threads, launcher=launcher)
        seconds, written = results.seconds, curves(results)
        if self.ranks:
            seconds -= program.run(self.rules, TRIVIAL, 1, launcher=launcher).seconds
        return max(seconds, 1e-3), written

    def __call__(self, session: Session) -> Outcome:
        (one, expected), (two, written) = self.run(session, 1), self.run(session, 2)
        if written != expected:
            raise JobError("curves.csv differs")
        return Outcome(two, one, "one rank; both less MPI's start" if self.ranks else "one thread")


def start_up(session: Session) -> Outcome:
    ours = min(session.program.run("delta", TRIVIAL).seconds for _ in range(5))
    return Outcome(ours, START_UP_SECONDS, "the time allowed")


def figures(session: Session) -> Outcome:
    """The default run, cut short. Its figures are as many and as large."""
    rules, settings = "hebb,delta,modified_hebb,modified_delta", {"run.samples": 1000}
    plain = session.program.run(rules, settings).seconds
    drawn = session.program.run(rules, settings, plots=True)
    if not any(drawn.folder.glob("figures/*.svg")):
        raise JobError("no figure was drawn; is gnuplot installed?")
    return Outcome(max(drawn.seconds - plain, 1e-3), FIGURES_SECONDS, "the time allowed")


def saving(session: Session) -> Outcome:
    """Training waits from the opening of the draft until a thread is started to flush it."""
    program = session.program
    tracing = ["-f", "--seccomp-bpf", "-ttt", "-e", "trace=openat,clone,clone3", "-o", "trace.txt"]
    for doubling in range(8):  # until the run is long enough to be saved
        settings = {"run.samples": 40_000 << doubling, "run.checkpoints": 5}
        results = program.run("delta", settings, launcher=["strace", *tracing, program.path])
        trace = (program.folder / "trace.txt").read_text()
        saves = re.findall(r"([\d.]+) openat.*state\.part(?s:.*?) ([\d.]+) clone", trace)
        if saves:
            waited = sum(float(end) - float(start) for start, end in saves)
            return Outcome(waited, SAVING_SHARE * results.seconds, "2% of the run, under strace")
    raise JobError("the state was never saved")


def typed_rule(session: Session) -> Outcome:
    program, source = session.program, str(Path(__file__).with_name("typed_oja.c"))
    seconds, weights = [], []
    for rule, name in ((source, "typed_oja"), ("oja", "oja")):
        settings = {"run.trials": 1, "run.checkpoints": 1, f"{name}.rate": 0.0004}
        starting = program.run(rule, settings | {"run.samples": 1}).seconds
        results = program.run(rule, settings | {"run.samples": session.sized(120_000)})
        seconds.append(max(results.seconds - starting, 1e-3))
        weights.append(results.array(f"{name}/weights"))
    require_same("the weights", weights[0], weights[1])
    return Outcome(seconds[0], seconds[1], "the built-in rule; both less compiling and starting")


def sweep_against_trials(session: Session) -> Outcome:
    count = session.sized(1000, 20)
    settings = {"grid.input": "5x5", "grid.output": "5x5", "run.samples": 4000}
    swept = settings | {"run.trials": 1, "sweep.run.seed": f"1:{count}:1"}
    ours = session.program.run("delta", swept).seconds
    theirs = session.program.run("delta", settings | {"run.trials": count}).seconds
    return Outcome(ours, theirs, "the same work as trials")
