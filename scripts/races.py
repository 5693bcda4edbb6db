"""Jobs that tpad and a plain NumPy loop can both do. Each one's prepare makes its inputs in the current folder."""

import itertools
import json
import math
import os
import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from measure import Action, make_input
from oracle import COPY_MODES, Array, numpy_pad, spell
from tile_oracle import Line, file_names, stepped_cores, whole

type Box = tuple[slice, ...]


@dataclass
class Race:
    """Two ways to do one job."""

    line: str
    numpy: Action
    check: Action  # runs once tpad has, and raises if the two disagree
    copy: str | None = None  # a file for cp to race with, if the job only copies


class Job(Protocol):
    def prepare(self) -> Race: ...


def load(path: str | Path) -> Array:
    array: Array = np.load(path, mmap_mode="r")
    return array


def writing(line: str, numpy: Action, is_close: Callable[[Array, Array], bool] | None = None) -> Race:
    """A race to write the same files under out/: with the same bytes, or else with arrays that are close."""

    def check() -> None:
        os.rename("out", "got")
        os.mkdir("out")
        numpy()
        if is_close is None:
            subprocess.run(["diff", "--recursive", "--brief", "got", "out"], check=True)
        elif not is_close(load("got/x.npy"), load("out/x.npy")):
            raise AssertionError("tpad's result is not close to NumPy's")
        subprocess.run(["rm", "-r", "got"], check=True)

    return Race(line, numpy, check)


@dataclass
class Pad:
    dtype: str
    shape: tuple[int, ...]
    width: Any
    mode: str
    order: str = "C"
    odd: bool = False

    def prepare(self) -> Race:
        make_input("in.npy", self.dtype, self.shape, self.order)
        line = f"tpad pad in.npy out/x.npy --width '{spell(self.width)}' --mode {self.mode}"
        options = {"reflect_type": "odd"} if self.odd else {}

        def numpy(target: str = "out/x.npy") -> None:
            np.save(target, numpy_pad(load("in.npy"), self.width, self.mode, options))

        race = writing(line + " --reflect-type odd" * self.odd, numpy)
        if self.mode in ("constant", "empty", *COPY_MODES) and not self.odd:
            race.copy = "copied.npy"
            numpy(race.copy)
        return race


@dataclass
class Tiling:
    """What tile, undo and run have in common. An axis whose size is None stays whole."""

    dtype: str
    shape: tuple[int, ...]
    size: tuple[int | None, ...]
    overlap: int
    order: str = "C"
    blend: str = "crop"
    in_folder: bool = False

    def lines(self) -> list[Line]:
        axes = zip(self.shape, self.size, strict=True)
        return [whole(n) if k is None else Line(stepped_cores(n, k, self.overlap, "shift")) for n, k in axes]

    def tile_shape(self) -> tuple[int, ...]:
        return tuple(k or n for n, k in zip(self.shape, self.size, strict=True))

    def count(self) -> int:
        return math.prod(len(line.cores) for line in self.lines())

    def flags(self) -> str:
        return f"--size {spell(list(self.size))} --overlap {spell([k and self.overlap for k in self.size])}"

    def boxes(self) -> Iterator[Box]:
        return itertools.product(*([slice(*core) for core in line.cores] for line in self.lines()))

    def join(self, tiles: Iterable[Array]) -> Array:
        return self.crop(tiles) if self.blend == "crop" else self.average(tiles)

    def crop(self, tiles: Iterable[Array]) -> Array:
        targets, sources = [], []
        for line in self.lines():
            owned = [(*line.owned(i), origin) for i, (origin, _) in enumerate(line.cores)]
            targets.append([slice(start, end) for start, end, _ in owned])
            sources.append([slice(start - origin, end - origin) for start, end, origin in owned])
        joined = np.empty(self.shape, self.dtype)
        for tile, target, source in zip(tiles, itertools.product(*targets), itertools.product(*sources), strict=True):
            joined[target] = tile[source]
        return joined

    def weights(self) -> Array:
        """It weighs small types in float32, as MONAI does, which is less work than tpad's float64."""
        profiles = [line.weights(self.blend, k) for line, k in zip(self.lines(), self.tile_shape(), strict=True)]
        least = 0.001 if self.blend == "gaussian" else 0
        return np.asarray(np.maximum(math.prod(np.ix_(*profiles)), least), np.result_type(self.dtype, np.float32))

    def average(self, tiles: Iterable[Array]) -> Array:
        weights = self.weights()
        sums, totals = np.zeros(self.shape, weights.dtype), np.zeros(self.shape, weights.dtype)
        for tile, box in zip(tiles, self.boxes(), strict=True):
            sums[box] += tile * weights
            totals[box] += weights
        sums /= totals
        if np.dtype(self.dtype).kind != "f":
            np.rint(sums, out=sums)
        return sums.astype(self.dtype, copy=False)

    def joining(self, line: str, tiles: Callable[[], Iterable[Array]]) -> Race:
        slack = 1 if np.dtype(self.dtype).kind != "f" else max(1e-4, 8 * float(np.finfo(self.dtype).eps))

        def is_close(got: Array, want: Array) -> bool:
            return got.dtype == want.dtype and got.shape == want.shape and np.allclose(got, want, 0, slack)

        line = line.replace(" -o ", f" --blend {self.blend} -o ")
        return writing(
            line, lambda: np.save("out/x.npy", self.join(tiles())), None if self.blend == "crop" else is_close
        )


