"""The benchmark's sweep section: seeded random pads, to find the shapes that nobody tuned for.
Every output is checked against NumPy's bytes, and the worst pads are printed as commands."""

import math
import os
from dataclasses import dataclass
from random import Random

import numpy as np

from measure import MEMORY_LIMIT, Action, Bench, held_to, make_input, print_table, process, require_same
from oracle import COPY_MODES, MODES, numpy_pad, spell

INPUT_BYTES = 128 << 20
MOST_GROWTH = 2  # of the output over the input; a wide pad of many short axes would fill the disk
DTYPES = ("u1", "i2", "u2", "i4", "i8", "f2", "f4", "f8", "c8", "c16")
COPYING = ("constant", "empty", *COPY_MODES)

BEHIND = 0.9  # of NumPy's speed
SHARE_BEHIND = 1 / 20
SLOWEST = 0.67
CP_LIMIT = 1.5

MOST_RUNS = 5  # for each of many pads
WORST = 3  # pads that are printed as commands


@dataclass
class Workload:
    dtype: str
    shape: tuple[int, ...]
    order: str
    width: list[tuple[int, int]]
    mode: str
    odd: bool

    def __str__(self) -> str:
        return f"{self.dtype} {self.order} {'x'.join(map(str, self.shape))}"

    def growth(self) -> float:
        return math.prod((n + sum(pair)) / n for n, pair in zip(self.shape, self.width, strict=True))

    def only_copies(self) -> bool:
        return self.mode in COPYING and not self.odd

    def flags(self) -> str:
        return f"--width '{spell(self.width)}' --mode {self.mode}" + (" --reflect-type odd" if self.odd else "")

    def command(self) -> str:
        """A shell line that makes the input and pads it."""
        make = f"import measure; measure.make_input('in.npy', '{self.dtype}', {self.shape}, '{self.order}')"
        return f'PYTHONPATH=scripts scripts/run python -c "{make}" && tpad pad in.npy out.npy {self.flags()}'

    def numpy(self, target: str = "out/numpy.npy") -> None:
        options = {"reflect_type": "odd"} if self.odd else {}
        np.save(target, numpy_pad(np.load("in.npy", mmap_mode="r"), self.width, self.mode, options))


def random_shape(rng: Random, rank: int, cells: int) -> tuple[int, ...]:
    """Each axis gets a random share of the digits of the size, so short axes are common."""
    shares = sorted(rng.expovariate() for _ in range(rank))
    lengths = [round(cells ** (share / sum(shares))) for share in shares[:-1]]
    lengths.append(cells // math.prod(lengths))
    rng.shuffle(lengths)
    return tuple(lengths)


def random_workload(rng: Random) -> Workload:
    dtype = np.dtype(rng.choice("<<<>") + rng.choice(DTYPES))
    rank, order, mode = rng.randint(1, 5), rng.choice("CF"), rng.choice(MODES)
    odd = mode in ("reflect", "symmetric") and rng.random() < 0.25
    while True:
        shape = random_shape(rng, rank, INPUT_BYTES // dtype.itemsize)
        axes = rng.sample(range(rank), rng.randint(1, rank))
        width = [(rng.randint(1, 16), rng.randint(1, 16)) if axis in axes else (0, 0) for axis in range(rank)]
        workload = Workload(dtype.str, shape, order, width, mode, odd)
        if workload.growth() <= MOST_GROWTH:
            return workload


@dataclass
class Result:
    workload: Workload
    seconds: float
    speed: float  # as a multiple of NumPy's
    times_cp: float | None  # for a pad that only copies
    peak: float

    def row(self) -> list[str]:
        return [
            f"`{self.workload}`",
            f"`{self.workload.flags()}`",
            f"{1000 * self.seconds:.0f}",
            held_to(self.speed, at_least=BEHIND),
            "" if self.times_cp is None else held_to(self.times_cp, at_most=CP_LIMIT),
            held_to(self.peak, at_most=MEMORY_LIMIT),
        ]


def measure(bench: Bench, w: Workload) -> Result:
    make_input("in.npy", w.dtype, w.shape, w.order)
    w.numpy("want.npy")
    line = f"tpad pad in.npy out/tpad.npy {w.flags()}"
    peak = bench.peak(line)
    require_same("out/tpad.npy", "want.npy")
    peers: dict[str, Action] = {"NumPy": w.numpy}
    if w.only_copies():
        peers["cp"] = process("cp want.npy out/cp.npy")
    else:
        os.remove("want.npy")  # or the race would wait for it to reach the disk
    t = bench.race(f"{w} {w.flags()}", line, peers, min(bench.runs, MOST_RUNS))
    return Result(w, t["tpad"], t["NumPy"] / t["tpad"], t["tpad"] / t["cp"] if "cp" in t else None, peak)


def report(results: list[Result]) -> None:
    by_speed = sorted(results, key=lambda r: r.speed)
    copies = sorted((r for r in results if r.times_cp), key=lambda r: r.times_cp or 0, reverse=True)
    for title, ranked in (("NumPy", by_speed), ("`cp`", copies)):
        print(f"\n## The worst against {title}\n\n```sh")
        for result in ranked[:WORST]:
            print(result.workload.command())
        print("```")
    behind = sum(r.speed < BEHIND for r in results)
    rows = [
        [f"share under {BEHIND} of NumPy's speed", held_to(behind / len(results), at_most=SHARE_BEHIND)],
        ["pads slower than NumPy", f"{sum(r.speed < 1 for r in results)} of {len(results)}"],
        ["least NumPy / tpad", held_to(by_speed[0].speed, at_least=SLOWEST)],
        ["median NumPy / tpad", held_to(float(np.median([r.speed for r in results])))],
        ["greatest MiB", held_to(max(r.peak for r in results), at_most=MEMORY_LIMIT)],
    ]
    if copies:
        rows.append(["greatest tpad / `cp` in a copy mode", held_to(copies[0].times_cp or 0, at_most=CP_LIMIT)])
    print_table("Summary", ["figure", "value"], rows)


def sweep(bench: Bench, seed: int, cases: int) -> None:
    print_table(f"{cases} random pads, seed {seed}", ["input", "flags", "ms", "NumPy / tpad", "tpad / `cp`", "MiB"], [])
    rng, results = Random(seed), []
    for _ in range(cases):
        workload = random_workload(rng)
        try:
            results.append(measure(bench, workload))
        except Exception as error:
            error.add_note(workload.command())
            raise
        print("| " + " | ".join(results[-1].row()) + " |", flush=True)
    report(results)
