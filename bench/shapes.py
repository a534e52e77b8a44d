"""Jobs of random shape. Code gets tuned to a fixed list, and these show what it does elsewhere."""

from random import Random

from jobs import gaussian, race, run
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


def random_job(rule: str, rng: Random) -> Job:
    source = on_grid if rule in BINARY or rng.random() < 0.35 else on_gaussian
    n, m, settings = source(rule, rng)
    trials, checkpoints = rng.choice((1, 2, 8)), rng.choice((1, 10, 30))
    cost = 0.1 * n * m + 4 * (n + m) + 20 + (0.05 * n * n if rule == "rls" else 0)
    settings |= run(max(2000, int(NANOSECONDS / cost / trials)), trials, checkpoints)
    return race(rule, " ".join(f"{key}={value}" for key, value in settings.items()), settings)


def random_jobs(count: int, seed: int) -> dict[str, Job]:
    """The rules take turns."""
    rng, rules = Random(seed), (RULES[k % len(RULES)] for k in range(count))
    return {f"{rule}-{k}": random_job(rule, rng) for k, rule in enumerate(rules)}
