"""The benchmark's hints section: what compare's search for a hint costs, and --transpose against NumPy."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from measure import MEMORY_LIMIT, Bench, held_to, make_input, print_table, shell
from oracle import Array

SHAPE = (64, 64, 64, 64)  # equal lengths leave every transpose open
NHWC = [("f4", (16, 1024, 1024, 3)), ("u1", (1024, 224, 224, 3)), ("f4", (16, 224, 224, 64))]
TO_NCHW = (0, 3, 1, 2)
ONE_MORE_COMPARISON = 2
DIFFERS = " || test $? = 1"


@dataclass
class Case:
    """Two arrays that differ, and the hint that they must get."""

    got: Array
    want: Array
    hint: dict[str, list[int]] | None = None
    flags: str = ""
    compressed: bool = False


def noise(seed: int = 0, shape: tuple[int, ...] = SHAPE) -> Array:
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def specks() -> Array:
    return np.where(noise() > 4.5, noise(1), 0)


def spoiled(array: Array) -> Array:
    """A copy with one wrong cell, so late that a comparison reads nearly everything first."""
    array = array.copy()
    array[(-2,) * array.ndim] += 1
    return array


def shifted(array: Array) -> Array:
    return np.roll(array, (1, 1), (2, 3))


def constant_with_a_wrong_border() -> Case:
    want = np.ones(SHAPE, np.float32)
    return Case(np.pad(want[..., 1:-1, 1:-1], [(0, 0), (0, 0), (1, 1), (1, 1)]), want)


FRUITLESS: dict[str, Callable[[], Case]] = {
    "every cell different": lambda: Case(noise(1), noise()),
    "every cell different, `--allow 1%`": lambda: Case(noise(1), noise(), flags="--allow 1%"),
    "one wrong cell": lambda: Case(spoiled(noise()), noise()),
    "one wrong cell, in compressed archives": lambda: Case(spoiled(noise()), noise(), compressed=True),
    "one wrong cell in zeros, 24 axes of 2": lambda: Case(
        spoiled(np.zeros((2,) * 24, "f4")), np.zeros((2,) * 24, "f4")
    ),
    "constant, with a wrong border": constant_with_a_wrong_border,
    "transposed but for one cell": lambda: Case(spoiled(noise().transpose(0, 2, 3, 1)), noise()),
    "flipped but for one cell": lambda: Case(spoiled(np.flip(noise(), (2, 3))), noise()),
    "sparse, shifted but for one cell": lambda: Case(spoiled(shifted(specks())), specks()),
    "sparse, transposed but for one cell": lambda: Case(spoiled(specks().transpose(0, 2, 3, 1)), specks()),
}

FOUND: dict[str, Callable[[], Case]] = {
    "transposed": lambda: Case(noise().transpose(0, 2, 3, 1), noise(), {"transpose": [*TO_NCHW]}),
    "flipped": lambda: Case(np.flip(noise(), (2, 3)), noise(), {"flip": [2, 3]}),
    "sparse, shifted": lambda: Case(shifted(specks()), specks(), {"shift": [0, 0, 1, 1]}),
}


def save(name: str, array: Array, compressed: bool) -> str:
    array = np.ascontiguousarray(array)
    if compressed:
        np.savez_compressed(name, array)
        return f"{name}.npz"
    np.save(name, array)
    return f"{name}.npy"


def search(bench: Bench, name: str, case: Case) -> list[str]:
    got, want = save("got", case.got, case.compressed), save("want", case.want, case.compressed)
    line = f"tpad compare {got} {want} {case.flags}"
    run = subprocess.run([*line.split(), "--json"], capture_output=True, check=False)
    (pair,) = json.loads(run.stdout)["pairs"]
    if pair.get("hint") != case.hint:
        raise AssertionError(f"{name}: the hint is {pair.get('hint')}, and must be {case.hint}")
    t = bench.race(name, line + DIFFERS, {"quiet": shell(f"{line} -q{DIFFERS}")})
    return [
        name,
        f"{1000 * t['quiet']:.0f}",
        held_to(t["tpad"] / t["quiet"], at_most=None if case.hint else ONE_MORE_COMPARISON),
        held_to(bench.peak(line + DIFFERS), at_most=MEMORY_LIMIT),
    ]


def numpy_compare() -> None:
    got, want = np.load("nhwc.npy", mmap_mode="r"), np.load("nchw.npy", mmap_mode="r")
    if not np.array_equal(got.transpose(TO_NCHW), want):
        raise AssertionError("NumPy finds a difference")


def transposing(bench: Bench, dtype: str, shape: tuple[int, ...]) -> list[str]:
    np.save("nchw.npy", np.ascontiguousarray(make_input("nhwc.npy", dtype, shape).transpose(TO_NCHW)))
    name = f"{np.dtype(dtype)} {shape}"
    line = "tpad compare nhwc.npy nchw.npy --transpose 0,3,1,2"
    t = bench.race(name, line, {"NumPy": numpy_compare})
    return [
        name,
        f"{1000 * t['tpad']:.0f}",
        held_to(t["NumPy"] / t["tpad"], at_least=1),
        held_to(bench.peak(line), at_most=MEMORY_LIMIT),
    ]


def hints(bench: Bench) -> None:
    head = ["float32, 64 MiB", "ms under `-q`", "time / `-q`", "MiB"]
    for title, cases in {"A search that finds nothing": FRUITLESS, "A hint that is found": FOUND}.items():
        print_table(title, head, [search(bench, name, make()) for name, make in cases.items()])
    rows = [transposing(bench, dtype, shape) for dtype, shape in NHWC]
    print_table("NHWC against NCHW", ["GOT", "ms", "NumPy / tpad", "MiB"], rows)
