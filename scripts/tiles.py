"""The differential run for tile and its undo, against scikit-image, dask and a slow
reference. Run it with scripts/run --env peers."""

import io
import shutil
import sys
from random import Random
from typing import Any

import dask.array  # type: ignore[import-not-found]
import numpy as np
from skimage.util import view_as_windows  # type: ignore[import-not-found]

from driver import MismatchError, Tpad, expect, run_cases, succeed
from oracle import COPY_MODES, OPTIONS, Array, numpy_pad, saved, spell
from random_cases import NUMBERS, OTHERS, REALS, in_any_order, modes_for, random_constant, random_dtype, random_values
from tile_oracle import (
    BLENDS,
    cut,
    file_names,
    is_rounded_from,
    join_cropped,
    random_tiling,
    stacked,
    weighted_means,
    whole,
)

LARGE_SHAPES = ((400_000,), (600, 700), (70, 80, 60), (3, 300, 400), (300, 400, 3))  # of several blocks
DASK_BOUNDARIES = {"wrap": "periodic", "symmetric": "reflect", "edge": "nearest", "constant": 0}


def random_input(r: Random, names: tuple[Any, ...]) -> Array:
    rank = r.randint(1, 4)
    shape = tuple(r.randint(1, (60, 30, 12, 5)[rank - 1]) for _ in range(rank))
    if r.random() < 0.08:
        shape = r.choice(LARGE_SHAPES)
    return in_any_order(r, random_values(r, random_dtype(r, names), shape))


class Job:
    """One array cut by tpad, by way of a file, a pipe or an archive, into one array or a folder."""

    def __init__(self, r: Random, tpad: Tpad, array: Array, args: list[str], want: list[Array]) -> None:
        self.r, self.tpad = r, tpad
        self.in_folder = want[0].shape != want[-1].shape or (len(want) < 200 and r.random() < 0.4)
        shutil.rmtree(tpad.folder / "tiles", ignore_errors=True)
        source, self.name = r.choice((("in.npy", "in"), ("in.npy", "in"), ("-", "stdin"), ("in.npz:x", "in.x")))
        tpad.save("in.npy", array)
        if source == "in.npz:x":
            r.choice((np.savez, np.savez_compressed))(tpad.folder / "in.npz", x=array)
        target = ["--out-dir", "tiles"] if self.in_folder else ["-o", "-"]
        stdin = saved(array) if source == "-" else b""
        output = succeed(tpad, "tile", source, *target, *args, "--record", "job.json", stdin=stdin)
        if not self.in_folder:
            expect(output, stacked(want), "the tiles")
            return
        paths = sorted((tpad.folder / "tiles" / self.name).iterdir())
        if [path.name for path in paths] != file_names(len(want)):
            raise MismatchError(f"{array.shape}: the files are not those of {len(want)} tiles")
        for path, tile in zip(paths, want, strict=True):
            expect(path.read_bytes(), tile, f"tile {path.name}")

    def undo(self, results: list[Array], *args: str) -> bytes:
        source, stdin = "tiles", b""
        if self.in_folder:
            for name, result in zip(file_names(len(results)), results, strict=True):
                self.tpad.save(f"tiles/{self.name}/{name}", in_any_order(self.r, result))
        elif self.r.random() < 0.3:
            source, stdin = "-", saved(in_any_order(self.r, stacked(results)))
        else:
            source = self.tpad.save("results.npy", in_any_order(self.r, stacked(results)))
        return succeed(self.tpad, "undo", "job.json", source, "-o", "-", *args, stdin=stdin)


