"""Seeded random jobs of about 128 MiB, for each command."""

import math
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from oracle import MODES
from races import DIFFERENCES, Compare, Job, Pad, Run, Stack, Tile, Tiling, Undo
from tile_oracle import BLENDS

INPUT_BYTES = 128 << 20
MOST_GROWTH = 2.5  # of the output over the input; more would fill the disk
MOST_TILES = 200_000
MOST_FILES = 10_000
DTYPES = ("u1", "i2", "u2", "i4", "i8", "f2", "f4", "f8", "c8", "c16")
MODEL_DTYPES = ("u1", "i2", "u2", "f2", "f4", "f4", "f8")


def random_shape(rng: Random, rank: int, cells: int) -> tuple[int, ...]:
    """Each axis gets a random share of the digits of the size, so short axes are common."""
    shares = sorted(rng.expovariate() for _ in range(rank))
    lengths = [round(cells ** (share / sum(shares))) for share in shares[:-1]]
    lengths.append(max(cells // math.prod(lengths), 1))
    rng.shuffle(lengths)
    return tuple(lengths)


def random_dtype(rng: Random) -> np.dtype[Any]:
    return np.dtype(rng.choice("<<<>") + rng.choice(DTYPES))


def random_pad(rng: Random) -> Pad:
    dtype, rank, order, mode = random_dtype(rng), rng.randint(1, 5), rng.choice("CF"), rng.choice(MODES)
    odd = mode in ("reflect", "symmetric") and rng.random() < 0.25
    while True:
        shape = random_shape(rng, rank, INPUT_BYTES // dtype.itemsize)
        axes = rng.sample(range(rank), rng.randint(1, rank))
        width = [(rng.randint(1, 16), rng.randint(1, 16)) if axis in axes else (0, 0) for axis in range(rank)]
        if math.prod((n + sum(pair)) / n for n, pair in zip(shape, width, strict=True)) <= MOST_GROWTH:
            return Pad(dtype.str, shape, width, mode, order, odd)


def random_tiling[T: Tiling](rng: Random, kind: type[T], blend: str, in_folder: bool) -> T:
    """One to three tiled axes, and channels before them, after them or not at all."""
    dtype, rank, order = rng.choice(MODEL_DTYPES), rng.randint(1, 3), rng.choice("CCF")
    channels = rng.choice(((), (rng.choice((2, 3, 4, 16)),)))
    are_first = rng.random() < 0.5
    while True:
        space = random_shape(rng, rank, INPUT_BYTES // np.dtype(dtype).itemsize // math.prod(channels))
        k = rng.choice(((400, 1024, 16000, 2**18), (16, 32, 64, 224, 512), (8, 16, 32, 64, 96))[rank - 1])
        size: tuple[int | None, ...] = (k,) * rank
        whole = (None,) * len(channels)
        shape, size = (channels + space, whole + size) if are_first else (space + channels, size + whole)
        if min(space) < k or math.prod(space) / k**rank > MOST_TILES:
            continue
        job = kind(
            dtype, shape, size, k // rng.choice((4, 8) if blend != "crop" else (4, 8, 2 * k)), order, blend, in_folder
        )
        is_small = job.count() * math.prod(job.tile_shape()) <= MOST_GROWTH * math.prod(shape)
        if is_small and job.count() <= (MOST_FILES if in_folder else MOST_TILES):
            return job


def random_blend(rng: Random) -> str:
    return rng.choice(("crop", "crop", *BLENDS))


def random_run(rng: Random) -> Run:
    job = random_tiling(rng, Run, random_blend(rng), in_folder=False)
    tile_bytes = math.prod(job.tile_shape()) * np.dtype(job.dtype).itemsize
    job.batch_size = max(1, min(rng.choice((1, 4, 32, 256)), (32 << 20) // tile_bytes))
    return job


def random_stack(rng: Random) -> Stack:
    dtype, rank, count = random_dtype(rng), rng.randint(1, 3), rng.choice((4, 40, 400, 4000))
    shape = random_shape(rng, rank, INPUT_BYTES // dtype.itemsize // count)
    ragged = tuple(sorted(rng.sample(range(rank), rng.randint(1, rank))))
    return Stack(dtype.str, shape, ragged, count, rng.choice("CCF"), rng.choice((None, 2, 32)))


def random_compare(rng: Random) -> Compare:
    dtype, files = random_dtype(rng), rng.choice((1, 1, 1, 16, 1000))
    shape = random_shape(rng, rng.randint(1, 3), INPUT_BYTES // dtype.itemsize // files)
    rtol = rng.choice((0, 0.01)) if dtype.kind in "fc" else 0
    return Compare(dtype.str, shape, rng.choice(DIFFERENCES), rtol, rng.choice(("CC", "CC", "FF", "CF")), files)


DRAWS: dict[str, Callable[[Random], Job]] = {
    "pad": random_pad,
    "tile": lambda rng: random_tiling(rng, Tile, "crop", rng.random() < 0.3),
    "undo": lambda rng: random_tiling(rng, Undo, random_blend(rng), rng.random() < 0.3),
    "stack": random_stack,
    "compare": random_compare,
    "run": random_run,
}
