"""How the benchmark takes its measurements."""

import os
import re
import shlex
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from oracle import Array

type Action = Callable[[], object]

MEMORY_LIMIT = 64  # MiB
OPEN_FILES = 128


@dataclass
class Bench:
    """The current folder holds the inputs, and every output goes under out/."""

    runs: int
    baseline: Path | None = None  # another tpad, which runs beside this one
    against_baseline: list[list[str]] = field(default_factory=list)
    uncached: tuple[str, ...] = ()  # files that every run must read from the disk
    shuffler: Random = field(default_factory=lambda: Random(0))

    def clear(self) -> None:
        shutil.rmtree("out", ignore_errors=True)
        os.mkdir("out")
        for path in self.uncached:
            with open(path, "rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    def race(self, title: str, line: str, peers: dict[str, Action], runs: int | None = None) -> dict[str, float]:
        """Median seconds of a tpad command line and of its peers, taking turns, after a round to warm the cache."""
        start_with = shell if "|" in line else process
        actions = {"tpad": start_with(line), **peers}
        if self.baseline:
            earlier = line.replace("tpad ", f"{shlex.quote(str(self.baseline))} ", 1)
            if self.succeeds(earlier):
                actions["baseline"] = start_with(earlier)
            else:
                self.against_baseline.append([title, "it lacks this job"])
        os.sync()  # so that the inputs are not being written back meanwhile
        times: dict[str, list[float]] = {name: [] for name in actions}
        for _ in range((runs or self.runs) + 1):
            for name in self.shuffler.sample(list(actions), len(actions)):  # what ran just before matters
                self.clear()
                start = time.perf_counter()
                actions[name]()
                times[name].append(time.perf_counter() - start)
        medians = {name: statistics.median(seconds[1:]) for name, seconds in times.items()}
        if "baseline" in medians:
            self.against_baseline.append([title, held_to(medians["tpad"] / medians.pop("baseline"), at_most=1.05)])
        return medians

    def succeeds(self, line: str) -> bool:
        self.clear()
        return subprocess.run(["bash", "-o", "pipefail", "-c", line], capture_output=True, check=False).returncode == 0

    def peak(self, line: str) -> float:
        """Peak resident MiB of the tpad in a shell line. GNU time takes it, since a child
        of this process would start with this process's peak."""
        self.clear()
        shell(re.sub(r"\S*tpad ", r"command time --format %M --output peak.txt \g<0>", line, count=1))()
        return int(Path("peak.txt").read_text().split()[-1]) / 1024


def process(line: str) -> Action:
    """One program, with no shell round it."""
    name, *args = shlex.split(line)
    program = shutil.which(name) or name
    environment = dict(os.environ)
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]

    def run() -> None:  # subprocess.run would add its own time, which shows on a small file
        _, status = os.waitpid(os.posix_spawn(program, [program, *args], environment, file_actions=silence), 0)
        if status != 0:
            raise ChildProcessError(line)

    return run


def shell(line: str) -> Action:
    return process(shlex.join(["bash", "-o", "pipefail", "-c", line]))


def make_input(path: str, dtype: str, shape: tuple[int, ...], order: Any = "C") -> Array:
    rng, count = np.random.default_rng(0), int(np.prod(shape))
    values: Array
    match np.dtype(dtype).kind:
        case "f":
            values = rng.standard_normal(count, np.float32)
        case "c":
            values = rng.standard_normal(2 * count, np.float32).view(np.complex64)
        case _:
            values = np.frombuffer(rng.bytes(count * np.dtype(dtype).itemsize), dtype)
    array = values.astype(dtype, copy=False).reshape(shape, order=order)
    np.save(path, array)
    return array


def require_same(got: str, want: str) -> None:
    subprocess.run(["cmp", got, want], check=True)


def print_table(title: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n## {title}\n")
    for row in [head, ["---"] * len(head), *rows]:
        print("| " + " | ".join(row) + " |", flush=True)


def held_to(value: float, *, at_most: float | None = None, at_least: float | None = None) -> str:
    """A figure with its target, marked if it misses."""
    text = f"{value:.2f}" if value < 10 else f"{value:.0f}"
    if at_most is not None:
        return f"{text} (≤ {at_most:g}{'' if value <= at_most else ', **missed**'})"
    if at_least is not None:
        return f"{text} (≥ {at_least:g}{'' if value >= at_least else ', **missed**'})"
    return text
