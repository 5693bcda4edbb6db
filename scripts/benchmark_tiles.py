"""The benchmark's tiles section: cutting and joining, against NumPy, and at scale."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmark_sweep import measure
from measure import (
    MEMORY_LIMIT,
    OPEN_FILES,
    Bench,
    held_to,
    make_input,
    print_table,
    require_same,
    shell,
)
from oracle import Array
from races import Box, Job, Tile, Tiling, Undo

MOST_RUNS = 5  # NumPy's blends take seconds each


@dataclass
class Patches:
    """A float32 cube or square, cut into overlapping tiles."""

    shape: tuple[int, ...]
    size: int
    overlap: int

    def title(self) -> str:
        return f"{'x'.join(map(str, self.shape))} into {self.size}s, overlap {self.overlap}"

    def command(self) -> str:
        return f"tpad tile in.npy -o out/tpad.npy --size {self.size} --overlap {self.overlap} --record job.json"

    def job[T: Tiling](self, kind: type[T], blend: str = "crop") -> T:
        return kind("f4", self.shape, (self.size,) * len(self.shape), self.overlap, blend=blend)

    def boxes(self) -> list[Box]:
        return list(self.job(Tiling).boxes())

    def gaussian(self) -> Array:
        return self.job(Tiling, "gaussian").weights()


def tiles(bench: Bench) -> None:
    rows = race_patches(bench, Patches((8192, 8192), 256, 32)) + race_patches(bench, Patches((400, 400, 400), 96, 16))
    print_table("Tiles", ["float32", "job", "ms", "NumPy / tpad", "MiB"], rows)
    rows = large_volume(bench) + many_files(bench)
    print_table(f"Tiles at scale, with {OPEN_FILES} open files", ["float32", "job", "s", "MiB"], rows)


def race_patches(bench: Bench, patches: Patches) -> list[list[str]]:
    jobs: list[tuple[str, Job, float]] = [
        ("tile", patches.job(Tile), 1),
        ("undo, crop", patches.job(Undo), 1),
        ("undo, gaussian", patches.job(Undo, "gaussian"), 1.5),
    ]
    runs = min(bench.runs, MOST_RUNS)
    return [
        [patches.title(), name, *measure(bench, f"{patches.title()}: {name}", job, runs).cells(floor)]
        for name, job, floor in jobs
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
