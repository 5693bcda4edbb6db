"""Random arrays and pads, for the differential run."""

import math
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from oracle import COPY_MODES, MODES, OPTIONS, Array, Pad

NUMBERS = ("?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f4", "f8", "f8", "c8", "c16")
REALS = tuple(name for name in NUMBERS if np.dtype(name).kind in "iuf")
OTHERS: tuple[Any, ...] = ("S3", "U2", "V5", "M8[s]", "m8[ms]", [("a", ">i2"), ("b", "<f4", (2,)), ("c", "S1")])


def random_shape(r: Random) -> tuple[int, ...]:
    """Mostly tiny; sometimes past NumPy's summation boundaries, or tpad's 1 MiB block."""
    shape = [r.choice((1, 1, 2, 3, 4, 5, 7, 9)) for _ in range(r.choice((0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5)))]
    luck = r.random()
    if shape and luck < 0.02:
        shape[r.randrange(len(shape))] = 0
    elif shape and luck < 0.3:
        shape = shape[:3]
        shape[r.randrange(len(shape))] = r.choice((63, 65, 127, 128, 129, 137, 300, 1000, 8191, 8193, 17000))
    elif shape and luck < 0.33:
        shape = r.choice(
            ([700_000], [3, 300_000], [300_000, 2], [600, 700], [90, 80, 70], [2, 500, 400], [400, 300, 3])
        )
    return tuple(shape)


def random_values(r: Random, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Array:
    rng, count = np.random.default_rng(r.getrandbits(32)), math.prod(shape)
    values: Array
    if dtype.kind in "fc":
        values = rng.standard_normal(2 * count) * r.choice((1, 1, 1e-3, 300, 1e-7, 2e4))
        if r.random() < 0.2:
            values = values.round()
        if count and r.random() < 0.15:
            values[rng.integers(0, 2 * count, 3)] = r.choice((np.nan, np.inf, -np.inf, -0.0))
        values = values.view(complex) if dtype.kind == "c" else values[:count]
    elif dtype.kind in "iu":
        info = np.iinfo(dtype)  # stay where a mean cannot round out of range
        low, high = r.choice(((max(info.min, -(2**62)), min(info.max, 2**62)), (0, 4), (0, 100)))
        values = rng.integers(low, high, count, endpoint=True)
    elif dtype.kind in "Mm":
        values = rng.integers(-1000, 1000, count)
        values[rng.random(count) < r.choice((0, 0.1))] = -(2**63)
    elif dtype.kind == "V":
        values = rng.integers(0, 64, count * dtype.itemsize, np.uint8).view(dtype)
    else:
        values = rng.integers(0, 2 if dtype.kind == "b" else 99, count)
    with np.errstate(over="ignore"):
        return values.astype(dtype).reshape(shape)


def random_dtype(r: Random, names: tuple[Any, ...]) -> np.dtype[Any]:
    dtype: np.dtype[Any] = np.dtype(r.choice(names))
    return dtype.newbyteorder() if r.random() < 0.2 else dtype


def in_any_order(r: Random, array: Array) -> Array:
    order: Any = r.choice("CCF")
    return np.asarray(array, order=order)


def random_array(r: Random, dtypes: tuple[Any, ...]) -> Array:
    dtype = np.dtype(r.choice(dtypes))
    if r.random() < 0.25:
        dtype = dtype.newbyteorder()
    order: Any = r.choice("CCF")
    return np.asarray(random_values(r, dtype, random_shape(r)), order=order)


def random_table(r: Random, groups: int, entry: Callable[[], Any]) -> Any:
    form = r.randrange(5 if groups > 1 else 3)
    if form < 2:
        return (entry(), entry()) if form else entry()
    return [(entry(),) if form == 3 else (entry(), entry()) for _ in range(1 if form == 2 else groups)]


def random_constant(r: Random, dtype: np.dtype[Any]) -> Callable[[], Any]:
    choices: tuple[Any, ...] = {
        "b": (0, 1),
        "i": (0, -100, 7, 127),
        "u": (0, 3, 200),
        "f": (0.0, 0.1, -2.5, 1e-7, 1000.3, 1 + 2**-11 + 2**-30, 7),
        "c": (0, 0.1, 1 + 2j, -0.3j + 0),
        "S": ("a", "x;y", "_"),
        "U": ("é", "ab", ","),
    }.get(dtype.kind, (0, 5))
    return lambda: r.choice(choices)


def modes_for(dtype: np.dtype[Any]) -> tuple[str, ...]:
    if dtype.kind in "biufc":
        return (*MODES, "mean", "linear_ramp")
    return ("constant", "empty", *COPY_MODES, *(("maximum", "minimum") if dtype.kind == "M" else ()))


def random_pad(r: Random) -> Pad:
    array = random_array(r, NUMBERS * 2 + OTHERS)
    fancy = array.ndim > 0 and array.size > 0 and r.random() < 0.45  # beyond np.pad itself
    axes = None
    if fancy and r.random() < 0.3:
        chosen = r.sample(range(array.ndim), r.randint(1, array.ndim))
        axes = tuple(axis - r.choice((0, array.ndim)) for axis in chosen)
    groups = array.ndim if axes is None else len(axes)
    widest = 3 if array.ndim > 3 or array.size > 50_000 else r.choice((2, 4, 4, 25))
    least = -2 if fancy and r.random() < 0.4 else 0
    pad = Pad(array, random_table(r, groups, lambda: r.randint(least, widest)), axes=axes)

    modes = modes_for(array.dtype)
    pad.mode = random_table(r, groups, lambda: r.choice(modes)) if fancy and r.random() < 0.5 else r.choice(modes)
    used = {mode for pair in pad.pairs(pad.mode, "constant") for mode in pair} if fancy else {str(pad.mode)}
    for name, (_, users) in OPTIONS.items():
        if not used & set(users) or r.random() < 0.35 or array.dtype == "V5":
            continue
        if name == "stat_length":
            pad.options[name] = random_table(r, groups, lambda: r.choice((1, 2, 3, 8, 130, 9000)))
        elif name != "reflect_type":
            pad.options[name] = random_table(r, groups, random_constant(r, array.dtype))
        elif array.dtype.kind in "iu" and array.itemsize == 8 and used & {"mean", "median", "linear_ramp"}:
            continue  # odd reflection wraps to the ends of the range, where NumPy's casts are undefined
        elif array.dtype.kind in "biufcm":
            pad.options[name] = r.choice(("odd", "odd", "even"))
    if fancy and r.random() < 0.3:
        add_fills(r, pad)
    return pad


def add_fills(r: Random, pad: Pad) -> None:
    for axis, pair in enumerate(pad.pairs(pad.pad_width, 0)):
        for side, width in enumerate(pair):
            if width <= 0 or r.random() < 0.5:
                continue
            shape = [*pad.array.shape[:axis], width, *pad.array.shape[axis + 1 :]]
            if r.random() < 0.6:
                del shape[axis]
                shape = shape[r.randint(0, len(shape)) // 2 :]
            lengths = tuple(n if r.random() < 0.8 else 1 for n in shape)
            dtype = pad.array.dtype
            if r.random() < 0.4:
                dtype = np.dtype("i1") if dtype.kind in "ifc" else dtype.newbyteorder()
            pad.fills[axis, side] = random_values(r, dtype, lengths)
