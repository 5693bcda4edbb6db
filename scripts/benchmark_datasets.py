"""The benchmark's datasets section: whole jobs there and back, against NumPy loops and at scale."""

import os
import shutil
from collections.abc import Iterable
from itertools import batched
from pathlib import Path

import numpy as np

from measure import MEMORY_LIMIT, OPEN_FILES, Action, Bench, held_to, make_input, print_table, require_same, shell
from oracle import Array, saved

BATCH_SIZE = 32


def datasets(bench: Bench) -> None:
    rows = sequences(bench) + volumes(bench)
    print_table("Datasets", ["job", "ms", "NumPy / tpad", "MiB"], rows)
    many_files(bench)
    large_arrays(bench)


def require_same_folders(got: str, want: str) -> None:
    shell(f"diff --recursive --brief --exclude job.json {got} {want} >&2")()


def require_holds(path: Path, want: Array) -> None:
    if path.read_bytes() != saved(want):
        raise AssertionError(f"{path} is not what NumPy makes")


def move(source: str, target: str) -> None:
    shutil.rmtree(target, ignore_errors=True)
    os.rename(source, target)


def race_loop(bench: Bench, title: str, line: str, loop: Action, floor: float, keep_as: str) -> list[str]:
    """Checks a command against a loop that writes the same files, keeps its files, and races the two."""
    bench.clear()
    loop()
    move("out", "want")
    peak = bench.peak(line)
    require_same_folders("out", "want")
    shutil.rmtree("want")
    move("out", keep_as)
    t = bench.race(title, line, {"NumPy": loop})
    speedup = held_to(t["NumPy"] / t["tpad"], at_least=floor)
    return [title, f"{1000 * t['tpad']:.0f}", speedup, held_to(peak, at_most=MEMORY_LIMIT)]


def sequences(bench: Bench) -> list[list[str]]:
    """Speech features: 50 to 400 frames of 80 floats."""
    rng = np.random.default_rng(0)
    lengths = {f"{i:04}.npy": int(rng.integers(50, 401)) for i in range(5000)}
    os.mkdir("sequences")
    for name, length in lengths.items():
        np.save(f"sequences/{name}", rng.standard_normal((length, 80), np.float32))
    batches = list(batched(sorted(lengths, key=lambda name: lengths[name]), BATCH_SIZE, strict=False))

    def stack() -> None:
        for folder in ("batches", "masks", "lengths"):
            os.mkdir(f"out/{folder}")
        items = sorted((np.load(f"sequences/{name}") for name in sorted(os.listdir("sequences"))), key=len)
        for number, members in enumerate(batched(items, BATCH_SIZE, strict=False)):
            counts = np.array([len(item) for item in members])
            batch = np.zeros((len(members), counts.max(), 80), np.float32)
            for row, item in zip(batch, members, strict=True):
                row[: len(item)] = item
            np.save(f"out/batches/{number:03}.npy", batch)
            np.save(f"out/masks/{number:03}.npy", np.arange(counts.max()) < counts[:, None])
            np.save(f"out/lengths/{number:03}.npy", counts)

    def unstack() -> None:
        for number, names in enumerate(batches):
            for name, row in zip(names, np.load(f"there/batches/{number:03}.npy"), strict=True):
                np.save(f"out/{name}", row[: lengths[name]])

    there = (
        f"tpad stack sequences --out-dir out/batches --batch-size {BATCH_SIZE} --sort length --axis 0 --compact"
        " --mask out/masks --lengths out/lengths --record out/job.json"
    )
    back = "tpad undo there/job.json there/batches --out-dir out"
    rows = [
        race_loop(bench, "5,000 sequences into batches, with masks", there, stack, 2, "there"),
        race_loop(bench, "the sequences back", back, unstack, 2, "back"),
    ]
    require_same_folders("back", "sequences")
    shutil.rmtree("sequences")
    return rows


def volumes(bench: Bench) -> list[list[str]]:
    """Scans of 100 to 160 cells a side."""
    rng = np.random.default_rng(0)
    shapes = {f"{i:02}.npy": tuple(rng.integers(100, 161, 3).tolist()) for i in range(40)}
    os.mkdir("volumes")
    for name, shape in shapes.items():
        make_input(f"volumes/{name}", "i2", shape)

    def pad() -> None:
        os.mkdir("out/padded")
        os.mkdir("out/masks")
        scans = {name: np.load(f"volumes/{name}", mmap_mode="r") for name in os.listdir("volumes")}
        greatest = np.max([scan.shape for scan in scans.values()], axis=0)
        target = greatest + -greatest % 16
        for name, scan in scans.items():
            widths = [(0, extra) for extra in target - scan.shape]
            np.save(f"out/padded/{name}", np.pad(scan, widths))
            np.save(f"out/masks/{name}", np.pad(np.ones(scan.shape, bool), widths))

    def crop() -> None:
        for name, shape in shapes.items():
            padded = np.load(f"there/padded/{name}", mmap_mode="r")
            # np.save is much slower on an array that is not contiguous.
            np.save(f"out/{name}", np.ascontiguousarray(padded[tuple(map(slice, shape))]))

    there = (
        "tpad pad volumes --out-dir out/padded --axis -3,-2,-1 --shape max --multiple 16"
        " --mask out/masks --record out/job.json"
    )
    back = "tpad undo there/job.json there/padded --out-dir out"
    rows = [
        race_loop(bench, "40 volumes to one shape, with masks", there, pad, 1, "there"),
        race_loop(bench, "the volumes back", back, crop, 1, "back"),
    ]
    require_same_folders("back", "volumes")
    shutil.rmtree("volumes")
    return rows


