"""A slow, obvious reference for tile and its undo, and random tilings to try it on."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from oracle import Array, numpy_pad, spell

type Span = tuple[int, int]
type Tiles = Sequence[Array | None]  # None for a tile that was left out

BLENDS = ("crop", "mean", "hann", "gaussian")


@dataclass
class Line:
    """One axis: where its cores start and end, and the halo round each."""

    cores: list[Span]
    halo: Span = (0, 0)
    is_cut: bool = True

    def scaled(self, scale: int) -> "Line":
        cores = [(start * scale, end * scale) for start, end in self.cores]
        return Line(cores, (self.halo[0] * scale, self.halo[1] * scale))

    def owned(self, i: int) -> Span:
        """The cells that the crop blend takes from core i."""
        start, end = self.cores[i]
        if i > 0:
            start = (self.cores[i - 1][1] + start) // 2
        if i + 1 < len(self.cores):
            end = (end + self.cores[i + 1][0]) // 2
        return start, end

    def weights(self, blend: str, k: int) -> Array:
        j = np.arange(k)
        if self.is_cut and blend == "hann":
            return np.sin(np.pi * (j + 1) / (k + 1)) ** 2
        if self.is_cut and blend == "gaussian":
            return np.exp(-((j - (k - 1) / 2) ** 2) / (2 * (k / 8) ** 2))
        return np.ones(k)


def whole(n: int) -> Line:
    return Line([(0, n)], is_cut=False)


def stepped_cores(n: int, k: int, overlap: int, last: str) -> list[Span]:
    step = k - overlap
    starts = list(range(0, n - k + 1, step)) or [0]
    if starts[-1] + k < n and last != "drop":
        starts.append(n - k if last == "shift" else starts[-1] + step)
    return [(start, start + k) for start in starts]


def split_cores(n: int, parts: int) -> list[Span]:
    return [(int(part[0]), int(part[-1]) + 1) for part in np.array_split(np.arange(n), parts)]


def cut(array: Array, lines: list[Line], mode: str, options: dict[str, Any]) -> list[Array]:
    widths = [
        (line.halo[0], max(line.cores[-1][1] + line.halo[1] - n, 0)) for line, n in zip(lines, array.shape, strict=True)
    ]
    padded = numpy_pad(array, widths, mode, options)
    slices = [[slice(start, end + sum(line.halo)) for start, end in line.cores] for line in lines]
    return [padded[index] for index in itertools.product(*slices)]


def cores_of(tiles: Tiles, lines: list[Line]) -> list[tuple[tuple[int, ...], Array]]:
    """Each tile's position along the axes, and its cells without the halo."""
    places = itertools.product(*(range(len(line.cores)) for line in lines))
    found = []
    for place, tile in zip(places, tiles, strict=True):
        if tile is None:
            continue
        index = tuple(slice(line.halo[0], n - line.halo[1]) for line, n in zip(lines, tile.shape, strict=True))
        found.append((place, tile[index]))
    return found


def room(lines: list[Line], shape: tuple[int, ...]) -> list[int]:
    """A shape that holds the array, and the cores that reach past its end."""
    return [max(n, line.cores[-1][1]) for line, n in zip(lines, shape, strict=True)]


def join_cropped(tiles: Tiles, lines: list[Line], shape: tuple[int, ...]) -> Array:
    cores = cores_of(tiles, lines)
    joined = np.zeros(room(lines, shape), cores[0][1].dtype)
    for place, core in cores:
        target, source = [], []
        for line, i in zip(lines, place, strict=True):
            start, end = line.owned(i)
            target.append(slice(start, end))
            source.append(slice(start - line.cores[i][0], end - line.cores[i][0]))
        joined[tuple(target)] = core[tuple(source)]
    return joined[tuple(map(slice, shape))].copy()


def weighted_means(tiles: Tiles, lines: list[Line], shape: tuple[int, ...], blend: str) -> Array:
    """In float64, and 0 where there is no core."""
    sums, totals = np.zeros(room(lines, shape)), np.zeros(room(lines, shape))
    for place, core in cores_of(tiles, lines):
        profiles = [line.weights(blend, k) for line, k in zip(lines, core.shape, strict=True)]
        weights = np.maximum(math.prod(np.ix_(*profiles)), 0.001 if blend == "gaussian" else 0)
        index = tuple(slice(*line.cores[i]) for line, i in zip(lines, place, strict=True))
        sums[index] += weights * core.astype(np.float64)
        totals[index] += weights
    means: Array = sums / np.where(totals > 0, totals, 1)
    return means[tuple(map(slice, shape))]


def is_rounded_from(got: Array, means: Array, slack: float) -> bool:
    """Whether each cell is the rounding of a number within slack of its mean."""
    low, high = means - slack, means + slack
    if got.dtype.kind != "f":
        return bool(((np.rint(low) <= got) & (got <= np.rint(high))).all())
    inside = (low.astype(got.dtype) <= got) & (got <= high.astype(got.dtype))
    return bool((inside | (np.isnan(got) & np.isnan(means))).all())


def stacked(tiles: list[Array]) -> Array:
    return np.ascontiguousarray(np.stack(tiles, dtype=tiles[0].dtype))


def file_names(count: int) -> list[str]:
    return [f"{i:0{len(str(count - 1))}}.npy" for i in range(count)]


@dataclass
class Tiling:
    lines: list[Line]
    args: list[str]
    axes: list[int] | None  # as given to --axis


def random_tiling(r: Random, shape: tuple[int, ...]) -> Tiling:
    rank, by_grid, last = len(shape), r.random() < 0.25, r.choice(("shift", "pad", "drop"))
    axes = None
    if r.random() < 0.4:
        axes = [axis - r.choice((0, rank)) for axis in r.sample(range(rank), r.randint(1, rank))]
    lines = [whole(n) for n in shape]
    sizes: list[int | None] = []
    overlaps, halos = [], []
    for axis in axes or range(rank):
        n, overlap = shape[axis], 0
        halo = r.choice(((0, 0), (1, 1), (r.randint(0, 4), r.randint(0, 4))))
        if any(sizes) and r.random() < 0.2:
            sizes.append(None)
        elif by_grid:
            parts = r.randint(1, min(n, 4))
            sizes.append(parts)
            lines[axis] = Line(split_cores(n, parts), halo)
        else:
            k = r.randint(1 + n // 5, n if last == "drop" else n + 2)
            overlap = r.randint(0, k * 3 // 4)
            sizes.append(k + sum(halo))
            lines[axis] = Line(stepped_cores(n, k, overlap, last), halo)
        overlaps.append(overlap)
        halos.append(halo)
    args = ["--grid" if by_grid else "--size", spell(sizes), "--halo", spell(halos)]
    if not by_grid:
        args += ["--overlap", spell(overlaps), "--last", last]
    if axes:
        args += ["--axis", spell(axes)]
    return Tiling(lines, args, axes)
