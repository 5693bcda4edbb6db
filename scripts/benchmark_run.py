"""The benchmark's run section: through a model and back, against MONAI, NumPy, the model alone, and files.
It needs about 5 GiB of RAM and 12 GiB of disk."""

import os
import re
import shlex
import subprocess
import sys
import time
import warnings
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
import torch
from monai.inferers.utils import sliding_window_inference

import cheap_model
from benchmark_datasets import require_same_folders
from benchmark_tiles import MOST_RUNS, Patches
from measure import MEMORY_LIMIT, Action, Bench, held_to, make_input, print_table, process, shell

VOLUME = Patches((312, 312, 312), 96, 24)
LARGE_VOLUME = Patches((672, 672, 672), 96, 24)  # ten times the cells
TILES_IN_BATCH = 4
SEQUENCES = 5000
SLOW_SECONDS = 0.05

MODEL = shlex.join([sys.executable, cheap_model.__file__])
BATCHES_OF_SEQUENCES = "--axis 0 --batch-size 32 --sort length"


def run(bench: Bench) -> None:
    make_input("in.npy", "f4", VOLUME.shape)
    make_sequences()
    title = f"Through a model: {VOLUME.title()}, {cheap_model.CLASSES} classes, gaussian, argmax"
    print_table(title, ["program", "s", "tpad / peer", "MiB"], segmentation(bench))
    title = f"A model that takes {1000 * SLOW_SECONDS:.0f} ms a batch"
    print_table(title, ["job", "s", "tpad / the model alone", "MiB"], slow_models(bench))
    print_table("Sequences through `cat`", ["job", "ms", "`run` / `stack` and `undo`", "MiB"], [sequences(bench)])
    print_table("Through a model, at ten times the volume", ["float32", "s", "MiB"], [large_volume(bench)])


