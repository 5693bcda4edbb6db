"""The benchmark's results section: labels from tiles of scores, and tiles chosen by a mask."""

import os

import numpy as np

from benchmark_tiles import MOST_RUNS, Patches, run_once
from measure import MEMORY_LIMIT, OPEN_FILES, Bench, held_to, make_input, print_table, process, require_same
from oracle import Array

LABEL = "tpad undo job.json scores.npy -o out/tpad.npy --axis 1,2,3 --blend gaussian --argmax 0"


def results(bench: Bench) -> None:
    """It needs 5 GiB of disk and 6 GiB of RAM."""
    head = ["float32", "classes", "s", "tpad / NumPy", "MiB"]
    rows = [race_labels(bench, Patches((312,) * 3, 96, 24), 14), race_labels(bench, Patches((168,) * 3, 96, 24), 100)]
    print_table("Labels from tiles of scores", head, rows)
    print_table("Tiles that a mask keeps", ["kept", "ms", "time / that of all tiles", "MiB"], race_shares(bench))
    rows = million_tiles(bench) + full_size_mask(bench)
    print_table(f"Masks at scale, with {OPEN_FILES} open files", ["uint8", "job", "s", "MiB"], rows)


def make_scores(patches: Patches, classes: int) -> None:
    """Tiles that disagree, as a model's do."""
    shape = (len(patches.boxes()), classes, *[patches.size] * 3)
    rng, scores = np.random.default_rng(0), np.lib.format.open_memmap("scores.npy", "w+", np.float32, shape)
    for tile in scores:
        rng.random(dtype=np.float32, out=tile)


def race_labels(bench: Bench, patches: Patches, classes: int) -> list[str]:
    def numpy() -> None:
        """It sums in float32 and does not divide by the weights, which is less work than tpad's."""
        weights = patches.gaussian()
        sums = np.zeros((classes, *patches.shape), np.float32)
        for tile, box in zip(np.load("scores.npy", mmap_mode="r"), patches.boxes(), strict=True):
            sums[:, *box] += tile * weights
        np.save("out/numpy.npy", sums.argmax(0).astype(np.uint8))

    make_input("in.npy", "u1", patches.shape)
    bench.clear()
    process(patches.command())()
    make_scores(patches, classes)
    peak = bench.peak(LABEL)
    numpy()
    if (np.load("out/tpad.npy") != np.load("out/numpy.npy")).mean() > 1e-4:  # rounding decides a few near ties
        raise AssertionError("the labels are not NumPy's")
    t = bench.race(f"{classes} classes", LABEL, {"NumPy": numpy}, min(bench.runs, MOST_RUNS))
    os.remove("scores.npy")
    ratio = held_to(t["tpad"] / t["NumPy"], at_most=1)
    return [patches.title(), str(classes), f"{t['tpad']:.2f}", ratio, held_to(peak, at_most=MEMORY_LIMIT)]


def disc(side: int, share: float) -> Array:
    """A mask of about that share of a square."""
    rows, columns = np.ogrid[:side, :side]
    distances = np.hypot(rows - side / 2, columns - side / 2)
    mask: Array = distances <= np.quantile(distances, share)
    return mask


def race_shares(bench: Bench) -> list[list[str]]:
    side, size = 16384, 256
    count = side // size
    slide = make_input("in.npy", "u1", (side, side, 3))
    tiles = slide.reshape(count, size, count, size, 3).swapaxes(1, 2)
    cut = f"tpad tile in.npy --size {size},{size},_"
    line = f"{cut} -o out/tpad.npy --where mask.npy"
    rows = []
    for share in (0.01, 0.1, 0.5):
        mask = disc(count, share)
        np.save("mask.npy", mask)
        peak = bench.peak(line)
        np.save("out/numpy.npy", tiles[mask])
        require_same("out/tpad.npy", "out/numpy.npy")
        t = bench.race(
            f"{share:.0%} of tiles", line, {"all": process(f"{cut} -o out/all.npy")}, min(bench.runs, MOST_RUNS)
        )
        ratio = f"{t['tpad'] / t['all']:.3f}"
        rows.append([f"{mask.mean():.1%}", f"{1000 * t['tpad']:.0f}", ratio, held_to(peak, at_most=MEMORY_LIMIT)])
    return rows


def million_tiles(bench: Bench) -> list[list[str]]:
    """A chequerboard has the most runs of kept tiles, and so the largest record."""
    count, size = 1420, 4
    slide = make_input("in.npy", "u1", (count * size, count * size))
    masks = {"a disc": disc(count, 0.5), "a chequerboard": np.indices((count, count)).sum(0) % 2 == 0}
    rows = []
    for name, mask in masks.items():
        bench.clear()
        np.save("mask.npy", mask)
        np.save("rows.npy", np.arange(1, mask.sum() + 1, dtype="f4"))
        cut = f"tpad tile in.npy -o out/tiles.npy --size {size} --where mask.npy --origins out/at.npy --record out/job.json"
        jobs = {
            "tile": cut,
            "undo": "tpad undo out/job.json out/tiles.npy -o out/back.npy",
            "undo, pooled": "tpad undo out/job.json rows.npy -o out/heat.npy --pooled",
        }
        rows += [run_once(f"a million 4x4 tiles, in {name}", job, line) for job, line in jobs.items()]
        wanted = {
            "at": np.argwhere(mask) * size,
            "back": slide * mask.repeat(size, 0).repeat(size, 1),
            "heat": mask.cumsum().reshape(mask.shape) * mask,
        }
        for file, want in wanted.items():
            if not np.array_equal(np.load(f"out/{file}.npy"), want):
                raise AssertionError(f"{file}.npy is not NumPy's")
    return rows


def full_size_mask(bench: Bench) -> list[list[str]]:
    count, size = 100, 256
    mask = disc(count, 0.1)
    make_input("in.npy", "u1", (count * size, count * size))
    np.save("mask.npy", mask.repeat(size, 0).repeat(size, 1))
    bench.clear()
    line = f"tpad tile in.npy -o out/tiles.npy --size {size} --where mask.npy --cover 50% --origins out/at.npy"
    row = run_once("25600x25600, and a mask as large", "tile", line)
    if not np.array_equal(np.load("out/at.npy"), np.argwhere(mask) * size):
        raise AssertionError("the origins are not NumPy's")
    return [row]
