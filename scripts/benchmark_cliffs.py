"""The benchmark's cliffs section: workloads that are hard for tpad, against NumPy."""

import json
import math
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from measure import MEMORY_LIMIT, Action, Bench, held_to, make_input, print_table, require_same
from oracle import Array, numpy_pad, spell

NUMPY_FLOOR = 0.9


@dataclass
class Race:
    """Two ways to do one job, whose inputs are in the current folder."""

    line: str
    numpy: Action
    check: Action  # runs once tpad has, and raises if the two disagree


def load(path: str) -> Array:
    array: Array = np.load(path, mmap_mode="r")
    return array


def writing(flags: str, result: Callable[[], Array]) -> Race:
    np.save("want.npy", result())
    return Race(
        f"tpad pad in.npy out/tpad.npy {flags}",
        lambda: np.save("out/numpy.npy", result()),
        lambda: require_same("out/tpad.npy", "want.npy"),
    )


def padding(dtype: str, shape: tuple[int, ...], width: Any, mode: str, order: str = "C", odd: bool = False) -> Race:
    make_input("in.npy", dtype, shape, order)
    flags = f"--width '{spell(width)}' --mode {mode}"
    options = {}
    if odd:
        flags += " --reflect-type odd"
        options["reflect_type"] = "odd"
    return writing(flags, lambda: numpy_pad(load("in.npy"), width, mode, options))


def filling() -> Race:
    make_input("in.npy", "f4", (2000, 16))
    np.save("fill.npy", np.asfortranarray(np.random.default_rng(1).standard_normal((2000, 8000))))

    def result() -> Array:
        return np.ascontiguousarray(np.hstack([load("in.npy"), load("fill.npy").astype("f4")]))

    return writing("--width '0;0,8000' --fill 1:after=fill.npy", result)


def comparing(got: Array, want: Array, rtol: float) -> Race:
    np.save("got.npy", got)
    np.save("want.npy", want)
    line = f"tpad compare got.npy want.npy --rtol {rtol}"

    def numpy() -> tuple[int, float]:
        a, b = load("got.npy"), load("want.npy")
        return a.size - int(np.count_nonzero(np.isclose(a, b, rtol, 0))), float(np.abs(a - b).max())

    def check() -> None:
        mismatched, greatest = numpy()
        run = subprocess.run([*line.split(), "--json"], capture_output=True, check=False)
        (report,) = json.loads(run.stdout)["pairs"]
        same_verdict = run.returncode == min(mismatched, 1) and report["mismatched"] == mismatched
        if not same_verdict or not math.isclose(report["max_abs"], greatest, rel_tol=1e-6):  # NumPy's is rounded
            raise AssertionError(f"NumPy finds {mismatched} mismatches of up to {greatest}, and tpad {report}")

    return Race(f"{line} || test $? = 1", numpy, check)  # status 1 says that the arrays differ


def on_the_boundary() -> Race:
    circle = np.exp(2j * np.pi * np.random.default_rng(0).random(2**21))
    return comparing(np.zeros_like(circle), circle, 1)


def all_different() -> Race:
    got, want = np.random.default_rng(0).standard_normal((2, 4096, 4096), np.float32)
    return comparing(got, want, 0)


CLIFFS: dict[str, Callable[[], Race]] = {
    "compare 2^21 complex128 zeros with the unit circle, `--rtol 1`": on_the_boundary,
    "compare float32 4096x4096, every cell different": all_different,
    "float32 2000x16, `--fill` from Fortran float64 2000x8000": filling,
    "uint8 750000x179, minimum 1 on the last axis": partial(padding, "u1", (750000, 179), [(0, 0), (1, 1)], "minimum"),
    "int32 2^23, median 16": partial(padding, "i4", (2**23,), 16, "median"),
    "float64 Fortran 1115x15046, minimum `1;4`": partial(
        padding, "f8", (1115, 15046), [(1, 1), (4, 4)], "minimum", "F"
    ),
    "float32 Fortran 8192x8192, mean 16": partial(padding, "f4", (8192, 8192), 16, "mean", "F"),
    "uint8 16384x8192, maximum 16": partial(padding, "u1", (16384, 8192), 16, "maximum"),
    "float64 1000, odd reflect 2^23": partial(padding, "f8", (1000,), 2**23, "reflect", odd=True),
}


def measure(bench: Bench, name: str) -> list[str]:
    race = CLIFFS[name]()
    peak = bench.peak(race.line)
    race.check()
    t = bench.race(name, race.line, {"NumPy": race.numpy})
    return [
        name,
        f"{1000 * t['tpad']:.0f}",
        held_to(t["NumPy"] / t["tpad"], at_least=NUMPY_FLOOR),
        held_to(peak, at_most=MEMORY_LIMIT),
    ]


def cliffs(bench: Bench) -> None:
    print_table("Hard workloads", ["workload", "ms", "NumPy / tpad", "MiB"], [measure(bench, name) for name in CLIFFS])
