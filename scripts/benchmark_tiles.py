"""The benchmark's tiles section: cutting and joining, against NumPy and cp, and at scale."""

import itertools
import math
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from measure import (
    MEMORY_LIMIT,
    OPEN_FILES,
    Action,
    Bench,
    held_to,
    make_input,
    print_table,
    process,
    require_same,
    shell,
)
from oracle import Array
from tile_oracle import Line, stepped_cores

MOST_RUNS = 5  # NumPy's blends take seconds each


@dataclass
class Patches:
    """A float32 cube or square, cut into overlapping tiles. The methods are NumPy's way."""

    shape: tuple[int, ...]
    size: int
    overlap: int

    def title(self) -> str:
        return f"{'x'.join(map(str, self.shape))} into {self.size}s, overlap {self.overlap}"

    def command(self) -> str:
        return f"tpad tile in.npy -o out/tpad.npy --size {self.size} --overlap {self.overlap} --record job.json"

    def line(self) -> Line:
        return Line(stepped_cores(self.shape[0], self.size, self.overlap, "shift"))

    def each_tile(self, slices: list[slice]) -> list[tuple[slice, ...]]:
        return list(itertools.product(slices, repeat=len(self.shape)))

    def boxes(self) -> list[tuple[slice, ...]]:
        return self.each_tile([slice(*core) for core in self.line().cores])

    def cut(self) -> None:
        array = np.load("in.npy", mmap_mode="r")
        np.save("out/numpy.npy", np.stack([array[box] for box in self.boxes()]))

    def crop(self) -> None:
        line, joined = self.line(), np.empty(self.shape, np.float32)
        targets, sources = [], []
        for i, (origin, _) in enumerate(line.cores):
            start, end = line.owned(i)
            targets.append(slice(start, end))
            sources.append(slice(start - origin, end - origin))
        tiles = np.load("results.npy", mmap_mode="r")
        for tile, target, source in zip(tiles, self.each_tile(targets), self.each_tile(sources), strict=True):
            joined[target] = tile[source]
        np.save("out/numpy.npy", joined)

    def gaussian(self) -> None:
        """It sums in float32, as MONAI does, which is less work than tpad's float64."""
        profiles = [self.line().weights("gaussian", self.size)] * len(self.shape)
        weights = np.maximum(math.prod(np.ix_(*profiles)), 0.001).astype(np.float32)
        sums, totals = np.zeros(self.shape, np.float32), np.zeros(self.shape, np.float32)
        for tile, box in zip(np.load("results.npy", mmap_mode="r"), self.boxes(), strict=True):
            sums[box] += tile * weights
            totals[box] += weights
        sums /= totals
        np.save("out/numpy.npy", sums)


def tiles(bench: Bench) -> None:
    rows = race_patches(bench, Patches((8192, 8192), 256, 32)) + race_patches(bench, Patches((400, 400, 400), 96, 16))
    print_table("Tiles", ["float32", "job", "ms", "tpad / `cp`", "NumPy / tpad", "MiB"], rows)
    rows = large_volume(bench) + many_files(bench)
    print_table(f"Tiles at scale, with {OPEN_FILES} open files", ["float32", "job", "s", "MiB"], rows)


def require_close(got: str, want: str) -> None:
    a, b = np.load(got, mmap_mode="r"), np.load(want, mmap_mode="r")
    if a.shape != b.shape or not all(np.allclose(x, y, rtol=1e-5, atol=1e-5) for x, y in zip(a, b, strict=True)):
        raise AssertionError(f"{got} is not close to {want}")


def run_model(results: Array) -> None:
    """Makes neighbouring tiles disagree, as a model's do, so that every shared cell must be blended."""
    for number, tile in enumerate(results):
        tile += number / len(results)


def race_patches(bench: Bench, patches: Patches) -> list[list[str]]:
    def race(job: str, line: str, numpy: Action, floor: float) -> list[str]:
        peak = bench.peak(line)
        numpy()
        check = require_close if job == "undo, gaussian" else require_same
        check("out/tpad.npy", "out/numpy.npy")
        peers = {"cp": process("cp results.npy out/cp.npy"), "NumPy": numpy}
        t = bench.race(f"{patches.title()}: {job}", line, peers, min(bench.runs, MOST_RUNS))
        return [
            patches.title(),
            job,
            f"{1000 * t['tpad']:.0f}",
            held_to(t["tpad"] / t["cp"]),
            held_to(t["NumPy"] / t["tpad"], at_least=floor),
            held_to(peak, at_most=MEMORY_LIMIT),
        ]

    make_input("in.npy", "f4", patches.shape)
    bench.clear()
    patches.cut()
    results = np.load("out/numpy.npy")
    run_model(results)
    np.save("results.npy", results)
    del results
    undo = "tpad undo job.json results.npy -o out/tpad.npy"
    return [
        race("tile", patches.command(), patches.cut, 1),
        race("undo, crop", undo, patches.crop, 1),
        race("undo, gaussian", f"{undo} --blend gaussian", patches.gaussian, 1.5),
    ]


def run_once(title: str, job: str, line: str) -> list[str]:
    shell(f"ulimit -n {OPEN_FILES}; command time --format '%e %M' --output usage.txt {line}")()
    seconds, kibibytes = Path("usage.txt").read_text().split()
    return [title, job, seconds, held_to(int(kibibytes) / 1024, at_most=MEMORY_LIMIT)]


def there_and_back(bench: Bench, title: str, cut: str, results: str) -> list[list[str]]:
    bench.clear()
    undo = f"tpad undo job.json {results} -o out/back.npy --blend gaussian"
    rows = [run_once(title, "tile", cut), run_once(title, "undo, gaussian", undo)]
    require_same("out/back.npy", "in.npy")
    return rows


def large_volume(bench: Bench) -> list[list[str]]:
    """It needs 9 GiB of disk."""
    patches = Patches((860, 860, 860), 96, 16)
    os.remove("results.npy")
    make_input("in.npy", "f4", patches.shape)
    return there_and_back(bench, patches.title(), patches.command(), "out/tpad.npy")


def many_files(bench: Bench) -> list[list[str]]:
    make_input("in.npy", "f4", (5604, 5604))
    cut = "tpad tile in.npy --out-dir out/tiles --size 32 --overlap 4 --record job.json"
    rows = there_and_back(bench, "5604x5604 into 40,000 files of 32s, overlap 4", cut, "out/tiles")
    if len(os.listdir("out/tiles/in")) != 40_000:
        raise AssertionError("there are not 40,000 tiles")
    shutil.rmtree("out")
    return rows
