"""The benchmark's sweep section: seeded random jobs of every command, to find the shapes that nobody tuned for.

Every result is checked against NumPy's. To make the inputs of a row, and print its command:

    PYTHONPATH=scripts scripts/run python -c "from races import *; print(JOB.prepare().line)"
"""

import contextlib
import statistics
import tempfile
from dataclasses import dataclass
from random import Random

from measure import MEMORY_LIMIT, Bench, held_to, print_table, process
from races import Job
from random_jobs import DRAWS

BEHIND = 0.9  # of NumPy's speed
SHARE_BEHIND = 1 / 20
SLOWEST = 0.67
CP_LIMIT = 1.5

MOST_RUNS = 3  # for each of many jobs


@dataclass
class Result:
    seconds: float
    speed: float  # as a multiple of NumPy's
    times_cp: float | None  # for a pad that only copies
    peak: float

    def cells(self, floor: float = BEHIND) -> list[str]:
        return [
            f"{1000 * self.seconds:.0f}",
            held_to(self.speed, at_least=floor),
            held_to(self.peak, at_most=MEMORY_LIMIT),
        ]


def measure(bench: Bench, title: str, job: Job, runs: int) -> Result:
    with tempfile.TemporaryDirectory(dir=".") as folder, contextlib.chdir(folder):
        race = job.prepare()
        peak = bench.peak(race.line)
        race.check()
        peers = {"NumPy": race.numpy}
        if race.copy:
            peers["cp"] = process(f"cp {race.copy} out/cp.npy")
        t = bench.race(title, race.line, peers, runs)
    return Result(t["tpad"], t["NumPy"] / t["tpad"], t["tpad"] / t["cp"] if race.copy else None, peak)


def summary(name: str, results: list[Result]) -> list[str]:
    speeds = [r.speed for r in results]
    return [
        name,
        f"{sum(speed < BEHIND for speed in speeds)} of {len(speeds)}",
        held_to(min(speeds), at_least=SLOWEST),
        held_to(statistics.median(speeds)),
        held_to(max(r.peak for r in results), at_most=MEMORY_LIMIT),
    ]


def sweep(bench: Bench, seed: int, cases: int, commands: list[str]) -> None:
    print_table(f"Random jobs, seed {seed}", ["job", "ms", "NumPy / tpad", "MiB"], [])
    results: dict[str, list[Result]] = {command: [] for command in commands}
    for command in commands:
        rng = Random(f"{command} {seed}")
        for _ in range(cases):
            job = DRAWS[command](rng)
            print(f"| `{job}` | ", end="", flush=True)
            results[command].append(measure(bench, str(job), job, min(bench.runs, MOST_RUNS)))
            print(" | ".join(results[command][-1].cells()) + " |", flush=True)

    everything = [result for some in results.values() for result in some]
    rows = [summary(f"`{command}`", some) for command, some in results.items()] + [summary("all", everything)]
    print_table("Summary", ["command", f"under {BEHIND}", "least NumPy / tpad", "median", "greatest MiB"], rows)
    share = sum(r.speed < BEHIND for r in everything) / len(everything)
    print(f"\nThe share under {BEHIND} of NumPy's speed is {held_to(share, at_most=SHARE_BEHIND)}.")
    if copies := [r.times_cp for r in everything if r.times_cp]:
        print(f"The greatest tpad / `cp` of a pad that only copies is {held_to(max(copies), at_most=CP_LIMIT)}.")
