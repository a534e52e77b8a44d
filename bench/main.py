"""Races hebbsim against the fastest NumPy, SciPy or Numba form of each job, turn and turn about.

Rows go to standard error as they finish, and the table, worst first, to standard output.
The exit status is 1 if a job failed or its two sides disagreed. A missed goal is only marked.
Two jobs need programs of their own: mpi needs mpirun, and saving needs strace.
"""

import argparse
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from sys import stderr

import machine
from jobs import JOBS
from pool import Pool
from program import JobError, Program
from session import Job, Outcome, Session
from shapes import random_jobs

CHECK_SCALE = 0.03
HEADER = (
    "| Job | What | hebbsim | Other | Ratio | Goal | The other |\n|---|---|--:|--:|--:|--:|---|"
)


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help="a name, or else how names start")
    parser.add_argument("--list", action="store_true", help="name the jobs")
    parser.add_argument("--rounds", type=int, default=1, help="keep each side's best of this many")
    parser.add_argument("--scale", type=float, default=1, help="multiply the samples and rows")
    parser.add_argument("--check", action="store_true", help="only see that both sides agree")
    parser.add_argument("--avx2", action="store_true", help="hold both sides to AVX2")
    parser.add_argument("--random", type=int, metavar="N", help="race N jobs of random shape")
    parser.add_argument("--seed", type=int, default=1, help="for those shapes")
    chosen = parser.parse_args()
    if chosen.rounds < 1 or not chosen.scale > 0:
        parser.error("--rounds and --scale must be above 0")
    known = random_jobs(chosen.random, chosen.seed) if chosen.random else JOBS
    names = []
    for word in chosen.jobs or [""]:
        found = [word] if word in known else [name for name in known if name.startswith(word)]
        if not found:
            parser.error(f"no job starts with '{word}'; --list names them")
        names += found
    chosen.jobs = {name: known[name] for name in names}
    return chosen


def best_of(job: Job, session: Session, rounds: int) -> Outcome:
    outcomes = [job.measure(session) for _ in range(rounds)]
    return replace(min(outcomes, key=lambda o: o.theirs), ours=min(o.ours for o in outcomes))


def row(name: str, job: Job, outcome: Outcome) -> str:
    ratio = f"{outcome.ratio:.2f}" if outcome.ratio >= job.goal else f"**{outcome.ratio:.2f}**"
    costs = [f"{cost:.3g} {outcome.unit}" for cost in (outcome.ours, outcome.theirs)]
    cells = [name, job.what, *costs, ratio, f"{job.goal:.3g}", outcome.against]
    return f"| {' | '.join(cells)} |"


def run_jobs(chosen: argparse.Namespace, session: Session) -> dict[str, Outcome]:
    outcomes = {}
    for name, job in chosen.jobs.items():
        start = time.perf_counter()
        try:
            outcomes[name] = best_of(job, session, chosen.rounds)
            line = f"{name}: agrees" if chosen.check else row(name, job, outcomes[name])
        except Exception as error:  # one job's fault should not cost the others' results
            line = f"{name}: FAILED: {error if isinstance(error, JobError) else repr(error)}"
            if not isinstance(error, JobError):
                session.pool.restart()
        print(f"{line}  ({time.perf_counter() - start:.1f} s in all)", file=stderr, flush=True)
    return outcomes


def main() -> int:
    chosen = options()
    if chosen.list:
        print(*(f"{name:24}{job.what}" for name, job in chosen.jobs.items()), sep="\n")
        return 0
    path = Path(os.environ.get("HEBBSIM", "hebbsim")).resolve()
    if not path.is_file():
        raise SystemExit(f"there is no {path}; run make, or set HEBBSIM to the program's path")
    if chosen.avx2:
        machine.hold_to_avx2(path)
    cores, scale = len(os.sched_getaffinity(0)), CHECK_SCALE if chosen.check else chosen.scale
    with tempfile.TemporaryDirectory(prefix="hebbsim-bench-") as folder:
        session = Session(Program(path, Path(folder), cores), Pool(cores), scale, chosen.avx2)
        try:
            outcomes = run_jobs(chosen, session)
        finally:
            session.pool.close()

    if not chosen.check:
        print(machine.describe(cores, chosen.avx2), "A ratio in bold misses its goal.\n")
        print(HEADER)
        for name in sorted(outcomes, key=lambda n: outcomes[n].ratio / chosen.jobs[n].goal):
            print(row(name, chosen.jobs[name], outcomes[name]))
    failed = [name for name in chosen.jobs if name not in outcomes]
    if failed:
        print(f"\nFailed: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    raise SystemExit(main())