def memory(pid: int, field: str) -> float:
    """MiB, or 0 for a process that has exited."""
    found = re.search(rf"^{field}:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE)
    return int(found[1]) / 1024 if found else 0


def own_peak(bench: Bench, line: str) -> str:
    """tpad's peak memory, as last seen before it exits. GNU time would give the model's, if that is greater."""
    bench.clear()
    peak = 0.0
    with subprocess.Popen(shlex.split(line)) as tpad:
        while tpad.poll() is None:
            peak = max(peak, memory(tpad.pid, "VmHWM"))
            time.sleep(0.002)
    if tpad.returncode != 0 or peak == 0:
        raise ChildProcessError(line)
    return held_to(peak, at_most=MEMORY_LIMIT)


def added_peak(action: Action) -> float:
    """The most MiB that an action adds to this process, so that imports do not count."""
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from here
    before = memory(os.getpid(), "VmRSS")
    action()
    return memory(os.getpid(), "VmHWM") - before


def cut(patches: Patches, batch_size: int) -> str:
    return f"--size {patches.size} --overlap {patches.overlap} --axis -3,-2,-1 --batch-size {batch_size}"


def segment(patches: Patches, batch_size: int) -> str:
    return f"tpad run in.npy -o out/tpad.npy {cut(patches, batch_size)} --blend gaussian --argmax 0 -- {MODEL} scores"


def with_numpy() -> None:
    """It sums in float32, and does not divide by the sum of the weights, which cannot change the best class."""
    volume = np.load("in.npy", mmap_mode="r")
    weights = VOLUME.gaussian()
    sums = np.zeros((cheap_model.CLASSES, *volume.shape), np.float32)
    for boxes in batched(VOLUME.boxes(), TILES_IN_BATCH, strict=False):
        results = cheap_model.scores(np.stack([volume[box] for box in boxes]))
        results *= weights
        for box, result in zip(boxes, results, strict=True):
            sums[:, *box] += result
    np.save("out/NumPy.npy", sums.argmax(0).astype(np.uint8))


def with_monai() -> None:
    def model(tiles: torch.Tensor) -> torch.Tensor:
        return torch.from_numpy(cheap_model.scores(tiles[:, 0].numpy()))

    volume = torch.from_numpy(np.load("in.npy", mmap_mode="c"))[None, None]
    share = VOLUME.overlap / VOLUME.size
    with warnings.catch_warnings(action="ignore"), torch.inference_mode():  # it warns of its way of indexing
        found: Any = sliding_window_inference(volume, VOLUME.size, TILES_IN_BATCH, model, share, "gaussian")
        np.save("out/MONAI.npy", found[0].argmax(0).to(torch.uint8).numpy())


def require_same_labels(got: str, want: str) -> None:
    """But for the few near ties that float32 sums decide the other way."""
    a, b = np.load(got), np.load(want)
    if (a.dtype, a.shape) != (b.dtype, b.shape) or np.mean(a != b) > 1e-5:
        raise AssertionError(f"{got} does not have the labels of {want}")


def segmentation(bench: Bench) -> list[list[str]]:
    line = segment(VOLUME, TILES_IN_BATCH)
    peers: dict[str, Action] = {"MONAI": with_monai, "NumPy": with_numpy}
    peak = own_peak(bench, line)
    peaks = {name: added_peak(peer) for name, peer in peers.items()}
    for name in peers:
        require_same_labels("out/tpad.npy", f"out/{name}.npy")
    t = bench.race("run, a segmentation", line, peers, min(bench.runs, MOST_RUNS))
    rows = [["tpad, timed with the model's process", f"{t['tpad']:.2f}", "", peak]]
    for name, title, limit in (("MONAI", "MONAI, without its imports", 1), ("NumPy", "a NumPy loop", 1.25)):
        rows.append([title, f"{t[name]:.2f}", held_to(t["tpad"] / t[name], at_most=limit), held_to(peaks[name])])
    return rows


def slow_models(bench: Bench) -> list[list[str]]:
    """Alone, the model gets the same batches from one cat, and writes its results to another."""
    through = f"tpad run sequences --out-dir out/back {BATCHES_OF_SEQUENCES} --"
    jobs = {
        "the volume, one tile a batch": (f"tpad run in.npy -o out/x.npy {cut(VOLUME, 1)} --", segment(VOLUME, 1)),
        f"{SEQUENCES:,} sequences": (through, f"{through} {MODEL} same"),
    }
    rows = []
    for title, (same_batches, fast) in jobs.items():
        bench.clear()
        process(f"{same_batches} tee batches.npy")()
        line = f"{fast} {SLOW_SECONDS}"
        alone = shell(f"cat batches.npy | {line.partition(' -- ')[2]} | cat")
        t = bench.race(f"run, a slow model: {title}", line, {"alone": alone}, min(bench.runs, MOST_RUNS))
        rows.append([title, f"{t['tpad']:.2f}", held_to(t["tpad"] / t["alone"], at_most=1.05), own_peak(bench, line)])
    os.remove("batches.npy")
    return rows


def make_sequences() -> None:
    """Speech features: 50 to 400 frames of 80 floats."""
    rng = np.random.default_rng(0)
    os.mkdir("sequences")
    for i in range(SEQUENCES):
        np.save(f"sequences/{i:04}.npy", rng.standard_normal((int(rng.integers(50, 401)), 80), np.float32))


def sequences(bench: Bench) -> list[str]:
    title = f"{SEQUENCES:,} sequences"
    line = f"tpad run sequences --out-dir out/back {BATCHES_OF_SEQUENCES} -- cat"
    stack = process(f"tpad stack sequences --out-dir out/batches {BATCHES_OF_SEQUENCES} --record out/job.json")
    undo = process("tpad undo out/job.json out/batches --out-dir out/back")
    peak = own_peak(bench, line)
    require_same_folders("out/back", "sequences")
    t = bench.race(f"run, {title}", line, {"files": lambda: (stack(), undo())})
    return [title, f"{1000 * t['tpad']:.0f}", held_to(t["tpad"] / t["files"], at_most=1), peak]


def large_volume(bench: Bench) -> list[str]:
    """It is too large for the peers. But the cells that only the first tile covers are easily checked."""
    size, step = LARGE_VOLUME.size, LARGE_VOLUME.size - LARGE_VOLUME.overlap
    first = make_input("in.npy", "f4", LARGE_VOLUME.shape)[:size, :size, :size].copy()
    bench.clear()
    start = time.perf_counter()
    peak = own_peak(bench, segment(LARGE_VOLUME, TILES_IN_BATCH))
    seconds = time.perf_counter() - start
    got, want = np.load("out/tpad.npy", mmap_mode="r"), cheap_model.scores(first[None])[0].argmax(0)
    if got.shape != LARGE_VOLUME.shape or not np.array_equal(got[:step, :step, :step], want[:step, :step, :step]):
        raise AssertionError("the large volume's labels are wrong")
    return [LARGE_VOLUME.title(), f"{seconds:.1f}", peak]