# Seconds and peak MiB of each job, at the small size and at the large.
type Figures = dict[str, list[tuple[float, float]]]


def run_once(bench: Bench, found: Figures, title: str, line: str) -> None:
    bench.clear()
    shell(f"ulimit -n {OPEN_FILES}; command time --format '%e %M' --output usage.txt {line}")()
    seconds, kibibytes = Path("usage.txt").read_text().split()
    found.setdefault(title, []).append((float(seconds), int(kibibytes) / 1024))


def there_and_back(bench: Bench, found: Figures, title: str, line: str, results: str) -> None:
    """Runs a job on the folder in/, and undoes it. The job's files are left in there/."""
    run_once(bench, found, title, f"{line} --record out/job.json")
    move("out", "there")
    run_once(bench, found, f"undo of {title}", f"tpad undo there/job.json there/{results} --out-dir out")
    require_same_folders("out", "in")


def print_figures(title: str, small: str, large: str, found: Figures) -> None:
    rows = [
        [
            name,
            f"{few[0]:.2f}",
            f"{many[0]:.2f}",
            held_to(many[0] / few[0]),
            f"{few[1]:.0f}",
            held_to(many[1], at_most=MEMORY_LIMIT),
        ]
        for name, (few, many) in found.items()
    ]
    print_table(title, ["job", f"s at {small}", f"s at {large}", "ratio", f"MiB at {small}", f"MiB at {large}"], rows)


def padded_to(array: Array, shape: Iterable[int]) -> Array:
    return np.pad(array, [(0, target - n) for n, target in zip(array.shape, shape, strict=True)])


def stacked(items: list[Array]) -> Array:
    greatest = np.max([item.shape for item in items], axis=0)
    return np.stack([padded_to(item, greatest) for item in items])


def many_files(bench: Bench) -> None:
    """Small arrays of 4,096 shapes, a hundred to a folder."""
    found: Figures = {}
    rng = np.random.default_rng(0)
    for count in (10_000, 100_000):
        names = [f"train-clean-360/speaker-{i // 100:04}/chapter-0001-utterance-{i:06}.npy" for i in range(count)]
        items = {name: rng.integers(0, 256, rng.integers(1, 9, 4), np.uint8) for name in names}
        for name, item in items.items():
            Path("in", name).parent.mkdir(parents=True, exist_ok=True)
            np.save(f"in/{name}", item)

        there_and_back(bench, found, "pad", "tpad pad in --out-dir out/padded --multiple 2 --mask out/masks", "padded")
        for name, item in items.items():
            target = [n + n % 2 for n in item.shape]
            require_holds(Path("there/padded", name), padded_to(item, target))
            require_holds(Path("there/masks", name), padded_to(np.ones_like(item, bool), target))

        line = f"tpad stack in --out-dir out/batches --batch-size {BATCH_SIZE} --sort length"
        there_and_back(bench, found, "stack into batches", f"{line} --mask out/masks --lengths out/lengths", "batches")
        batches = batched(sorted(items.values(), key=np.size), BATCH_SIZE, strict=False)
        for name, batch in zip(sorted(os.listdir("there/batches")), batches, strict=True):
            require_holds(Path("there/batches", name), stacked(list(batch)))
            require_holds(Path("there/masks", name), stacked([np.ones_like(item, bool) for item in batch]))
            require_holds(Path("there/lengths", name), np.array([item.shape for item in batch]))

        there_and_back(bench, found, "stack -o", "tpad stack in -o out/all.npy", "all.npy")
        require_holds(Path("there/all.npy"), stacked(list(items.values())))
        shutil.rmtree("in")
    print_figures(f"Many files, with a record and at most {OPEN_FILES} open", "10,000", "100,000", found)


def large_arrays(bench: Bench) -> None:
    found: Figures = {}
    for side in (8192, 25905):
        os.mkdir("in")
        array = make_input("in/x.npy", "f4", (side, side))
        target = [side + -side % 1000] * 2
        for command, shape in (("pad", target), ("stack", [1, *target])):
            line = f"tpad {command} in/x.npy -o out/x.npy --multiple 1000 --mask out/mask.npy"
            there_and_back(bench, found, command, line, "x.npy")
            bench.clear()
            for name, cells in (("x.npy", array), ("mask.npy", np.ones_like(array, bool))):
                np.save("out/want.npy", padded_to(cells, target).reshape(shape))
                require_same(f"there/{name}", "out/want.npy")
            shutil.rmtree("there")
        shutil.rmtree("in")
    print_figures("Large arrays, with a mask and a record", "256 MiB", "2.5 GiB", found)
