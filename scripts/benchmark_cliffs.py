"""The benchmark's cliffs section: workloads that are hard for tpad, against NumPy and against their easy twins."""

import contextlib
import resource
import statistics
import tempfile

import numpy as np

from benchmark_sweep import measure
from measure import Bench, held_to, make_input, print_table, process
from races import Compare, Job, Pad, Race, Tile, Undo, comparing, load, writing

TWIN_LIMIT = 2


class Filling:
    def prepare(self) -> Race:
        make_input("in.npy", "f4", (2000, 16))
        np.save("fill.npy", np.asfortranarray(np.random.default_rng(1).standard_normal((2000, 8000))))

        def numpy() -> None:
            np.save("out/x.npy", np.ascontiguousarray(np.hstack([load("in.npy"), load("fill.npy").astype("f4")])))

        return writing("tpad pad in.npy out/x.npy --width '0;0,8000' --fill 1:after=fill.npy", numpy)


class OnTheBoundary:
    def prepare(self) -> Race:
        circle = np.exp(2j * np.pi * np.random.default_rng(0).random(2**21))
        return comparing(np.zeros_like(circle), circle, 1)


CLIFFS: dict[str, Job] = {
    "`undo` float16 942x23732x3 from 32s, overlap 4": Undo("f2", (942, 23732, 3), (32, 32, None), 4),
    "`undo` int16 926x884x81 from 16s, overlap 4": Undo("i2", (926, 884, 81), (16, 16, 16), 4),
    "`undo --blend hann` uint8 2451x140x391 from 32s, overlap 8": Undo(
        "u1", (2451, 140, 391), (32, 32, 32), 8, blend="hann"
    ),
    "`compare` float32 4096x4096 with the same plus 1": Compare("f4", (4096, 4096), "plus one"),
    "`compare` float32 4096x4096, shuffled": Compare("f4", (4096, 4096), "shuffled"),
    "`compare --rtol 1` 2^21 complex128 zeros with the unit circle": OnTheBoundary(),
    "float32 2000x16, `--fill` from Fortran float64 2000x8000": Filling(),
    "uint8 750000x179, minimum 1 on the last axis": Pad("u1", (750000, 179), [(0, 0), (1, 1)], "minimum"),
    "int32 2^23, median 16": Pad("i4", (2**23,), 16, "median"),
    "float64 Fortran 1115x15046, minimum `1;4`": Pad("f8", (1115, 15046), [(1, 1), (4, 4)], "minimum", "F"),
    "float32 Fortran 8192x8192, mean 16": Pad("f4", (8192, 8192), 16, "mean", "F"),
    "uint8 16384x8192, maximum 16": Pad("u1", (16384, 8192), 16, "maximum"),
    "float64 1000, odd reflect 2^23": Pad("f8", (1000,), 2**23, "reflect", odd=True),
}

# A hard job, and an easy one of its size.
TWINS: dict[str, tuple[Job, Job]] = {
    "`undo` of a folder of 64s: float32 256x50176 against 3584x3584": (
        Undo("f4", (256, 50176), (64, 64), 0, in_folder=True),
        Undo("f4", (3584, 3584), (64, 64), 0, in_folder=True),
    ),
    "`tile --size 16` of float32 8192x8192: Fortran against C order": (
        Tile("f4", (8192, 8192), (16, 16), 0, "F"),
        Tile("f4", (8192, 8192), (16, 16), 0),
    ),
}


def processor_seconds(bench: Bench, job: Job) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory(dir=".") as folder, contextlib.chdir(folder):
        race, seconds = job.prepare(), []
        for _ in range(bench.runs):
            bench.clear()
            before = used()
            process(race.line)()
            seconds.append(used() - before)
        race.check()
    return statistics.median(seconds)


def cliffs(bench: Bench) -> None:
    rows = [[name, *measure(bench, name, job, bench.runs).cells()] for name, job in CLIFFS.items()]
    print_table("Hard workloads", ["workload", "ms", "NumPy / tpad", "MiB"], rows)
    rows = [
        [name, held_to(processor_seconds(bench, hard) / processor_seconds(bench, easy), at_most=TWIN_LIMIT)]
        for name, (hard, easy) in TWINS.items()
    ]
    print_table("Against an easy job", ["workload", "ratio of processor time"], rows)