def against_skimage(r: Random, tpad: Tpad) -> str:
    array = random_input(r, NUMBERS)
    sizes = [r.randint(1 + n // 5, n) for n in array.shape]
    steps = [r.randint(1 + k // 3, k) for k in sizes]
    overlaps = [k - step for k, step in zip(sizes, steps, strict=True)]
    want = view_as_windows(array, tuple(sizes), tuple(steps)).reshape(-1, *sizes)
    Job(r, tpad, array, ["--size", spell(sizes), "--overlap", spell(overlaps), "--last", "drop"], list(want))
    return "scikit-image: same bytes"


def against_dask(r: Random, tpad: Tpad) -> str:
    """Only with halos no longer than a part, since dask merges parts that are shorter."""
    array = random_input(r, NUMBERS)
    array = array.astype(array.dtype.newbyteorder("="))  # as dask's own results are
    parts = [r.randint(1, min(n, 3)) for n in array.shape]
    chunks = [tuple(map(len, np.array_split(range(n), count))) for n, count in zip(array.shape, parts, strict=True)]
    halos = [r.randint(0, min(*lengths, 5)) for lengths in chunks]
    mode = r.choice(list(DASK_BOUNDARIES))
    grown = dask.array.overlap.overlap(
        dask.array.from_array(array, tuple(chunks)), tuple(halos), DASK_BOUNDARIES[mode], allow_rechunk=False
    )
    want = list(dask.compute(*grown.blocks.ravel(), scheduler="synchronous"))
    args = ["--grid", spell(parts), "--halo", spell([(halo, halo) for halo in halos]), "--mode", mode]
    job = Job(r, tpad, array, args, want)
    results = random_values(r, array.dtype, grown.shape)
    blocks = dask.array.from_array(results, grown.chunks)
    trimmed = dask.array.overlap.trim_internal(blocks, dict(enumerate(halos)), DASK_BOUNDARIES[mode])
    got = job.undo(list(dask.compute(*blocks.blocks.ravel(), scheduler="synchronous")))
    expect(got, trimmed.compute(scheduler="synchronous"), "the joined array")
    return "dask: same bytes"


def there_and_back(r: Random, tpad: Tpad) -> str:
    """Every mode and dtype, and then the input's bits under any blend."""
    array = random_input(r, NUMBERS * 2 + OTHERS)
    tiling, mode = random_tiling(r, array.shape), r.choice(modes_for(array.dtype))
    if array.dtype.kind in "fc" and mode not in ("constant", *COPY_MODES):
        array[~np.isfinite(array) | (array == 0)] = 1  # a computed NaN's bits and a tied zero's sign are undefined
    options: dict[str, Any] = {}
    if mode == "constant" and array.dtype != "V5":
        options["constant_values"] = random_constant(r, array.dtype)()
    elif mode == "constant":
        mode = "empty"
    elif mode in OPTIONS["stat_length"][1] and r.random() < 0.5:
        options["stat_length"] = r.randint(1, 9)
    args = [*tiling.args, "--mode", mode]
    for name, value in options.items():
        args += [OPTIONS[name][0], spell(value, quote_text=True)]
    tiles = cut(array, tiling.lines, mode, options)
    job = Job(r, tpad, array, args, tiles)
    covered = array[tuple(slice(line.cores[-1][1]) for line in tiling.lines)]
    dropped = [(0, n - kept) for n, kept in zip(array.shape, covered.shape, strict=True)]
    want = numpy_pad(covered, dropped, "empty" if array.dtype == "V5" else "constant", {})
    blend = r.choice(BLENDS) if array.dtype.kind in "iuf" else "crop"
    expect(job.undo(tiles, "--blend", blend), want, "the joined array")
    return "reference: same tiles, and the input's bits back"


def through_a_model(r: Random, tpad: Tpad) -> str:
    """Results of another dtype, scale and number of channels, which disagree where they overlap."""
    array = random_input(r, ("u1",))
    tiling, blend, scale = random_tiling(r, array.shape), r.choice(BLENDS), r.choice((1, 1, 1, 2, 3))
    scale = 1 if array.size > 10_000 else scale
    tiles = cut(array, tiling.lines, "constant", {})
    job = Job(r, tpad, array, tiling.args, tiles)

    # Each axis of a result is a cut axis of the tile, or else None, for channels.
    sources = [axis if line.is_cut else None for axis, line in enumerate(tiling.lines)]
    args = ["--blend", blend, "--scale", str(scale)]
    if r.random() < 0.4:
        sources = [axis for axis in sources if axis is not None or r.random() < 0.5]
        sources.insert(r.randint(0, len(sources)), None)
        given = [axis % array.ndim for axis in tiling.axes or range(array.ndim)]
        args += ["--axis", spell([sources.index(axis) for axis in given if axis in sources])]
    lines = [whole(r.randint(1, 3)) if axis is None else tiling.lines[axis].scaled(scale) for axis in sources]

    def result_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
        pairs = zip(sources, lines, strict=True)
        return tuple(line.cores[0][1] if axis is None else shape[axis] * scale for axis, line in pairs)

    dtype = random_dtype(r, REALS)
    results = [random_values(r, dtype, result_shape(tile.shape)) for tile in tiles]
    if dtype.kind in "iu" and dtype.itemsize == 8:  # a cell of one tile stays exact, which a float64 mean does not
        results = [(result >> 12).astype(dtype) for result in results]
    output, shape = job.undo(results, *args), result_shape(array.shape)
    if blend == "crop":
        expect(output, join_cropped(results, lines, shape), "the joined array")
        return "reference: same bytes under crop"
    got = np.load(io.BytesIO(output))
    largest = max(np.abs(result[np.isfinite(result)].astype(float)).max(initial=0) for result in results)
    is_exact = blend == "mean" and dtype.itemsize < 8  # no sine or exponential, whose last bits vary
    with np.errstate(all="ignore"):
        means = weighted_means(results, lines, shape, blend)
        if (got.dtype, got.shape) != (dtype, shape) or not is_rounded_from(
            got, means, 0 if is_exact else 1e-13 * largest
        ):
            raise MismatchError(f"{dtype} {shape}: the blend differs")
    return f"reference: same values under {blend}"


def stencil(grown: Array, reach: int) -> Array:
    """A lopsided sum of the cells within reach. It is right except within reach of the border."""
    result = grown.copy()
    for axis in range(grown.ndim):
        result = result + 0.3 * np.roll(result, reach, axis) - 0.7 * np.roll(result, -1, axis)
    return result


def stencil_on_parts(r: Random, tpad: Tpad) -> str:
    shape = tuple(r.randint(3, 20) for _ in range(r.randint(1, 3)))
    array = np.random.default_rng(r.getrandbits(32)).standard_normal(shape)
    reach, mode = r.randint(1, 3), r.choice(("constant", *COPY_MODES, "mean"))
    size = ["--grid", "3"] if r.random() < 0.5 else ["--size", str(2 * reach + 6), "--overlap", str(r.randint(0, 3))]
    shutil.rmtree(tpad.folder / "tiles", ignore_errors=True)
    tpad.save("in.npy", array)
    succeed(tpad, "tile", "in.npy", "--out-dir", "tiles", *size, f"--halo={reach}", "-m", mode, "--record=job.json")
    for path in (tpad.folder / "tiles" / "in").iterdir():
        np.save(path, stencil(np.load(path), reach))
    want = stencil(numpy_pad(array, reach, mode, {}), reach)[(slice(reach, -reach),) * array.ndim]
    expect(succeed(tpad, "undo", "job.json", "tiles", "-o", "-", "--blend", r.choice(BLENDS)), want, "the stencil")
    return "stencil: same bytes on parts as on the whole"


CHECKS = [against_skimage, against_dask, stencil_on_parts] + [there_and_back, through_a_model] * 4


if __name__ == "__main__":
    sys.exit(run_cases(__doc__, CHECKS))
