"""Jobs of random shape. Code gets tuned to a fixed list, and these show what it does elsewhere."""

from itertools import cycle, islice
from random import Random

from files import FileRace
from jobs import gaussian, memory, race, run
from peers.base import Settings
from peers.experiment import STYLES
from peers.sources import BINARY, UNSUPERVISED
from session import Job

RULES = [rule for rule in STYLES if rule != "pseudoinverse"]  # its goal differs
SIDES = (2, 3, 4, 5, 7, 9, 12, 19, 26, 33)
NANOSECONDS = 3e8  # of work in a job, roughly


def on_grid(rule: str, rng: Random) -> tuple[int, int, Settings]:
    a, b, c, d = rng.choices(SIDES, k=4)
    if rule == "sanger" and c * d > a * b:
        a, b, c, d = c, d, a, b
    settings: Settings = {"grid.input": f"{a}x{b}", "grid.output": f"{c}x{d}"}
    if rule in BINARY:
        settings["grid.occupancy"] = rng.choice((0.1, 0.3, 0.5, 0.7))
    elif rule not in UNSUPERVISED:
        settings["grid.noise"] = rng.choice((0, 0.1))
    return a * b, c * d, settings


def on_gaussian(rule: str, rng: Random) -> tuple[int, int, Settings]:
    n, m = int(2 * 400 ** rng.random()), int(600 ** rng.random())
    m = min(m, n) if rule == "sanger" else m
    settings = gaussian(n, m)
    if rule in ("oja", "sanger"):  # components that stand apart, so that both sides find the same
        settings["gaussian.correlation"] = 0.99
    elif rule not in UNSUPERVISED:
        settings["gaussian.noise"] = rng.choice((0, 0.1))
    return n, m, settings


def length(rule: str, n: int, m: int, rng: Random) -> Settings:
    trials, checkpoints = rng.choice((1, 2, 8)), rng.choice((1, 10, 30))
    cost = 0.1 * n * m + 4 * (n + m) + 20 + (0.05 * n * n if rule == "rls" else 0)
    return run(max(2000, int(NANOSECONDS / cost / trials)), trials, checkpoints)


def spelt_out(settings: Settings) -> str:
    return " ".join(f"{key}={value}" for key, value in settings.items())


def generated_job(rule: str, rng: Random) -> Job:
    source = on_grid if rule in BINARY or rng.random() < 0.35 else on_gaussian
    n, m, settings = source(rule, rng)
    settings |= length(rule, n, m, rng)
    return race(rule, spelt_out(settings), settings)


def file_job(rng: Random) -> Job:
    rule = rng.choice(("hebb", "delta", "nlms", "rls"))
    n, m = int(2 * 300 ** rng.random()), int(200 ** rng.random())
    settings = length(rule, n, m, rng)
    return Job(f"{rule}, {n} to {m}, {spelt_out(settings)}", 2, FileRace(rule, settings, (n, m)))


def recall_job(rng: Random) -> Job:
    rule = rng.choice(("hebb", "storkey", "pseudoinverse"))
    columns, rows = rng.choice((8, 12, 20, 33)), rng.choice((10, 15, 30))
    n = columns * rows
    patterns = int(n * rng.choice((0.05, 0.12, 0.2)))
    settings = memory(f"{columns}x{rows}", patterns, 4000 // n, rng.choice((1, 5, 20)))
    settings |= {"recall.flip": rng.choice((2, n // 10)), "recall.steps": rng.choice((1, 20))}
    return race(rule, f"{rule}, {spelt_out(settings)}", settings)


def random_jobs(count: int, seed: int) -> dict[str, Job]:
    """The rules take turns, with two files and a memory after each round of them."""
    rng, others = Random(seed), {"file": file_job, "recall": recall_job}
    turns = islice(cycle([*RULES, "file", "file", "recall"]), count)
    return {
        f"{turn}-{k}": others[turn](rng) if turn in others else generated_job(turn, rng)
        for k, turn in enumerate(turns)
    }
