"""Runs hebbsim as a user would, as a whole process, and reads what it wrote."""

import csv
import json
import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from peers.base import Array, Settings


class JobError(Exception):
    """A job could not be run, or its two sides disagree."""


@dataclass(frozen=True)
class Results:
    """They last until the next run."""

    folder: Path
    seconds: float

    def series(self) -> list[dict[str, Any]]:
        return list(json.loads((self.folder / "summary.json").read_text())["series"])

    def checkpoints(self) -> list[int]:
        with (self.folder / "curves.csv").open() as file:
            return sorted({int(row["samples"]) for row in csv.DictReader(file)})

    def array(self, name: str) -> Array:
        values: Array = np.load(self.folder / f"{name}.npy")
        return values


class Program:
    def __init__(self, path: Path, folder: Path, cores: int) -> None:
        self.path, self.folder, self.cores = path, folder, cores
        self.environment = dict(os.environ)

    def time(self, *words: object) -> float:
        command, start = [str(word) for word in words], time.perf_counter()
        if not shutil.which(command[0]):
            raise JobError(f"this job needs {command[0]}")
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            message = " ".join(done.stderr.decode(errors="replace").split())
            raise JobError(f"{Path(command[0]).name}: exit {done.returncode}: {message[:300]}")
        return seconds

    def arguments(self, settings: Settings) -> list[object]:
        """Writes a settings file and clears the results folder. A sweep's key is "sweep.a.b"."""
        sections: dict[str, str] = {}
        for name, value in settings.items():
            section, key = name.split(".", 1)
            sections[section] = sections.get(section, "") + f"{key} = {value}\n"
        text = "".join(f"[{section}]\n{lines}" for section, lines in sections.items())
        (self.folder / "job.ini").write_text(text)
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        return ["-c", "job.ini", "-o", "out"]

    def run(
        self,
        rules: str,
        settings: Settings,
        threads: int = 0,
        plots: bool = False,
        launcher: Sequence[object] = (),
    ) -> Results:
        """`launcher` takes the place of the program's own path."""
        words = [f"--plugin={rules}", "-q", "-j", threads or self.cores, *self.arguments(settings)]
        seconds = self.time(*(launcher or [self.path]), *words, *([] if plots else ["--no-plots"]))
        return Results(self.folder / "out", seconds)

    def samples(self, settings: Settings, count: int) -> tuple[Array, Array, Array]:
        """The first trial's inputs and targets, and the optimum."""
        source = {k: v for k, v in settings.items() if k.startswith(("grid.", "gaussian."))}
        seconds = self.time(self.path, "samples", *self.arguments({**source, "run.samples": count}))
        out = Results(self.folder / "out", seconds)
        return out.array("inputs"), out.array("targets"), out.array("optimum")