class Tile(Tiling):
    def prepare(self) -> Race:
        make_input("in.npy", self.dtype, self.shape, self.order)
        if self.in_folder:
            return writing(f"tpad tile in.npy --out-dir out {self.flags()}", self.into_folder)
        return writing(f"tpad tile in.npy -o out/x.npy {self.flags()}", self.into_file)

    def into_file(self) -> None:
        array, tiles = np.asarray(load("in.npy")), np.empty((self.count(), *self.tile_shape()), self.dtype)
        for i, box in enumerate(self.boxes()):
            tiles[i] = array[box]
        np.save("out/x.npy", tiles)

    def into_folder(self) -> None:
        array = np.asarray(load("in.npy"))
        os.mkdir("out/in")
        for name, box in zip(file_names(self.count()), self.boxes(), strict=True):
            np.save(f"out/in/{name}", np.ascontiguousarray(array[box]))


class Undo(Tiling):
    """The results are random, so neighbours disagree as a model's do. The order is that of their files."""

    def prepare(self) -> Race:
        np.lib.format.open_memmap("in.npy", "w+", self.dtype, self.shape)  # only its header is read
        target = "--out-dir results" if self.in_folder else "-o results.npy"
        with open("job.json", "wb") as record:
            subprocess.run(
                f"tpad tile in.npy {target} {self.flags()} -n -q --record -".split(), stdout=record, check=True
            )
        results = make_input("results.npy", self.dtype, (self.count(), *self.tile_shape()), self.order)
        if not self.in_folder:
            return self.joining("tpad undo job.json results.npy -o out/x.npy", lambda: np.asarray(load("results.npy")))
        os.remove("results.npy")
        os.makedirs("results/in")
        paths = [f"results/in/{name}" for name in file_names(self.count())]
        for path, tile in zip(paths, results, strict=True):
            np.save(path, tile.copy(order="F" if self.order == "F" else "C"))
        return self.joining("tpad undo job.json results -o out/x.npy", lambda: map(np.load, paths))


@dataclass
class Run(Tiling):
    """tpad's model is cat. NumPy's is a copy of the batch, with no pipe and no process."""

    batch_size: int = 1

    def prepare(self) -> Race:
        make_input("in.npy", self.dtype, self.shape, self.order)
        return self.joining(
            f"tpad run in.npy -o out/x.npy {self.flags()} --batch-size {self.batch_size} -- cat", self.results
        )

    def results(self) -> Iterator[Array]:
        array = np.asarray(load("in.npy"))
        for boxes in itertools.batched(self.boxes(), self.batch_size, strict=False):
            batch = np.ascontiguousarray(np.stack([array[box] for box in boxes]))
            yield from batch.copy()


@dataclass
class Stack:
    """Each item is from half as long as the shape to as long, on the ragged axes."""

    dtype: str
    shape: tuple[int, ...]
    ragged: tuple[int, ...]
    count: int
    order: str = "C"
    batch_size: int | None = None

    def prepare(self) -> Race:
        rng = np.random.default_rng(0)
        cells = make_input("in.npy", self.dtype, self.shape)
        os.mkdir("items")
        for name in file_names(self.count):
            box = tuple(
                slice(rng.integers(n // 2, n) + 1 if axis in self.ragged else n) for axis, n in enumerate(self.shape)
            )
            np.save(f"items/{name}", cells[box].copy(order="F" if self.order == "F" else "C"))
        target = f"--out-dir out --batch-size {self.batch_size}" if self.batch_size else "-o out/0.npy"
        return writing(f"tpad stack items {target}", self.numpy)

    def numpy(self) -> None:
        batches = list(itertools.batched(sorted(os.listdir("items")), self.batch_size or self.count, strict=False))
        is_large = math.prod(self.shape) * np.dtype(self.dtype).itemsize > 1 << 20  # a small file is quicker to read
        for name, members in zip(file_names(len(batches)), batches, strict=True):
            items = [np.load(f"items/{member}", mmap_mode="r" if is_large else None) for member in members]
            batch = np.zeros((len(items), *np.max([item.shape for item in items], axis=0)), self.dtype)
            for row, item in zip(batch, items, strict=True):
                row[tuple(map(slice, item.shape))] = item
            np.save(f"out/{name}", batch)


def changed(want: Array, difference: str) -> Array:
    got, rng = want.copy(order="K"), np.random.default_rng(1)
    match difference:
        case "one cell":
            got[tuple(n // 2 for n in got.shape)] += 1
        case "sparse":
            got[tuple(rng.integers(n, size=got.size // 100) for n in got.shape)] += 1
        case "border":
            got[..., -1] += 1
        case "plus one":
            got += 1
        case "rounding":
            got *= np.array(1 + 2**-10).astype(got.dtype)
        case "shuffled":
            got = rng.permutation(got.reshape(-1)).reshape(got.shape)
        case "zeros":
            got[...] = 0
    return got


DIFFERENCES = ("none", "one cell", "sparse", "border", "plus one", "rounding", "shuffled", "zeros")


@dataclass
class Compare:
    dtype: str
    shape: tuple[int, ...]
    difference: str
    rtol: float = 0
    orders: str = "CC"  # of GOT and WANT
    files: int = 1

    def prepare(self) -> Race:
        want = make_input("in.npy", self.dtype, self.shape)
        if want.dtype.kind in "iu":
            want = want >> max(1, 8 * want.itemsize - 40)  # so that NumPy's float64 holds every value
        got = changed(want, self.difference)
        got, want = (
            np.asarray(a, self.dtype, "F" if order == "F" else "C")
            for a, order in zip((got, want), self.orders, strict=True)
        )
        return comparing(got, want, self.rtol, self.files)


def comparing(got: Array, want: Array, rtol: float, files: int = 1) -> Race:
    """Each side counts the mismatches and finds the greatest error, in some copies of two arrays."""
    names = file_names(files)
    for folder, array in (("left", got), ("right", want)):
        os.mkdir(folder)
        for name in names:
            np.save(f"{folder}/{name}", array)
    line = "tpad compare left right" if files > 1 else "tpad compare left/0.npy right/0.npy"
    line += f" --rtol {rtol}"

    def numpy_pair(name: str) -> tuple[int, float]:
        a, b = load(f"left/{name}"), load(f"right/{name}")
        is_close = np.isclose(a, b, rtol, 0) if rtol else a == b
        mismatched = a.size - int(np.count_nonzero(is_close))
        if mismatched == 0 and not rtol:
            return 0, 0
        errors = np.maximum(a, b) - np.minimum(a, b) if a.dtype.kind == "u" else np.abs(a - b)
        return mismatched, float(errors.max())

    def check() -> None:
        run = subprocess.run([*line.split(), "--json"], capture_output=True, check=False)
        eps = float(np.finfo(got.dtype).eps) if got.dtype.kind in "fc" else 0  # NumPy's figures are rounded
        for name, report in zip(names, json.loads(run.stdout)["pairs"], strict=True):
            mismatched, greatest = numpy_pair(name)
            on_boundary = got.size * eps if rtol else 0
            same_count = abs(report["mismatched"] - mismatched) <= on_boundary and run.returncode == min(mismatched, 1)
            if not same_count or not math.isclose(report["max_abs"], greatest, rel_tol=4 * eps):
                raise AssertionError(f"NumPy finds {mismatched} mismatches of up to {greatest}, and tpad {report}")

    # Status 1 says that the arrays differ.
    return Race(f"{line} || test $? = 1", lambda: [numpy_pair(name) for name in names], check)
